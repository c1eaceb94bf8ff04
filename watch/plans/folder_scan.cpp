#include "watch/plans/folder_scan.hpp"

#include <algorithm>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "watch/os/disk.hpp"
#include "watch/os/folder.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/repositories.hpp"

namespace planguard {
namespace {

void add_stored(PlanSurvey& survey, std::vector<Plan> plans) {
  for (Plan& plan : plans) {
    const std::string path = plan.path;
    survey.candidates.insert_or_assign(path, std::move(plan));
  }
}

void add_if_there(PlanSurvey& survey, const std::string& path) {
  if (!survey.candidates.contains(path) && file_stamp(path)) {
    survey.candidates.try_emplace(path);
  }
}

/// A link to a folder is listed, so that its reading says why it is no plan.
bool is_folder_of_a_plan(const FolderEntry& entry) {
  return is_plan_folder_name(file_name_of(entry.path)) &&
         (entry.kind == FileKind::directory || (entry.kind == FileKind::link && is_directory(entry.path)));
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
    std::vector<Observation> found;
    std::vector<std::string> overtaken;
    const auto record_each = [&] {
      found.clear();
      overtaken.clear();
      for (const PlanLook& look : m_looks) {
        if (auto observation = record_look(m_store, look)) {
          found.push_back(std::move(*observation));
        } else {
          overtaken.push_back(look.stored.path);
        }
      }
    };
    if (m_store.writable() && std::ranges::any_of(m_looks, &PlanLook::differs)) {
      Transaction transaction(m_store);
      record_each();
      transaction.commit();
    } else if (m_looks.empty() || !write_if_convenient(m_store, record_each)) {
      record_each();
    }
    std::ranges::move(found, std::back_inserter(m_found));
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

}  // namespace

std::vector<std::string> plan_files_in(const std::string& directory, PlanShape shape,
                                       std::vector<std::string>& problems) {
  std::vector<std::string> files;
  for (std::vector<std::string> folders{directory}; !folders.empty();) {
    const std::string folder = std::move(folders.back());
    folders.pop_back();
    try {
      for (FolderEntry& entry : list_folder(folder)) {
        if (shape == PlanShape::nested_files && entry.kind == FileKind::directory &&
            !file_name_of(entry.path).starts_with('.')) {
          folders.push_back(entry.path);
        }
        if (shape == PlanShape::folders ? is_folder_of_a_plan(entry)
                                        : is_plan_file_name(file_name_of(entry.path))) {
          files.push_back(std::move(entry.path));
        }
      }
    } catch (const Error& error) {
      problems.emplace_back(error.what());
    }
  }
  return files;
}

std::vector<std::string> plan_files_in(const std::string& directory, PlanShape shape) {
  std::vector<std::string> problems;
  return plan_files_in(directory, shape, problems);
}

std::optional<std::string> file_stamp(const std::string& path) {
  try {
    auto entry = plan_entry(path);
    return entry ? std::optional(std::move(entry->stamp)) : std::nullopt;
  } catch (const Error&) {
    return "out of reach";  // No stored stamp equals this, so the file is read, and the problem named.
  }
}

PlanSurvey survey_plans(Database& store, const Project& project, bool all) {
  const int64_t repository = find_repository(store, project.root);
  // A worktree that has moved is noticed only at its new path.
  for (const Worktree& worktree :
       project.worktree ? worktrees_of(*project.worktree) : std::vector<Worktree>()) {
    find_repository(store, worktree.top);
  }
  const PlanShape shape = plan_shape_of(project.policy);
  // Many projects share one directory, which is read once.
  std::map<std::string, PlanShape> directories{{project.policy.plans_directory, shape}};
  for (const KnownProject& other : all ? known_projects(store) : projects_of_repository(store, repository)) {
    directories.try_emplace(other.plans_directory, other.repository == repository ? shape : PlanShape::files);
  }
  PlanSurvey survey;
  add_stored(survey, all ? all_stored_plans(store) : plans_of_repository(store, repository, project.root));
  for (const auto& [directory, its_shape] : directories) {
    if (!all) {
      add_stored(survey, plans_below(store, directory));
    }
    for (const std::string& path : plan_files_in(directory, its_shape, survey.warnings)) {
      survey.candidates.try_emplace(path);
    }
  }
  if (all) {
    visit_session_plans(store, [&](const std::string& path) { add_if_there(survey, path); });
  } else {
    for (const std::string& path : session_plans_of_repository(store, repository, project.root)) {
      add_if_there(survey, path);
    }
  }
  return survey;
}

std::vector<Observation> record_survey(Database& store, PlanSurvey& survey,
                                       const std::function<void(size_t, size_t)>& on_progress) {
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
  return observations;
}

}  // namespace planguard
