#include "watch/plans/plan_files.hpp"

#include "policy/base/path.hpp"
#include "watch/os/disk.hpp"
#include "watch/os/folder.hpp"

namespace planguard {

bool is_plan_file_name(std::string_view name) {
  return name.ends_with(".md") && !name.starts_with('.');
}

std::vector<std::string> plan_files_in(const std::string& directory, bool nested,
                                       std::vector<std::string>& problems) {
  std::vector<std::string> files;
  for (std::vector<std::string> folders{directory}; !folders.empty();) {
    const std::string folder = std::move(folders.back());
    folders.pop_back();
    try {
      for (FolderEntry& entry : list_folder(folder)) {
        if (nested && entry.kind == FileKind::directory && !file_name_of(entry.path).starts_with('.')) {
          folders.push_back(entry.path);
        }
        if (is_plan_file_name(file_name_of(entry.path))) {
          files.push_back(std::move(entry.path));
        }
      }
    } catch (const Error& error) {
      problems.emplace_back(error.what());
    }
  }
  return files;
}

std::vector<std::string> plan_files_in(const std::string& directory, bool nested) {
  std::vector<std::string> problems;
  return plan_files_in(directory, nested, problems);
}

std::optional<std::string> file_stamp(const std::string& path) {
  try {
    auto entry = disk_entry(path);
    return entry ? std::optional(std::move(entry->stamp)) : std::nullopt;
  } catch (const Error&) {
    return "out of reach";  // No stored stamp equals this, so the file is read, and the problem named.
  }
}

}  // namespace planguard
