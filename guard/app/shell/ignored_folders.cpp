#include "guard/app/shell/ignored_folders.hpp"

#include <algorithm>

#include "guard/app/shell/git_view.hpp"
#include "policy/base/path.hpp"

namespace planguard {
namespace {

constexpr Milliseconds k_not_ignored_for{200};

}  // namespace

std::string IgnoredFolders::around(const std::string& top, const std::string& path) {
  const std::string below(path_below(path, top));
  const std::vector<std::string> folders = folders_above(below);
  const auto known = [&] {
    return std::ranges::find_if(
        folders, [&](const auto& folder) { return m_ignored.contains(join_path(top, folder)); });
  };
  if (known() == folders.end() && !folders.empty()) {
    const auto [asked, is_new] = m_not_ignored.try_emplace(std::string(parent_of(path)));
    if (is_new || instant_now() - asked->second > k_not_ignored_for) {
      const GitView git = git_view_of(top);
      if (const std::set<std::string> ignored = git.ignored(folders); !ignored.empty()) {
        m_ignored[join_path(top, *ignored.begin())] = git.tracked({*ignored.begin()});
      }
      asked->second = instant_now();
    }
  }
  const std::string folder = known() == folders.end() ? "" : join_path(top, *known());
  return folder.empty() || m_ignored[folder].contains(below) ? "" : folder;
}

}  // namespace planguard
