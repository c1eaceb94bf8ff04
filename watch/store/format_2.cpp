#include <algorithm>

#include "policy/base/text.hpp"
#include "watch/store/baselines.hpp"
#include "watch/store/earlier_formats.hpp"
#include "watch/store/stored_fields.hpp"

namespace planguard {
namespace {

/// A list of patterns, or the text of the problem with it.
PlanScope scope_of_format_2(const Json& stored) {
  return stored.is_null() ? PlanScope() : PlanScope{stored.texts(), stored.text()};
}

std::optional<Decision> verdict_of_format_2(const Json& state) {
  if (const int64_t version = state["approved_version"].integer(); version > 0) {
    return Decision{.kind = Decision::Kind::approve,
                    .by = state["approved_by"].text(),
                    .via = state["approved_via"].text(),
                    .note = state["approval_note"].text(),
                    .version = version,
                    .essence = state["approved_essence"].text(),
                    .scope = scope_of_format_2(state["approved_scope"])};
  }
  if (const int64_t version = state["rejected_version"].integer(); version > 0) {
    return Decision{.note = state["rejection"].text(),
                    .version = version,
                    .essence = state["marked_version"] == version ? state["marked_essence"].text() : ""};
  }
  return std::nullopt;
}

/// The copies of a plan each held the verdict that they share.
Decision keep_once(Database& store, const Plan& plan, Decision verdict) {
  for (const Decision& kept : decisions_of(store, plan.id)) {
    if (std::tie(kept.kind, kept.version, kept.note) ==
        std::tie(verdict.kind, verdict.version, verdict.note)) {
      return kept;
    }
  }
  verdict.time =
      store.number("SELECT time FROM verdict_times WHERE path = ? AND version = ? AND status = ?", plan.path,
                   verdict.version, verdict.kind == Decision::Kind::approve ? "approved" : "draft");
  verdict.time = verdict.time == 0 ? plan.updated : verdict.time;
  save_decision(store, plan.id, verdict);
  return verdict;
}

/// Format 2 did not keep what a handoff had met, so the plan's marks and the event tell.
HandoffRequirement met_in_format_2(Database& store, const Session& session, const Plan& plan) {
  Rows event = store.query("SELECT status FROM handed WHERE session = ? AND path = ?", session.id, plan.path);
  const std::string status = event.next() ? event.text(0) : "";
  if (plan.approved_version > 0 || status == "approved") {
    return HandoffRequirement::approved;
  }
  return plan.mark == PlanStatus::ready || status == "ready" ? HandoffRequirement::ready
                                                             : HandoffRequirement::written;
}

/// `row` has the phase, whether it is released, the version that it built from, `resumed` and the scope.
void take_phase(Database& store, const Rows& row, Session& session) {
  const auto phase = static_cast<Format2Phase>(row.integer(0));
  session.planning = phase == Format2Phase::planning;
  session.has_planned = phase != Format2Phase::never_planned;
  session.superseded = phase == Format2Phase::superseded;
  const Plan plan = find_plan(store, session.plan_path).value_or(Plan());
  Handoff handoff{.at = VerdictMark::now(plan.facts()),
                  .essence = plan.approved_version > 0 ? plan.approved_essence : plan.essence,
                  .version = row.integer(2),
                  .resumed = row.integer(3) != 0};
  if (!row.is_null(4)) {
    handoff.scope = parse_json_column(row.text(4), "a session's write scope").texts();
  }
  const bool released = row.integer(1) != 0;
  if (phase == Format2Phase::handed_off || phase == Format2Phase::finished) {
    handoff.met = met_in_format_2(store, session, plan);
    handoff.course = phase == Format2Phase::finished ? Handoff::Course::plan_ended : handoff.course;
    session.handoff = handoff;
  } else if (handoff.scope) {
    // A fork, whose open gate was kept as a release.
    handoff.met = released ? std::optional(HandoffRequirement::approved) : std::nullopt;
    session.handoff = handoff;
  } else if (handoff.version > 0) {
    handoff.course = Handoff::Course::replanned;
    session.handoff = handoff;
  }
  if (released && !handoff.scope) {
    session.release = handoff.at;
  }
}

/// So that a later reject of its origin's plan holds a fork, unless its own copy was approved.
void take_original(Database& store, Session& fork) {
  Rows origin = store.query("SELECT plan_path FROM sessions_2 WHERE id = ?", fork.forked_from);
  const auto original = origin.next() ? find_plan(store, origin.text(0)) : std::nullopt;
  const Plan copy = original ? find_plan(store, fork.plan_path).value_or(Plan()) : Plan();
  if (!original || copy.approved_version > 0) {
    return;
  }
  const VerdictMark mark = VerdictMark::now(original->facts());
  fork.originals = {{mark, copy.essence}};
  if (fork.release && original->approved_version > 0 && !fork.handoff) {
    // Format 2 kept a fork's open gate as a release.
    fork.release.reset();
    fork.handoff = {.essence = original->approved_essence, .met = HandoffRequirement::approved};
  }
  if (fork.handoff && fork.handoff->met == HandoffRequirement::approved) {
    fork.handoff->at = mark;
  }
}

}  // namespace

void upgrade_plans_of_format_2(Database& store) {
  store.run_script(R"(
    ALTER TABLE plans RENAME TO plans_2;
    CREATE TABLE plans(id, path, root, version, present, stamp, state, UNIQUE(id, path), UNIQUE(path));
    CREATE TABLE decisions(plan, number, body, PRIMARY KEY(plan, number)) WITHOUT ROWID;
    CREATE TABLE verdict_times(path, version, status, time, PRIMARY KEY(path, version, status)) WITHOUT ROWID;
    INSERT OR REPLACE INTO verdict_times SELECT path, version, status, time FROM events
      WHERE type = 'plan.status' AND path NOTNULL AND version NOTNULL AND status NOTNULL ORDER BY seq DESC;
    INSERT INTO plans SELECT id, path, root, version, 0, '', NULL FROM plans_2
      WHERE state ISNULL OR NOT json_valid(state))");
  for (Rows row = store.query("SELECT * FROM plans_2 WHERE state NOTNULL AND json_valid(state)");
       row.next();) {
    const Json state = parse_json_column(row.text(10), "a plan's state");
    Plan plan{.id = row.integer(0),
              .path = row.text(1),
              .root = row.text(2),
              .version = row.integer(4),
              .present = row.integer(5) != 0,
              .stamp = row.text(6)};
    read_stored_form(state, plan);
    plan.session = row.text(3);
    plan.announced = row.integer(7) != 0;
    plan.title = row.text(8);
    plan.author = row.text(9);
    plan.write_scope = scope_of_format_2(state["write_scope"]);
    plan.mark = plan_status_named(state["mark"].text()).value_or(PlanStatus::draft);
    if (const auto verdict = verdict_of_format_2(state)) {
      plan.verdicts = {keep_once(store, plan, *verdict)};
    }
    save_plan(store, plan);
  }
  store.run_script("DROP TABLE plans_2; DROP TABLE verdict_times");
}

void upgrade_sessions_of_format_2(Database& store) {
  store.run_script(R"(
    DROP INDEX sessions_by_plan;
    ALTER TABLE sessions RENAME TO sessions_2;
    CREATE TABLE sessions(id PRIMARY KEY, root, parent, plan_path, plan_name, worktree, state) WITHOUT ROWID;
    CREATE INDEX sessions_by_plan ON sessions(plan_name);
    CREATE TABLE handed(session, path, status, PRIMARY KEY(session, path)) WITHOUT ROWID;
    INSERT OR REPLACE INTO handed SELECT session, path, status FROM events
      WHERE type = 'handoff' AND session NOTNULL AND path NOTNULL ORDER BY seq;
    ALTER TABLE hook_memory RENAME TO hook_memory_2;
    CREATE TABLE hook_memory(session PRIMARY KEY, process, named_plan, state) WITHOUT ROWID;
    INSERT INTO hook_memory SELECT session, process, named_plan, json_object('reminder', reminder,
      'briefing', briefing, 'notice', notice, 'start', start, 'transcript', transcript, 'agent', agent,
      'summary', summary, 'doomed_plan', doomed_plan, 'dialog', dialog, 'searched', searched, 'turn', turn,
      'forked', forked, 'waited', waited, 'cleared', cleared) FROM hook_memory_2)");
  for (Rows row = store.query(
           "SELECT phase, released, built_version, resumed, scope, id, host, root, parent, agent, plan_path, "
           "pinned, named_by_host, forked_from, gate, chat_version, seen_version, foreign_version, briefing, "
           "updated, worktree FROM sessions_2");
       row.next();) {
    Session session{.id = row.text(5),
                    .host = row.text(6),
                    .root = row.text(7),
                    .parent = row.text(8),
                    .agent = row.text(9),
                    .plan_path = row.text(10),
                    .plan_source = row.integer(12) != 0   ? PlanSource::host
                                   : row.integer(11) != 0 ? PlanSource::fixed
                                                          : PlanSource::policy,
                    .forked_from = row.text(13),
                    .chat = {row.integer(15)},
                    .edits = {row.integer(16), row.integer(17)},
                    .briefing = {row.integer(18), true},
                    .updated = row.integer(19),
                    .worktree = row.text(20)};
    take_phase(store, row, session);
    take_original(store, session);
    session.last_rules = {static_cast<HandoffGate>(row.integer(14)),
                          session.handoff.value_or(Handoff()).met.value_or(HandoffRequirement::approved)};
    save_session(store, session);
  }
  store.run_script("DROP TABLE sessions_2; DROP TABLE hook_memory_2; DROP TABLE handed");
}

void create_format_2(Database& store) {
  store.run_script(fmt::format(R"({}{}{}{}
CREATE TABLE revisions(plan, version, time, content, size, base, PRIMARY KEY(plan, version));
CREATE TABLE events(seq INTEGER PRIMARY KEY, time, type, path, root, session, version, status);
CREATE TABLE handoff_runs(seq INTEGER PRIMARY KEY, state, attempts, due, outcome);
PRAGMA user_version = 2;)",
                               k_format_2_sessions, k_format_2_projects, k_format_2_plans,
                               k_format_2_memory));
}

void upgrade_format_2(Database& store) {
  store.run_script("ALTER TABLE revisions ADD writer");
  upgrade_plans_of_format_2(store);
  upgrade_sessions_of_format_2(store);
  upgrade_baselines_of_format_2(store);
}

}  // namespace planguard
