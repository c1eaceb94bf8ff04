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
#include "watch/plans/folder_scan.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/plans/team/hearing.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/whereabouts.hpp"

namespace planguard {
namespace {

/// Tells whose a plan is with one query for each root.
class Ownership {
 public:
  Ownership(Database& store, const Project& project)
      : m_store(store), m_repository(find_repository(store, project.root)), m_roots{{project.root, true}} {}

  bool covers(const Plan& plan) {
    return plan.root.empty() || is_own(plan.root) ||
           std::ranges::any_of(sessions_with_plan(m_store, plan.path),
                               [&](const Session& session) { return is_own(session.root); });
  }

 private:
  bool is_own(const std::string& root) {
    const auto [entry, is_new] = m_roots.try_emplace(root);
    if (is_new) {
      entry->second = m_repository != 0 && repository_of_stored_root(m_store, root) == m_repository;
    }
    return entry->second;
  }

  Database& m_store;
  int64_t m_repository;
  std::map<std::string, bool> m_roots;
};

/// Of a plan's copies with one text, keeps the one in the project's own directory, else the newest.
void drop_copies(std::vector<Plan>& plans, const Project& project) {
  const auto rank = [&](const Plan& plan) {
    return std::tuple(plan.id, std::string_view(plan.essence),
                      !is_within(plan.path, project.policy.plans_directory), -plan.version);
  };
  std::ranges::stable_sort(plans, {}, rank);
  const auto copies = std::unique(plans.begin(), plans.end(), [](const Plan& a, const Plan& b) {
    return a.id != 0 && a.id == b.id && a.essence == b.essence;
  });
  plans.erase(copies, plans.end());
}

/// The file to use for a name that is, or was, in the project's own directory.
std::string living_copy(Database& store, const std::string& path) {
  const auto plan = is_surely_absent(path) ? find_plan(store, path) : std::nullopt;
  for (const Plan& copy : plan && !plan->retired ? copies_of_plan(store, plan->id) : std::vector<Plan>()) {
    if (copy.name() == plan->name() && reachable_entry(copy.path)) {
      return copy.path;
    }
  }
  return path;
}

/// The one of `namesakes` that is meant. A deleted plan counts only where no other has the name.
std::string only_plan(Database& store, std::vector<std::string> namesakes, const Project& project,
                      const std::string& name) {
  if (!std::ranges::all_of(namesakes, is_surely_absent)) {
    std::erase_if(namesakes, is_surely_absent);
  }
  if (namesakes.size() > 1) {
    std::vector<Plan> plans;
    plans.reserve(namesakes.size());
    for (const std::string& path : namesakes) {
      plans.push_back(record_plan(store, path).plan);
    }
    drop_copies(plans, project);
    namesakes.clear();
    std::ranges::transform(plans, std::back_inserter(namesakes), &Plan::path);
    std::ranges::sort(namesakes);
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

/// By its name, the name that it had before it was archived, or a path to it or to one of its files.
std::optional<std::string> folder_named(Database& store, const Project& project, const std::string& name) {
  const std::string& directory = project.policy.plans_directory;
  for (const std::string& typed : {join_path(directory, name), join_path(working_directory(), name)}) {
    const std::string normal = normal_path(typed);
    const std::string folder = plan_holding(directory, PlanShape::folders,
                                            join_path(real_path(parent_of(normal)), file_name_of(normal)));
    if (folder.empty() || (typed != join_path(directory, name) && !contains(name, "/"))) {
      continue;
    }
    if (is_directory(folder) || find_plan(store, folder)) {
      const Plan plan = follow_plan(store, folder).plan;
      return plan.present ? plan.path : living_copy(store, folder);
    }
    std::vector<Plan> archived = plans_below(store, join_path(directory, k_archive_folder));
    std::erase_if(archived, [&](const Plan& plan) { return path_before_archive(plan.path) != folder; });
    if (!archived.empty()) {
      return archived.back().path;
    }
  }
  return std::nullopt;
}

}  // namespace

bool belongs_to(Database& store, const Plan& plan, const Project& project) {
  return Ownership(store, project).covers(plan);
}

std::string unique_plan_name(const Project& project, const std::string& path) {
  const std::string& directory = project.policy.plans_directory;
  if (!is_within(path, directory)) {
    return path;
  }
  const std::string_view below = path_below(path, directory);
  return std::string(is_folder_plan(path) ? below : below.substr(0, below.rfind(".md")));
}

PlanList list_plans(Database& store, const Project& project, bool all,
                    const std::function<void(size_t, size_t)>& on_progress) {
  PlanSurvey survey = survey_plans(store, project, all);
  std::vector<Observation> observations = record_survey(store, survey, on_progress);
  PlanList list{.warnings = std::move(survey.warnings)};
  Ownership ownership(store, project);
  for (Observation& found : observations) {
    if (!found.problem.empty()) {
      list.warnings.push_back(found.problem);
    } else if (found.plan.present && (all || ownership.covers(found.plan))) {
      list.plans.push_back(std::move(found.plan));
    }
  }
  hear_teams(store, project, list.plans);
  drop_copies(list.plans, project);
  std::ranges::sort(list.plans, {},
                    [](const Plan& plan) { return std::pair(plan.name(), std::string_view(plan.path)); });
  return list;
}

std::string find_plan_path(Database& store, const Project& project, const std::string& name) {
  const std::string& directory = project.policy.plans_directory;
  find_repository(store, project.root);
  if (auto folder = project.policy.plan_layout == PlanLayout::folder ? folder_named(store, project, name)
                                                                     : std::nullopt) {
    return std::move(*folder);
  }
  // The page names a plan by its whole path, whichever project it is in.
  if (name.starts_with('/') && is_folder_plan(name) && find_plan(store, name)) {
    return name;
  }
  std::vector<std::string> files{name + ".md"};
  if (name.ends_with(".md")) {
    files.push_back(name);
  }
  for (const std::string& file : files) {
    if (std::string path = normal_path(join_path(directory, file));
        is_within(path, directory) && real_path(parent_of(path)) == parent_of(path) &&
        was_written(store, path)) {
      return living_copy(store, path);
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
  const PlanSurvey survey = survey_plans(store, project, false);
  for (const auto& [path, plan] : survey.candidates) {
    if (file_name_of(path) == files.back() || file_name_of(path) == name) {
      namesakes.push_back(path);
    }
    names.push_back(Plan{.path = path}.name());
  }
  if (!namesakes.empty()) {
    return only_plan(store, std::move(namesakes), project, name);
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
