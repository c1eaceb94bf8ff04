#include "guard/app/sessions/plan_assignment.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/memory/checkpoint_store.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/os/terminal.hpp"
#include "watch/plans/deciding.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/plans_at_hand.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/store/hook_memory.hpp"

namespace planguard {
namespace {

std::string text_of_plan(Database& store, const std::string& path) {
  const Plan plan = path.empty() ? Plan{} : record_plan(store, path).plan;
  return plan.present ? current_text(store, plan) : "";
}

/// A host's own folder takes only letters, digits, "_" and "-" before the ".md". A pattern keeps its braces.
std::string plain_plan_name(std::string_view name) {
  std::string stem(name.substr(0, name.rfind(".md")));
  std::ranges::replace_if(
      stem,
      [](unsigned char letter) {
        return std::isalnum(letter) == 0 && letter != '_' && letter != '{' && letter != '}';
      },
      '-');
  return stem + ".md";
}

bool has_written_plan(Database& store, const Session& session) {
  return path_exists(session.plan_path) || find_plan(store, session.plan_path).value_or(Plan()).version > 0;
}

/// A prompt may only mention a plan. So a planner is not pointed at an approved text, which it would write
/// over, and an approved plan that came that way does not cover for an unapproved one that is named later.
std::optional<Plan> plan_to_borrow(Database& store, const Session& session, const Project& project,
                                   const Caller& caller) {
  const GateRules rules = GateRules::of(project.policy);
  if (!session.handoff) {
    auto named = session.chat.unsaved == 0 && !has_written_plan(store, session)
                     ? plan_named_in(store, project, caller.prompt, caller.cwd)
                     : std::nullopt;
    return named && session.planning && named->approved_version > 0 ? std::nullopt : named;
  }
  const Plan own = follow_plan(store, session.plan_path).plan;
  const bool is_finished = own.present && own.status == PlanStatus::done;
  const bool was_mentioned = session.came_upon_plan();
  if (session.planning || !(is_finished || was_mentioned) ||
      !may_take_another_plan(limits_of(store, session, own, rules), rules)) {
    return std::nullopt;
  }
  auto named = plan_named_in(store, project, caller.prompt, caller.cwd);
  return named && named->id != own.id && (is_finished || !is_eligible(named->facts(), rules.require))
             ? named
             : std::nullopt;
}

}  // namespace

PlanAssignment::PlanAssignment(Database& store, Project& project, const Caller& caller)
    : m_store(store), m_project(project), m_caller(caller) {
  if (caller.host_plans_directory.empty()) {
    return;
  }
  Policy& policy = project.policy;
  const std::string chosen = real_path(caller.host_plans_directory);
  m_in_hosts_folder = std::exchange(policy.plans_directory, chosen) != chosen;
  policy.plan_filename = m_in_hosts_folder ? plain_plan_name(policy.plan_filename) : policy.plan_filename;
  policy.plan_layout = m_in_hosts_folder ? PlanLayout::file : policy.plan_layout;
}

std::string PlanAssignment::hosts_plan() const {
  const std::string named = normal_path(join_path(m_caller.cwd, m_caller.host_plan_file));
  return join_path(real_path(parent_of(named)), file_name_of(named));
}

bool PlanAssignment::is_to_take_hosts_plan(const Session& session, const std::string& path) const {
  const bool writes_it = session.planning && !m_caller.file_to_write.empty() &&
                         is_one_of(m_caller.file_to_write, {m_caller.host_plan_file, path});
  const bool may_change =
      session.plan_source != PlanSource::fixed && (session.plan_source != PlanSource::agent || writes_it);
  return may_change && path.ends_with(".md") && sessions_with_plan(m_store, path).empty();
}

/// A later plan is named after its own moment and prompt, and not the session's.
PlanNaming PlanAssignment::naming() const {
  const int64_t created = m_finished ? now_ms() : m_caller.created.value_or(now_ms());
  const bool needs_date = contains(m_project.policy.plan_filename, "{date}");
  return {m_caller.session, created, needs_date ? local_time(created).substr(0, 10) : "",
          m_finished && !m_caller.prompt.empty() ? "" : m_caller.slug, m_caller.prompt};
}

void PlanAssignment::leave_finished(const Plan& plan) {
  m_finished = plan;
  if (!m_caller.host_plan_file.empty()) {
    set_plan_aside(m_store, hosts_plan(), m_project.policy.plan_filename, naming());
  }
}

void PlanAssignment::place(Session& session) const {
  const std::string& directory = m_project.policy.plans_directory;
  if (m_finished && find_plan(m_store, session.plan_path).value_or(Plan()).id == m_finished->id) {
    session.change_plan();
    session.take_plan("", PlanSource::policy, 0);
  }
  const bool names_another = !m_caller.host_plan_file.empty() && m_caller.host_plan_file != session.plan_path;
  if (const std::string named = names_another ? hosts_plan() : "";
      names_another && is_to_take_hosts_plan(session, named)) {
    if (session.plan_source == PlanSource::agent) {
      session.change_plan();
      session.take_plan(named, PlanSource::host, 0);
    }
    session.plan_path = named;
    session.plan_source = PlanSource::host;
  } else if (!m_caller.host_plans_directory.empty() && !session.plan_path.empty() &&
             !was_written(m_store, session.plan_path)) {
    const std::string name(file_name_of(session.plan_path));
    session.plan_path = join_path(directory, m_in_hosts_folder ? plain_plan_name(name) : name);
    session.plan_source = m_in_hosts_folder ? PlanSource::fixed : PlanSource::policy;
  } else if (session.plan_source == PlanSource::policy && !session.plan_path.empty() &&
             is_folder_plan(session.plan_path) != (m_project.policy.plan_layout == PlanLayout::folder) &&
             !was_written(m_store, session.plan_path)) {
    session.plan_path.clear();  // The layout has changed, so it is named anew.
  } else {
    session.plan_path = plan_path_under(m_store, session, directory);
  }
}

void PlanAssignment::name_new_plan(Session& session) const {
  const Policy& policy = m_project.policy;
  // A copy of a folder would be a second feature to spec-kit, and a second change to OpenSpec.
  const auto origin =
      m_finished || session.forked_from.empty() ? std::nullopt : find_session(m_store, session.forked_from);
  if (const auto shared =
          origin && is_folder_plan(origin->plan_path) ? find_plan(m_store, origin->plan_path) : std::nullopt;
      shared && !(session.planning && shared->status == PlanStatus::done)) {
    session.plan_path = shared->path;
    session.plan_source = PlanSource::agent;
    return;
  }
  session.plan_path =
      unused_plan_path(m_store, policy.plans_directory, policy.plan_filename, naming(), policy.plan_layout);
  session.plan_source = m_in_hosts_folder ? PlanSource::fixed : PlanSource::policy;
}

void PlanAssignment::bring_text(const Session& session, const std::optional<Session>& stored,
                                const std::optional<Session>& origin) const {
  if (stored && !m_finished && session.plan_source == PlanSource::host &&
      stored->plan_source != PlanSource::agent && stored->plan_path != session.plan_path) {
    seed_plan(m_store, session.plan_path, text_of_plan(m_store, stored->plan_path));
  }
  // A fork that goes on to plan after finished work starts afresh, as its origin would.
  if (origin && !origin->plan_path.empty() &&
      !(session.planning && record_plan(m_store, origin->plan_path).plan.status == PlanStatus::done)) {
    seed_plan(m_store, session.plan_path, text_of_plan(m_store, origin->plan_path));
  }
}

std::string PlanAssignment::save_from_chat(Session& session) const {
  if (session.planning || (m_caller.chat_plan.empty() && session.chat.unsaved == 0)) {
    return "";
  }
  return save_chat_plan(m_store, session,
                        m_caller.chat_plan.empty() ? find_briefing(m_store, session.chat.unsaved).value_or("")
                                                   : m_caller.chat_plan);
}

void PlanAssignment::take_named_plan(Session& session) const {
  std::optional<Plan> plan;
  std::optional<Decision> use;
  if (!m_caller.continued_plan.empty()) {
    plan = record_plan(m_store, m_caller.continued_plan).plan;
    use = {.kind = Decision::Kind::use, .by = user_name(), .via = m_caller.host};
  } else if (!m_caller.prompt.empty()) {
    plan = plan_to_borrow(m_store, session, m_project, m_caller);
  }
  if (!plan || !plan->present) {
    return;
  }
  if (!plan->session.empty()) {
    carry_checkpoint(m_store, plan->session, session.id);
  }
  LockedPlan locked(m_store, plan->path, &m_project);
  give_plan(locked, m_project, session.id, use);
  locked.commit();
  session = require_session(m_store, session.id);
}

void take_first_written_plan(Database& store, Session& session, const std::string& path) {
  if (has_written_plan(store, session) || was_written(store, path)) {
    return;
  }
  session = change_session(store, session.id, [&](Session& latest) {
    if (sessions_with_plan(store, path).empty()) {
      latest.take_plan(path, PlanSource::agent, 0);
    }
  });
}

}  // namespace planguard
