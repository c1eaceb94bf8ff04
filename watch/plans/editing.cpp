#include "watch/plans/editing.hpp"

#include <unistd.h>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/record.hpp"
#include "watch/plans/session_plan.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {
namespace {

std::string conflict_message(const Plan& plan, int64_t expected) {
  if (expected == 0) {
    return fmt::format("the plan {} exists already{}, at version {}. Update it, or choose another name",
                       plan.name(), plan.root.empty() ? "" : " in the project " + plan.root, plan.version);
  }
  return fmt::format("the plan {}{}{}, and version {} was expected. Read it again and redo the change",
                     plan.name(), plan.present ? " is at version " : " was deleted at version ", plan.version,
                     expected);
}

void check_version(const Plan& plan, std::optional<int64_t> expected) {
  if (expected && *expected != (plan.present ? plan.version : 0)) {
    throw VersionConflict(plan, *expected);
  }
}

void forget_marks(Plan& plan) {
  plan.mark = plan.status = PlanStatus::draft;
  plan.approved_version = 0;
  plan.announced = false;
}

void check_content(std::string_view content) {
  if (content.empty()) {
    throw Error(ErrorCode::invalid_argument, "the plan's text is empty. Give it some, or delete the plan");
  }
  if (content.size() > k_max_plan_size) {
    throw Error(ErrorCode::limit, fmt::format("the plan is larger than the limit of {}. Split it",
                                              size_in_words(k_max_plan_size)));
  }
}

}  // namespace

VersionConflict::VersionConflict(const Plan& plan, int64_t expected)
    : Error(ErrorCode::conflict, conflict_message(plan, expected)),
      expected_version(expected),
      current_version(plan.version) {}

std::string shared_plan_path(const Project& project, const std::string& name) {
  constexpr size_t k_longest_name = 200;
  if (name.empty() || name.size() > k_longest_name || name[0] == '-' || name[0] == '_' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("\"{}\" cannot name a plan. Use lower-case letters, digits, - and _, starting "
                            "with a letter or digit and without .md, like \"add-cache\"",
                            name));
  }
  return join_path(project.policy.plans_directory, name + ".md");
}

Plan write_plan(Database& store, const Project& project, const std::string& path, const PlanWrite& write) {
  check_content(write.content);
  // Committed on its own, so that the text about to be replaced is safe whatever happens next.
  record_plan(store, path);
  Transaction transaction(store);
  const Observation before = record_plan(store, path);
  if (write.must_exist || !before.problem.empty()) {
    require_plan(store, path);
  }
  if (!write.restores || write.expected_version != before.plan.version) {
    check_version(before.plan, write.expected_version);
  }
  introduce_project(store, project);

  Plan plan = before.plan;
  // A new plan under an old name takes over nothing but the count of versions.
  if (!plan.present && !write.restores) {
    forget_marks(plan);
    plan.title = plan.author = "";
  }
  plan.root = plan.root.empty() ? project.root : plan.root;
  plan.title = write.title.value_or(plan.title);
  plan.author = write.author.value_or(plan.author);
  save_plan(store, plan);
  if (!write_atomically(path, write.content, plan.present ? IfExists::replace : IfExists::fail)) {
    throw VersionConflict(require_plan(store, path), 0);
  }
  try {
    plan = require_plan(store, path);
    transaction.commit();
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("{} was written, but its new version is not recorded yet: {}", path,
                                          error.what()));
  }
  return plan;
}

void claim_plan(Database& store, const Project& project, const std::string& path) {
  introduce_project(store, project);
  store.run("UPDATE plans SET root = ? WHERE id = ? AND root = ''", project.root,
            require_plan(store, path).id);
}

Plan mark_plan(Database& store, const std::string& path, PlanStatus mark,
               std::optional<int64_t> expected_version) {
  record_plan(store, path);
  Transaction transaction(store);
  Plan plan = require_plan(store, path);
  check_version(plan, expected_version);
  if (plan.blank && mark != PlanStatus::draft) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("the plan {} is blank. Write it first", plan.name()));
  }
  const PlanStatus before = plan.status;
  plan.announced =
      plan.announced && meets(before, HandoffRequirement::ready) && meets(mark, HandoffRequirement::ready);
  plan.mark = mark;
  plan.marked_version = plan.version;
  plan.approved_version = mark == PlanStatus::approved ? plan.version : plan.approved_version;
  plan.status = status_of(mark, plan.progress);
  save_plan(store, plan);
  if (plan.status != before) {
    append_plan_event(store, "plan.status", plan);
  }
  settle_handoffs(store, plan);
  transaction.commit();
  return plan;
}

Plan delete_plan(Database& store, const std::string& path, std::optional<int64_t> expected_version) {
  record_plan(store, path);
  Transaction transaction(store);
  check_version(require_plan(store, path), expected_version);
  if (unlink(path.c_str()) != 0) {
    throw system_failure("delete", path);
  }
  Plan plan = record_plan(store, path).plan;
  forget_marks(plan);
  save_plan(store, plan);
  transaction.commit();
  return plan;
}

Plan adopt_plan(Database& store, const Project& project, const std::string& path,
                const std::string& session_id) {
  Transaction transaction(store);
  Plan plan = require_plan(store, path);
  Session session = find_session(store, session_id).value_or(Session{.id = session_id, .root = project.root});
  if (!session.parent.empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} is a subagent, which has no plan of its own. Give the plan to {}", session_id,
                            session.parent));
  }
  if (session.plan_path != path && session.phase != Phase::planning) {
    session.phase = Phase::switched;  // So that Build hears of the plan.
  }
  // A session that was still waiting for the plan to become eligible would get a second handoff.
  for (Session& earlier : sessions_with_plan(store, path)) {
    if (earlier.id != session.id && earlier.phase == Phase::switched) {
      earlier.phase = Phase::finished;
      save_session(store, earlier);
    }
  }
  session.plan_path = path;
  session.pinned = true;
  session.updated = now_ms();
  save_session(store, session);
  introduce_project(store, project);
  plan.session = session.id;
  plan.root = plan.root.empty() ? session.root : plan.root;
  save_plan(store, plan);
  transaction.commit();
  return plan;
}

}  // namespace planguard
