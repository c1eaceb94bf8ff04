#include "watch/store/plans.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/store/events.hpp"
#include "watch/store/plan_column.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_in_repository =
    "root = ?2 OR root IN (SELECT root FROM projects WHERE repository = ?1 AND until = 0)";

template <typename... Values>
std::vector<Plan> select_plans(Database& store, std::string_view condition, const Values&... values) {
  std::vector<Plan> plans;
  for (Rows rows =
           store.query(fmt::format("SELECT * FROM plans WHERE {} ORDER BY path", condition), values...);
       rows.next();) {
    Plan& plan = plans.emplace_back(Plan{.id = rows.integer(0),
                                         .path = rows.text(1),
                                         .root = rows.text(2),
                                         .session = rows.text(3),
                                         .version = rows.integer(4),
                                         .present = rows.integer(5) != 0,
                                         .stamp = rows.text(6),
                                         .announced = rows.integer(7) != 0,
                                         .title = rows.text(8),
                                         .author = rows.text(9)});
    read_state_column(rows.text(10), plan);
  }
  return plans;
}

}  // namespace

bool Plan::is_rejected() const {
  return rejected_version > 0 && rejected_version == marked_version && mark == PlanStatus::draft &&
         essence == marked_essence;
}

std::string Plan::name() const {
  const std::string_view file = file_name_of(path);
  return std::string(file.substr(0, file.ends_with(".md") ? file.size() - 3 : file.size()));
}

std::optional<Plan> find_plan(Database& store, const std::string& path) {
  std::vector<Plan> found = select_plans(store, "path = ?", path);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

void save_plan(Database& store, Plan& plan) {
  if (plan.id == 0) {
    plan.id = store.number("SELECT max(id) FROM plans") + 1;
  }
  store.run(
      "INSERT INTO plans VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
      "(id, root, session, version, present, stamp, announced, title, author, state) = "
      "(?1, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
      plan.id, plan.path, plan.root, plan.session, plan.version, plan.present, plan.stamp, plan.announced,
      plan.title, plan.author, state_column(plan));
}

void save_plan_stamp(Database& store, const Plan& plan) {
  store.run("UPDATE plans SET stamp = ? WHERE path = ? AND version = ? AND present = ?", plan.stamp,
            plan.path, plan.version, plan.present);
}

void rename_stored_plan(Database& store, const std::string& from, const std::string& to) {
  store.run("UPDATE plans SET path = ? WHERE path = ?", to, from);
}

bool claim_announcement(Database& store, const Plan& plan) {
  return store.run("UPDATE plans SET announced = 1 WHERE path = ? AND NOT announced", plan.path) > 0;
}

std::vector<Plan> all_stored_plans(Database& store) {
  return select_plans(store, "1");
}

std::vector<Plan> plans_of_repository(Database& store, int64_t repository, const std::string& root) {
  return select_plans(store, k_in_repository, repository, root);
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
