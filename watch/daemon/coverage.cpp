#include "watch/daemon/coverage.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "watch/plans/folder_scan.hpp"
#include "watch/store/plans.hpp"

namespace planguard {

namespace {

std::string plan_in_directories(const Coverage& coverage, std::string_view path) {
  for (std::string_view folder = path; folder.size() > 1;) {
    folder = parent_of(folder);
    if (const auto found = coverage.directories.find(folder); found != coverage.directories.end()) {
      if (std::string plan = plan_holding(folder, found->second, path);
          !plan.empty() && is_in_plan(path, plan)) {
        return plan;
      }
    }
  }
  return "";
}

}  // namespace

std::string Coverage::plan_at(std::string_view path) const {
  // A plan finds its own way into the archive, and no other folder there is recorded.
  return std::ranges::binary_search(stray_hashes, std::hash<std::string_view>()(path))
             ? std::string(path)
             : path_before_archive(plan_in_directories(*this, path));
}

bool Coverage::covers(std::string_view path) const {
  return !plan_at(path).empty();
}

bool Coverage::is_in_a_directory(std::string_view path) const {
  return plan_in_directories(*this, path) == path;
}

bool Coverage::holds_plans(std::string_view folder) const {
  if (directories.contains(folder)) {
    return true;
  }
  while (folder != "/" && !file_name_of(folder).starts_with('.')) {
    folder = parent_of(folder);
    if (const auto found = directories.find(folder);
        found != directories.end() && found->second != PlanShape::files) {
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
