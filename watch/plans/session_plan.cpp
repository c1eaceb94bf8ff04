#include "watch/plans/session_plan.hpp"

#include "policy/base/path.hpp"
#include "watch/os/file.hpp"
#include "watch/store/projects.hpp"

namespace planguard {
namespace {

/// The plans directory has moved since the session's last call, and its plan appeared in the new one.
bool has_moved_to(Database& store, const Session& session, const std::string& path) {
  try {
    return plan_path_under(store, session, load_project(session.root).policy.plans_directory) == path;
  } catch (const Error& error) {
    return error.code() == ErrorCode::invalid_policy ? false : throw;
  }
}

}  // namespace

bool was_written(Database& store, const std::string& path) {
  return path_exists(path) || find_plan(store, path);
}

std::string unused_plan_path(Database& store, const std::string& directory, const std::string& pattern,
                             const PlanNaming& naming) {
  for (int attempt = 1;; ++attempt) {
    const std::string name = plan_file_name(pattern, naming, attempt);
    if (std::string path = join_path(directory, name);
        sessions_with_plan_named(store, name).empty() && !was_written(store, path)) {
      return path;
    }
  }
}

std::string plan_path_under(Database& store, const Session& session, const std::string& directory) {
  const std::string& path = session.plan_path;
  if (path.empty() || session.pinned || parent_of(path) == directory || was_written(store, path)) {
    return path;
  }
  return join_path(directory, file_name_of(path));
}

std::vector<Session> sessions_with_plan(Database& store, const std::string& path) {
  std::vector<Session> sessions = sessions_with_plan_named(store, file_name_of(path));
  std::erase_if(sessions, [&](const Session& session) { return session.plan_path != path; });
  return sessions;
}

void attribute_plan(Database& store, Plan& plan) {
  for (Session& session : sessions_with_plan_named(store, file_name_of(plan.path))) {
    if (session.plan_path != plan.path) {
      if (!has_moved_to(store, session, plan.path)) {
        continue;
      }
      session.plan_path = plan.path;
      if (store.writable()) {
        save_session(store, session);
      }
    }
    plan.session = session.id;
    plan.root = session.root;
    return;
  }
  // A folder that lies outside a project, or that several use, says nothing of who owns a file.
  std::vector<KnownProject> users = known_projects(store);
  std::erase_if(users,
                [&](const KnownProject& project) { return !is_within(plan.path, project.plans_directory); });
  if (plan.root.empty() && users.size() == 1 && is_within(plan.path, users[0].root)) {
    plan.root = users[0].root;
  }
}

}  // namespace planguard
