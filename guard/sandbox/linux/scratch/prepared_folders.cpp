#include "guard/sandbox/linux/scratch/prepared_folders.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/path.hpp"

namespace planguard {
namespace {

/// Each takes about a tenth of a millisecond.
constexpr size_t k_most_prepared = 32;

}  // namespace

PreparedFolders::PreparedFolders(Layer layer, const IsWanted& is_wanted) : m_layer(std::move(layer)) {
  prepare("", is_wanted);
}

void PreparedFolders::prepare(const std::string& prefix, const IsWanted& is_wanted) {
  for (const std::string& name : names_in_folder(join_path(m_layer.place, prefix))) {
    const std::string path = prefix + name;
    if (m_modes.size() >= k_most_prepared || !is_wanted(path)) {
      continue;
    }
    const std::string upper = join_path(m_layer.upper, path);
    const std::string kept = join_path(m_layer.kept, path);
    const auto real = look_at_entry(join_path(m_layer.place, path));
    // It must look just as the real one does, and bring back nothing that an earlier command removed.
    const bool can_mirror = real && S_ISDIR(real->st_mode) && (real->st_mode & S_IRWXU) == S_IRWXU &&
                            real->st_uid == geteuid() && real->st_gid == getegid() &&
                            (!look_at_entry(kept) || (is_plain_folder(kept) && !is_opaque(kept)));
    if (can_mirror && mkdir(upper.c_str(), S_IRWXU) == 0) {
      m_modes[path + '/'] = real->st_mode;
      prepare(path + '/', is_wanted);
      const std::array<timespec, 2> times{real->st_atim, real->st_mtim};
      chmod(upper.c_str(), real->st_mode);
      utimensat(AT_FDCWD, upper.c_str(), times.data(), 0);
    }
  }
}

// From the top down, so as to follow no link that the command has put in the place of a folder.
void PreparedFolders::remove_unused(const std::string& prefix) const {
  for (const std::string& name : names_in_folder(join_path(m_layer.upper, prefix))) {
    const std::string folder = join_path(m_layer.upper, prefix + name);
    const auto made = m_modes.find(prefix + name + '/');
    const auto entry = made == m_modes.end() ? std::nullopt : look_at_entry(folder);
    if (entry && entry->st_mode == made->second && !is_opaque(folder)) {
      remove_unused(made->first);
      rmdir(folder.c_str());
    }
  }
}

}  // namespace planguard
