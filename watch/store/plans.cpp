#include "watch/store/plans.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/store/events.hpp"
#include "watch/store/stored_fields.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_in_repository =
    "root = ?2 OR root IN (SELECT root FROM projects WHERE repository = ?1 AND until = 0)";

Plan plan_in(Database& store, const Rows& row) {
  Plan plan{.id = row.integer(0),
            .path = row.text(1),
            .root = row.text(2),
            .version = row.integer(3),
            .present = row.integer(4) != 0,
            .stamp = row.text(5)};
  if (row.is_null(6)) {
    plan.retired = true;  // A repair could not read it.
    return plan;
  }
  const Json state = parse_json_column(row.text(6), "a plan's state");
  read_stored_form(state, plan);
  std::vector<int64_t> verdicts;
  read_stored_form(state["verdicts"], verdicts);
  plan.verdicts = decisions_numbered(store, plan.id, verdicts);
  plan.sum_up();
  return plan;
}

std::string state_column(const Plan& plan) {
  Json state = stored_form(plan);
  for (const Decision& verdict : plan.verdicts) {
    state["verdicts"].push_back(verdict.number);
  }
  return json_text(state);
}

template <typename... Values>
std::vector<Plan> plans_where(Database& store, std::string_view clauses, const Values&... values) {
  std::vector<Plan> plans;
  for (Rows rows = store.query(fmt::format("SELECT * FROM plans WHERE {}", clauses), values...);
       rows.next();) {
    plans.push_back(plan_in(store, rows));
  }
  return plans;
}

template <typename... Values>
std::vector<Plan> select_plans(Database& store, std::string_view condition, const Values&... values) {
  return plans_where(store, fmt::format("{} ORDER BY path", condition), values...);
}

}  // namespace

void Plan::sum_up() {
  PlanStanding standing;
  std::string note;
  for (const Decision& verdict : verdicts) {
    if (verdict.kind == Decision::Kind::approve) {
      note = verdict.note.empty() ? note : verdict.note;
      standing = {.approved_version = verdict.version,
                  .approved_essence = verdict.essence,
                  .approved_by = verdict.by,
                  .approved_via = verdict.via,
                  .approval_note = note,
                  .approved_scope = verdict.scope};
    } else {
      standing = {.rejected_version = verdict.version,
                  .rejection = verdict.note.empty() ? standing.rejection : verdict.note};
    }
  }
  const bool mark_holds =
      essence == marked_essence && (mark != PlanStatus::approved || standing.approved_version > 0);
  standing.status = ticked_off || is_archived(path) ? PlanStatus::done
                    : mark_holds                    ? mark
                                                    : PlanStatus::draft;
  static_cast<PlanStanding&>(*this) = std::move(standing);
}

PlanFacts Plan::facts() const {
  PlanFacts facts{id, version, present, blank, status, is_rejected(), essence, write_scope.patterns};
  facts.partial = partial;
  for (const Decision& verdict : verdicts) {
    if (verdict.kind == Decision::Kind::approve) {
      facts.last_approval = verdict.number;
      facts.approved_scope = verdict.scope.patterns;
      facts.withdrawn_at = 0;
    } else {
      facts.last_rejection = verdict.number;
      // A number is this machine's time of arrival.
      const int64_t time = verdict.source == Decision::Source::here ? verdict.time : verdict.number;
      facts.withdrawn_at = facts.withdrawn_at == 0 ? time : facts.withdrawn_at;
    }
  }
  facts.team = team;
  return facts;
}

bool Plan::is_rejected() const {
  return rejected_version > 0 && rejected_version == marked_version && mark == PlanStatus::draft &&
         essence == marked_essence;
}

std::string Plan::name() const {
  const std::string_view file = file_name_of(path);
  return std::string(file.substr(0, file.ends_with(".md") ? file.size() - 3 : file.size()));
}

std::optional<Plan> find_plan(Database& store, const std::string& path) {
  std::vector<Plan> found = plans_where(store, "path = ?", path);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

void save_plan(Database& store, Plan& plan) {
  if (plan.id == 0) {
    plan.id = store.number("SELECT max(id) FROM plans") + 1;
  }
  store.run(
      "INSERT INTO plans VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
      "(id, root, version, present, stamp, state) = (?1, ?3, ?4, ?5, ?6, ?7)",
      plan.id, plan.path, plan.root, plan.version, plan.present, plan.stamp, state_column(plan));
}

void save_plan_stamp(Database& store, const Plan& plan) {
  store.run("UPDATE plans SET stamp = ? WHERE path = ? AND version = ? AND present = ?", plan.stamp,
            plan.path, plan.version, plan.present);
}

void rename_stored_plan(Database& store, const std::string& from, const std::string& to) {
  store.run("UPDATE plans SET path = ? WHERE path = ?", to, from);
}

std::vector<Plan> all_stored_plans(Database& store) {
  return select_plans(store, "1");
}

std::vector<Plan> plans_of_repository(Database& store, int64_t repository, const std::string& root) {
  return select_plans(store, k_in_repository, repository, root);
}

std::vector<Plan> plans_changed_since(Database& store, int64_t time, size_t most) {
  return plans_where(store, "present AND state ->> 'updated' >= ? ORDER BY state ->> 'updated' DESC LIMIT ?",
                     time, static_cast<int64_t>(most));
}

std::vector<Plan> latest_plans_of(Database& store, const std::string& root, size_t most) {
  return plans_where(store, "root = ? AND present ORDER BY state ->> 'updated' DESC LIMIT ?", root,
                     static_cast<int64_t>(most));
}

std::vector<std::string> plan_paths_of(Database& store, int64_t repository, const std::string& root) {
  std::vector<std::string> paths;
  for (Rows rows = store.query(fmt::format("SELECT path FROM plans WHERE present AND ({})", k_in_repository),
                               repository, root);
       rows.next();) {
    paths.push_back(rows.text(0));
  }
  return paths;
}

std::vector<Plan> plans_below(Database& store, const std::string& folder) {
  // "0" is the character after "/".
  const std::string stem = folder == "/" ? "" : folder;
  return select_plans(store, "path > ? AND path < ?", stem + '/', stem + '0');
}

std::vector<Plan> copies_of_plan(Database& store, int64_t id) {
  return select_plans(store, "id = ?", id);
}

void visit_present_plans(Database& store,
                         const std::function<void(std::string&& path, const std::string& stamp)>& visit) {
  for (Rows rows = store.query("SELECT path, stamp FROM plans WHERE present"); rows.next();) {
    visit(rows.text(0), rows.text(1));
  }
}

void visit_session_plans(Database& store, const std::function<void(std::string&& path)>& visit) {
  for (Rows rows = store.query("SELECT plan_path FROM sessions WHERE plan_path != ''"); rows.next();) {
    visit(rows.text(0));
  }
}

std::vector<std::string> session_plans_of_repository(Database& store, int64_t repository,
                                                     const std::string& root) {
  std::vector<std::string> paths;
  for (Rows rows = store.query(
           fmt::format("SELECT plan_path FROM sessions WHERE plan_path != '' AND ({})", k_in_repository),
           repository, root);
       rows.next();) {
    paths.push_back(rows.text(0));
  }
  return paths;
}

int64_t append_plan_event(Database& store, std::string_view type, const Plan& plan) {
  return append_event(store, {.type = std::string(type),
                              .path = plan.path,
                              .root = plan.root,
                              .session = plan.session,
                              .version = plan.version,
                              .status = plan.present ? std::string(name_of(plan.status)) : ""});
}

}  // namespace planguard
