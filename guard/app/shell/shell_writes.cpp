#include "guard/app/shell/shell_writes.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "watch/os/file_info.hpp"

namespace planguard {
namespace {

constexpr size_t k_most_noted = 200'000;
constexpr size_t k_most_taken = 200;
/// Files get their times from a coarser clock.
constexpr int64_t k_file_clock_lag_ms = 20;

}  // namespace

void ShellWrites::note(const std::string& path, bool removed) {
  if (m_count < k_most_noted) {
    m_count += m_folders[std::string(parent_of(path))].emplace(file_name_of(path), removed).second ? 1 : 0;
  }
}

bool ShellWrites::has_changed(const std::string& path, bool removed) const {
  try {
    const std::optional<FileInfo> info = entry_info(path);
    return info ? info->kind != FileKind::directory &&
                      info->changed_ns / 1'000'000 >= m_start - k_file_clock_lag_ms
                : removed;
  } catch (const Error&) {
    return false;
  }
}

std::vector<std::string> ShellWrites::take(const std::function<bool(const std::string&)>& counts) {
  std::vector<std::string> paths;
  m_count = 0;
  for (const auto& [folder, names] : std::exchange(m_folders, {})) {
    for (auto name = names.begin(); name != names.end() && paths.size() < k_most_taken; ++name) {
      if (std::string path = join_path(folder, name->first);
          counts(path) && has_changed(path, name->second)) {
        paths.push_back(std::move(path));
      }
    }
  }
  return paths;
}

}  // namespace planguard
