#include "guard/app/shell/shell_writes.hpp"

#include <algorithm>

#include "guard/app/shell/git_view.hpp"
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

std::vector<std::string> ShellWrites::take(const std::function<std::string(const std::string&)>& top_of) {
  const auto folders = std::exchange(m_folders, {});
  m_count = 0;
  std::map<std::string, std::vector<std::string>> by_top;
  for (const auto& [folder, names] : folders) {
    if (const std::string top = top_of(join_path(folder, names.begin()->first)); !top.empty()) {
      by_top[top].emplace_back(folder == top ? "" : path_below(folder, top));
    }
  }
  std::vector<std::string> paths;
  for (const auto& [top, inner] : by_top) {
    std::set<std::string> asked;
    for (const std::string& folder : inner) {
      std::ranges::move(folders_above(folder + '/'), std::inserter(asked, asked.end()));
    }
    asked.erase("");
    const auto ignored = asked.empty() ? asked : git_view_of(top).ignored({asked.begin(), asked.end()});
    for (const std::string& folder : inner) {
      if (std::ranges::any_of(folders_above(folder + '/'),
                              [&](const auto& one) { return ignored.contains(one); })) {
        continue;
      }
      const std::string place = folder.empty() ? top : join_path(top, folder);
      for (const auto& [name, removed] : folders.find(place)->second) {
        if (paths.size() < k_most_taken && has_changed(join_path(place, name), removed)) {
          paths.push_back(join_path(place, name));
        }
      }
    }
  }
  return paths;
}

}  // namespace planguard
