#include "watch/plans/session_plans.hpp"

#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/status_from_marks.hpp"
#include "watch/store/hook_memory.hpp"
#include "watch/store/projects.hpp"

namespace planguard {
namespace {

/// The plans directory has moved since the session's last call, and its plan appeared in the new one.
bool has_moved_to(Database& store, const Policy* policy, const Session& session, const std::string& path) {
  return policy != nullptr && plan_path_under(store, session, policy->plans_directory) == path;
}

/// Whether the file holds nothing but an earlier plan from the chat, which Build would otherwise be told to
/// follow.
bool holds_older_chat_plan(Database& store, const Session& session, const std::string& text) {
  const Observation seen = record_plan(store, session.plan_path);
  const auto saved =
      session.chat.version > 0 ? find_revision(store, seen.plan, session.chat.version) : std::nullopt;
  if (!saved || saved == text || !seen.problem.empty()) {
    return false;
  }
  return !seen.plan.present || has_essence_of(seen.plan, *saved);
}

}  // namespace

std::string plan_name_under(PlanLayout layout, const std::string& file_name) {
  const std::string stem = Plan{.path = '/' + file_name}.name();
  return layout == PlanLayout::file ? file_name : is_plan_folder_name(stem) ? stem : stem + "-plan";
}

bool was_written(Database& store, const std::string& path) {
  return path_exists(path) || find_plan(store, path);
}

std::string unused_plan_path(Database& store, const std::string& directory, const std::string& pattern,
                             const PlanNaming& naming, PlanLayout layout) {
  for (int attempt = 1;; ++attempt) {
    const std::string name = plan_name_under(layout, plan_file_name(pattern, naming, attempt));
    if (std::string path = join_path(directory, name);
        sessions_with_plan_named(store, name).empty() && !was_written(store, path)) {
      return path;
    }
  }
}

std::string plan_path_under(Database& store, const Session& session, const std::string& directory) {
  const std::string& path = session.plan_path;
  if (path.empty() || session.plan_source != PlanSource::policy || parent_of(path) == directory ||
      was_written(store, path)) {
    return path;
  }
  return join_path(directory, file_name_of(path));
}

std::vector<Session> sessions_with_plan(Database& store, const std::string& path) {
  std::vector<Session> sessions = sessions_with_plan_named(store, file_name_of(path));
  std::erase_if(sessions, [&](const Session& session) { return session.plan_path != path; });
  return sessions;
}

void attribute_plan(Database& store, const PlanPolicies& policies, Plan& plan) {
  for (Session& session : sessions_with_plan_named(store, file_name_of(plan.path))) {
    if (session.plan_path != plan.path) {
      if (!has_moved_to(store, policies.of(session.root), session, plan.path)) {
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

void seed_plan(Database& store, const std::string& path, const std::string& text) {
  try {
    if (trim(text).empty() || was_written(store, path) || !write_plan_text(path, text, IfExists::fail)) {
      return;
    }
  } catch (const Error&) {
    return;  // It must not cost the session its store.
  }
  record_plan(store, path);
}

std::string save_chat_plan(Database& store, Session& session, const std::string& text) {
  const bool is_first = !was_written(store, session.plan_path);
  // The chat still holds a plan that the session has finished and left behind.
  const bool is_due =
      is_first ? fingerprint(text) != session.chat.saved : holds_older_chat_plan(store, session, text);
  try {
    if (trim(text).empty() || !is_due ||
        !write_plan_text(session.plan_path, text, is_first ? IfExists::fail : IfExists::replace)) {
      session = change_session(store, session.id, [](Session& latest) { latest.chat.unsaved = 0; });
      return "";
    }
  } catch (const Error& error) {
    session = change_session(store, session.id,
                             [&](Session& latest) { latest.chat.unsaved = keep_briefing(store, text); });
    return error.what();
  }
  const Plan saved = record_plan(store, session.plan_path).plan;
  const int64_t version = saved.version;
  set_writer(store, saved, {.session = session.id});
  session = change_session(store, session.id, [&](Session& latest) {
    latest.chat = {version, fingerprint(text)};
    latest.edits = {version};
  });
  return "";
}

void set_plan_aside(Database& store, const std::string& path, const std::string& pattern, PlanNaming naming) {
  LockedPlan locked(store, path);
  Plan& plan = locked.seen.plan;
  if (plan.status != PlanStatus::done) {
    return;
  }
  naming.slug = plan.heading;
  const std::string aside = unused_plan_path(store, std::string(parent_of(path)), pattern, naming);
  store_rename(store, plan, aside);
  // Or the next text here would be taken for a copy of what other worktrees have at this path.
  if (copies_of_plan(store, plan.id).size() > 1) {
    Plan unwritten{.path = path};
    save_plan(store, unwritten);
  }
  if (plan.present) {
    rename_file(path, aside);
    plan.path = aside;
    append_plan_event(store, "plan.status", plan);
  }
  locked.commit();
}

void put_plan_back(Database& store, const std::string& path) {
  if (const std::optional<Plan> plan = find_plan(store, path)) {
    write_plan_text(path, revision_text(store, *plan, plan->version), IfExists::fail);
  }
}

}  // namespace planguard
