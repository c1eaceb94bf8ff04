#include "watch/store/projects.hpp"

#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/whereabouts.hpp"

namespace planguard {
namespace {

template <typename... Values>
std::vector<KnownProject> select_projects(Database& store, std::string_view condition,
                                          const Values&... values) {
  std::vector<KnownProject> projects;
  for (Rows rows = store.query(
           fmt::format("SELECT root, plans_directory, user_policy, top, repository, identity FROM "
                       "projects WHERE plans_directory != '' {}",
                       condition),
           values...);
       rows.next();) {
    projects.push_back(
        {rows.text(0), rows.text(1), rows.text(2), rows.text(3), rows.integer(4), rows.text(5)});
  }
  return projects;
}

enum class UserPolicy { replace, keep };

bool is_registered(Database& store, const Project& project, UserPolicy user_policy) {
  Rows row = store.query(
      "SELECT plans_directory, user_policy, top, identity FROM projects WHERE root = ? AND until = 0",
      project.root);
  return row.next() && row.text(0) == project.policy.plans_directory &&
         (user_policy == UserPolicy::keep || row.text(1) == user_policy_path()) &&
         !is_another_folder(row.text(2), row.text(3));
}

void save_project(Database& store, const Project& project, UserPolicy user_policy,
                  const std::string& user_file) {
  if (is_registered(store, project, user_policy)) {
    return;
  }
  Transaction transaction(store);
  ensure_repository(store, project.root);
  store.run(
      "UPDATE projects SET plans_directory = ?, user_policy = iif(? OR user_policy = '', ?, user_policy) "
      "WHERE root = ? AND until = 0",
      project.policy.plans_directory, user_policy == UserPolicy::replace, user_file, project.root);
  transaction.commit();
}

}  // namespace

void register_project(Database& store, const Project& project) {
  save_project(store, project, UserPolicy::replace, user_policy_path());
}

void introduce_project(Database& store, const Project& project) {
  introduce_project(store, project, user_policy_path());
}

void introduce_project(Database& store, const Project& project, const std::string& user_file) {
  save_project(store, project, UserPolicy::keep, user_file);
}

std::vector<KnownProject> known_projects(Database& store) {
  return select_projects(store, "");
}

std::vector<KnownProject> projects_of_repository(Database& store, int64_t repository) {
  return select_projects(store, "AND repository = ?", repository);
}

std::optional<std::string> plans_directory_of(Database& store, const std::string& root) {
  std::vector<KnownProject> found = select_projects(store, "AND root = ?", root);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front().plans_directory));
}

std::string user_policy_of(Database& store, const std::string& root) {
  Rows row = store.query("SELECT user_policy FROM projects WHERE root = ? AND until = 0", root);
  return row.next() && !row.text(0).empty() ? row.text(0) : user_policy_path();
}

Project load_known_project(Database& store, const std::string& root) {
  return load_project_under(root, user_policy_of(store, root));
}

}  // namespace planguard
