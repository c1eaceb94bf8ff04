#include "watch/plans/catalog.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/spelling.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/record.hpp"
#include "watch/plans/session_plan.hpp"
#include "watch/store/projects.hpp"

namespace planguard {
namespace {

/// By path. A plan that the store has not seen has version 0.
using Candidates = std::map<std::string, Plan>;

void add_project(Database& store, Candidates& candidates, const KnownProject& project, bool nested) {
  for (Plan& plan : plans_below(store, project.plans_directory)) {
    candidates.try_emplace(plan.path, plan);
  }
  for (const std::string& path : plan_files_in(project.plans_directory, nested)) {
    candidates.try_emplace(path);
  }
  for (const Session& session : sessions_of_project(store, project.root)) {
    if (!candidates.contains(session.plan_path) && path_exists(session.plan_path)) {
      candidates.try_emplace(session.plan_path);
    }
  }
}

Candidates candidates_for(Database& store, const Project& project, bool all) {
  Candidates candidates;
  for (Plan& plan : stored_plans(store, all ? "" : project.root)) {
    candidates.try_emplace(plan.path, plan);
  }
  add_project(store, candidates, {project.root, project.policy.plans_directory},
              project.policy.plan_access == PlanAccess::directory);
  for (const KnownProject& other : all ? known_projects(store) : std::vector<KnownProject>()) {
    add_project(store, candidates, other, false);
  }
  return candidates;
}

/// The one of `namesakes` that is meant. A deleted plan counts only where no other has the name.
std::string only_plan(std::vector<std::string> namesakes, const Project& project, const std::string& name) {
  if (std::ranges::any_of(namesakes, path_exists)) {
    std::erase_if(namesakes, std::not_fn(path_exists));
  }
  if (namesakes.size() == 1) {
    return namesakes.front();
  }
  for (std::string& path : namesakes) {
    path = unique_plan_name(project, path);
  }
  throw Error(ErrorCode::invalid_argument,
              fmt::format("several plans are named \"{}\". Say which: {}", name, join(namesakes, ", ")));
}

}  // namespace

bool belongs_to(Database& store, const Plan& plan, const Project& project) {
  if (plan.root.empty() || plan.root == project.root) {
    return true;
  }
  const std::vector<Session> sessions = sessions_with_plan(store, plan.path);
  return std::any_of(sessions.begin(), sessions.end(),
                     [&](const Session& session) { return session.root == project.root; });
}

std::string unique_plan_name(const Project& project, const std::string& path) {
  const std::string& directory = project.policy.plans_directory;
  if (!is_within(path, directory)) {
    return path;
  }
  const std::string_view below = path_below(path, directory);
  return std::string(below.substr(0, below.rfind(".md")));
}

PlanList list_plans(Database& store, const Project& project, bool all,
                    const std::function<void(size_t, size_t)>& on_progress) {
  // One sync for each file would be slow, and one transaction for all would keep hooks waiting.
  constexpr size_t k_batch = 100;
  const Candidates candidates = candidates_for(store, project, all);
  PlanList list;
  std::optional<Transaction> batch;
  size_t done = 0;
  for (const auto& [path, stored] : candidates) {
    Observation found{stored};
    if (const auto stamp = file_stamp(path); stored.present ? stamp != stored.stamp : stamp.has_value()) {
      if (!batch && store.writable()) {
        batch.emplace(store);
      }
      found = record_plan(store, path);
    }
    if (!found.problem.empty()) {
      list.warnings.push_back(found.problem);
    } else if (found.plan.present && (all || belongs_to(store, found.plan, project))) {
      list.plans.push_back(std::move(found.plan));
    }
    if ((++done % k_batch == 0 || done == candidates.size()) && batch) {
      batch->commit();
      batch.reset();
    }
    if (on_progress) {
      on_progress(done, candidates.size());
    }
  }
  std::stable_sort(list.plans.begin(), list.plans.end(),
                   [](const Plan& a, const Plan& b) { return a.name() < b.name(); });
  return list;
}

std::string find_plan_path(Database& store, const Project& project, const std::string& name) {
  const std::string& directory = project.policy.plans_directory;
  std::vector<std::string> files{name + ".md"};
  if (name.ends_with(".md")) {
    files.push_back(name);
  }
  for (const std::string& file : files) {
    if (std::string path = normal_path(join_path(directory, file));
        is_within(path, directory) && real_path(parent_of(path)) == parent_of(path) &&
        was_written(store, path)) {
      return path;
    }
  }
  const std::string typed = normal_path(join_path(working_directory(), files.back()));
  std::string as_path = join_path(real_path(parent_of(typed)), file_name_of(typed));
  if (contains(name, "/") &&
      (find_plan(store, as_path) || (is_within(as_path, directory) && path_exists(as_path)))) {
    return as_path;
  }
  std::vector<std::string> names;
  std::vector<std::string> namesakes;
  for (const auto& [path, plan] : candidates_for(store, project, false)) {
    if (file_name_of(path) == files.back()) {
      namesakes.push_back(path);
    }
    names.push_back(Plan{.path = path}.name());
  }
  if (!namesakes.empty()) {
    return only_plan(std::move(namesakes), project, name);
  }
  for (const Session& session : sessions_with_plan_named(store, files.back())) {
    if (session.root == project.root) {
      return plan_path_under(store, session, directory);
    }
  }
  const auto nearest = nearest_spelling(name, names);
  throw Error(ErrorCode::not_found, fmt::format("there is no plan named \"{}\". {}", name,
                                                nearest ? fmt::format("Did you mean \"{}\"?", *nearest)
                                                        : "`planguard plans list` shows this project's"));
}

}  // namespace planguard
