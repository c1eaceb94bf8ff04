#include "watch/daemon/lookouts.hpp"

#include "policy/base/path.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"

namespace planguard {
namespace {

constexpr Interests k_everything = k_names | k_saves | k_writes;

void add_subfolders(Lookouts& lookouts, const std::string& folder, const std::string& left_out) {
  // What cannot be listed is reported when it is armed.
  for (const auto& [path, kind] : list_folder_if_readable(folder)) {
    if (kind == FileKind::directory && path != left_out && !file_name_of(path).starts_with('.')) {
      lookouts.folders[path] |= k_everything;
      lookouts.landmarks.insert(path);
      add_subfolders(lookouts, path, left_out);
    }
  }
}

}  // namespace

void Lookouts::add(std::string_view folder, Interests interests) {
  while (folder != "/" && !is_directory(std::string(folder))) {
    landmarks.emplace(folder);
    folder = parent_of(folder);
    interests = k_names;
  }
  folders[std::string(folder)] |= interests;
  // A folder is told of its own removal only once no shell stands in it, so its parent is asked too. The
  // ancestors above that can only be renamed.
  for (interests = k_names; folder != "/"; interests = 0) {
    landmarks.emplace(folder);
    folder = parent_of(folder);
    folders[std::string(folder)] |= interests;
  }
}

Lookouts lookouts_for(const Coverage& coverage) {
  Lookouts lookouts;
  lookouts.add(data_directory(), k_names | k_writes);
  for (const auto& [directory, shape] : coverage.directories) {
    lookouts.add(directory, k_everything);
    if (shape != PlanShape::files) {
      add_subfolders(lookouts, directory,
                     shape == PlanShape::folders ? join_path(directory, k_archive_folder) : "");
    }
  }
  for (const std::string& folder : coverage.stray_folders) {
    lookouts.add(folder, k_everything);
  }
  for (const std::string& file : coverage.signposts) {
    lookouts.add(parent_of(file), k_names | k_saves);
  }
  return lookouts;
}

bool concerns_store(std::string_view path) {
  const std::string store = store_path();
  return path == store || path == store + "-wal";
}

}  // namespace planguard
