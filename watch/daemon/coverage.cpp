#include "watch/daemon/coverage.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "watch/plans/folder_scan.hpp"
#include "watch/store/plans.hpp"

namespace planguard {

bool Coverage::covers(std::string_view path) const {
  return is_in_a_directory(path) ||
         std::ranges::binary_search(stray_hashes, std::hash<std::string_view>()(path));
}

bool Coverage::is_in_a_directory(std::string_view path) const {
  return is_plan_file_name(file_name_of(path)) && holds_plans(parent_of(path));
}

bool Coverage::holds_plans(std::string_view folder) const {
  if (directories.contains(folder)) {
    return true;
  }
  while (folder != "/" && !file_name_of(folder).starts_with('.')) {
    folder = parent_of(folder);
    if (const auto found = directories.find(folder); found != directories.end() && found->second) {
      return true;
    }
  }
  return false;
}

bool Coverage::is_signpost(std::string_view path) const {
  return signposts.contains(path) || signposts.contains(path.substr(0, path.rfind('/') + 1));
}

bool Coverage::is_gone(std::string_view path) const {
  while (path.size() > 1 && !gone_folders.contains(path)) {
    path = parent_of(path);
  }
  return path.size() > 1;
}

void visit_strays(Database& store, const Coverage& coverage,
                  const std::function<void(std::string&&)>& visit) {
  visit_session_plans(store, [&](std::string&& path) {
    if (!coverage.is_in_a_directory(path) && !coverage.is_gone(path)) {
      visit(std::move(path));
    }
  });
}

}  // namespace planguard
