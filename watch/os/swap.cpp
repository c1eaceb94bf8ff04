#include "watch/os/swap.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/system.hpp"

namespace planguard {
namespace {

/// A name beside `path`, whose file goes with this object.
class HiddenName {
 public:
  HiddenName(std::string_view path, std::string_view purpose)
      : m_path(fmt::format("{}/.planguard-{}-{}-{}.tmp", parent_of(path), getpid(),
                           instant_now().time_since_epoch().count(), purpose)) {}
  HiddenName(const HiddenName&) = delete;
  HiddenName& operator=(const HiddenName&) = delete;
  ~HiddenName() { unlink(m_path.c_str()); }

  const std::string& path() const { return m_path; }

 private:
  std::string m_path;
};

void stage_entry(const std::string& staged, const NewEntry& entry, const std::string& path) {
  make_directories(std::string(parent_of(path)));
  const Fd file(entry.is_link ? -1 : open(staged.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (entry.is_link ? symlink(entry.bytes.c_str(), staged.c_str()) != 0
                    : !file || !write_all(file.get(), entry.bytes)) {
    throw system_failure("write", path);
  }
  // Only root can give a file away, and only root needs to.
  if (const auto old = entry_info(path)) {
    std::ignore = lchown(staged.c_str(), old->owner, old->group);
  }
  if (file && (fchmod(file.get(), entry.mode) != 0 || !flush_to_disk(file))) {
    throw system_failure("write", path);
  }
}

void put_back(const std::string& aside, const std::string& path) {
  if (!rename_unless_taken(aside, path)) {
    rename_file(aside, fmt::format("{}.planguard-{}", path, now_ms()));
  }
}

}  // namespace

bool swap_entry(const std::string& path, const std::optional<NewEntry>& entry,
                const std::function<bool(const std::string& aside)>& may_drop) {
  const HiddenName staged(path, "new");
  const HiddenName aside(path, "old");
  if (entry) {
    stage_entry(staged.path(), *entry, path);
  }
  const bool was_there = path_exists(path) && rename_file(path, aside.path());
  try {
    if (was_there && !may_drop(aside.path())) {
      put_back(aside.path(), path);
      return false;
    }
    if (entry && !rename_to_free_name(staged.path(), path)) {
      return false;
    }
  } catch (const std::exception&) {
    if (was_there) {
      put_back(aside.path(), path);
    }
    throw;
  }
  return true;
}

unsigned masked_mode(unsigned mode) {
  const mode_t mask = umask(0);
  umask(mask);
  return mode & ~mask;
}

}  // namespace planguard
