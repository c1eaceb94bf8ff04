#include "watch/plans/catalog.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/spelling.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/record.hpp"
#include "watch/plans/session_plan.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/repositories.hpp"

namespace planguard {
namespace {

/// By path. A plan that the store has not seen has version 0.
using Candidates = std::map<std::string, Plan>;

struct Survey {
  Candidates candidates;
  std::vector<std::string> warnings;

  void add_stored(std::vector<Plan> plans) {
    for (Plan& plan : plans) {
      const std::string path = plan.path;
      candidates.insert_or_assign(path, std::move(plan));
    }
  }
  void add_if_there(const std::string& path) {
    if (!candidates.contains(path) && file_stamp(path)) {
      candidates.try_emplace(path);
    }
  }
};

Survey survey_plans(Database& store, const Project& project, bool all) {
  const int64_t repository = find_repository(store, project.root);
  const bool nested = project.policy.plan_access == PlanAccess::directory;
  // Many projects share one directory, which is read once.
  std::map<std::string, bool> directories{{project.policy.plans_directory, nested}};
  for (const KnownProject& other : all ? known_projects(store) : projects_of_repository(store, repository)) {
    directories.try_emplace(other.plans_directory, nested && other.repository == repository);
  }
  Survey survey;
  survey.add_stored(all ? all_stored_plans(store) : plans_of_repository(store, repository, project.root));
  for (const auto& [directory, with_subfolders] : directories) {
    if (!all) {
      survey.add_stored(plans_below(store, directory));
    }
    for (const std::string& path : plan_files_in(directory, with_subfolders, survey.warnings)) {
      survey.candidates.try_emplace(path);
    }
  }
  if (all) {
    visit_session_plans(store, [&](const std::string& path) { survey.add_if_there(path); });
  } else {
    for (const std::string& path : session_plans_of_repository(store, repository, project.root)) {
      survey.add_if_there(path);
    }
  }
  return survey;
}

/// One sync for each file would be slow, and one transaction for all would keep hooks waiting.
class PlanBatch {
 public:
  PlanBatch(Database& store, std::vector<Observation>& found) : m_store(store), m_found(found) {}

  void add(const std::string& path) {
    constexpr size_t k_most_files = 50;
    const PlanLook& look = m_looks.emplace_back(look_at_plan(m_store, path));
    m_bytes += look.packed ? look.packed->content.size() : 0;
    if (m_looks.size() == k_most_files || m_bytes > k_mebibyte) {
      record();
    }
  }

  void record() {
    std::vector<std::string> overtaken;

    std::optional<Transaction> lock;
    if (m_store.writable() && std::ranges::any_of(m_looks, &PlanLook::differs)) {
      lock.emplace(m_store);
    }
    for (PlanLook& look : m_looks) {
      const std::string path = look.stored.path;
      if (auto found = record_look(m_store, std::move(look))) {
        m_found.push_back(std::move(*found));
      } else {
        overtaken.push_back(path);
      }
    }
    if (lock) {
      lock->commit();
    }
    for (const std::string& path : overtaken) {
      m_found.push_back(record_plan(m_store, path));
    }
    m_looks.clear();
    m_bytes = 0;
  }

 private:
  Database& m_store;
  std::vector<Observation>& m_found;
  std::vector<PlanLook> m_looks;
  size_t m_bytes = 0;
};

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
  const auto copies = std::ranges::unique(plans, [](const Plan& a, const Plan& b) {
    return a.id != 0 && a.id == b.id && a.essence == b.essence;
  });
  plans.erase(copies.begin(), copies.end());
}

/// The file to use for a name that is, or was, in the project's own directory.
std::string living_copy(Database& store, const std::string& path) {
  const auto plan = is_surely_absent(path) ? find_plan(store, path) : std::nullopt;
  for (const Plan& copy : plan && !plan->retired ? copies_of_plan(store, plan->id) : std::vector<Plan>()) {
    if (copy.name() == plan->name() && path_exists(copy.path)) {
      return copy.path;
    }
  }
  return path;
}

/// The one of `namesakes` that is meant. A deleted plan counts only where no other has the name.
std::string only_plan(Database& store, std::vector<std::string> namesakes, const Project& project,
                      const std::string& name) {
  if (std::ranges::any_of(namesakes, path_exists)) {
    std::erase_if(namesakes, std::not_fn(path_exists));
  }
  if (namesakes.size() > 1) {
    std::vector<Plan> plans;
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
  return std::string(below.substr(0, below.rfind(".md")));
}

PlanList list_plans(Database& store, const Project& project, bool all,
                    const std::function<void(size_t, size_t)>& on_progress) {
  Survey survey = survey_plans(store, project, all);
  std::vector<Observation> observations;
  PlanBatch batch(store, observations);
  size_t done = 0;
  for (auto& [path, stored] : survey.candidates) {
    if (const auto stamp = file_stamp(path); stored.present ? stamp != stored.stamp : stamp.has_value()) {
      batch.add(path);
    } else if (stored.present) {
      observations.push_back({std::move(stored)});
    }
    if (on_progress) {
      on_progress(++done, survey.candidates.size());
    }
  }
  batch.record();

  PlanList list{.warnings = std::move(survey.warnings)};
  Ownership ownership(store, project);
  for (Observation& found : observations) {
    if (!found.problem.empty()) {
      list.warnings.push_back(found.problem);
    } else if (found.plan.present && (all || ownership.covers(found.plan))) {
      list.plans.push_back(std::move(found.plan));
    }
  }
  drop_copies(list.plans, project);
  std::ranges::sort(list.plans, {},
                    [](const Plan& plan) { return std::pair(plan.name(), std::string_view(plan.path)); });
  return list;
}

std::string find_plan_path(Database& store, const Project& project, const std::string& name) {
  const std::string& directory = project.policy.plans_directory;
  find_repository(store, project.root);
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
  const Survey survey = survey_plans(store, project, false);
  for (const auto& [path, plan] : survey.candidates) {
    if (file_name_of(path) == files.back()) {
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
