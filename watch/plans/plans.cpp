#include "watch/plans/plans.hpp"

#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/store/events.hpp"

namespace planguard {
namespace {

PlanStatus status_in(const Rows& row, int column) {
  return plan_status_named(row.text(column)).value_or(PlanStatus::draft);
}

std::vector<Plan> plans_in(Rows rows) {
  std::vector<Plan> plans;
  while (rows.next()) {
    plans.push_back({.id = rows.integer(0),
                     .path = rows.text(1),
                     .root = rows.text(2),
                     .session = rows.text(3),
                     .version = rows.integer(4),
                     .present = rows.integer(5) != 0,
                     .stamp = rows.text(6),
                     .status = status_in(rows, 7),
                     .mark = status_in(rows, 8),
                     .marked_version = rows.integer(9),
                     .approved_version = rows.integer(10),
                     .announced = rows.integer(11) != 0,
                     .blank = rows.integer(12) != 0,
                     .progress = {static_cast<int>(rows.integer(13)), static_cast<int>(rows.integer(14))},
                     .heading = rows.text(15),
                     .title = rows.text(16),
                     .author = rows.text(17),
                     .updated = rows.integer(18)});
  }
  return plans;
}

}  // namespace

std::string Plan::name() const {
  const std::string_view file = file_name_of(path);
  return std::string(file.substr(0, file.ends_with(".md") ? file.size() - 3 : file.size()));
}

std::optional<Plan> find_plan(Database& store, const std::string& path) {
  std::vector<Plan> found = plans_in(store.query("SELECT * FROM plans WHERE path = ?", path));
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

void save_plan(Database& store, Plan& plan) {
  store.run(
      "INSERT OR REPLACE INTO plans VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
      "?)",
      plan.id, plan.path, plan.root, plan.session, plan.version, plan.present, plan.stamp,
      name_of(plan.status), name_of(plan.mark), plan.marked_version, plan.approved_version, plan.announced,
      plan.blank, plan.progress.done, plan.progress.total, plan.heading, plan.title, plan.author,
      plan.updated);
  plan.id = store.last_inserted_id();
}

std::vector<Plan> stored_plans(Database& store, const std::string& root) {
  return plans_in(store.query("SELECT * FROM plans WHERE ?1 IN ('', root) ORDER BY path", root));
}

std::vector<Plan> plans_below(Database& store, const std::string& folder) {
  // "0" is the character after "/".
  const std::string stem = folder == "/" ? "" : folder;
  return plans_in(
      store.query("SELECT * FROM plans WHERE path > ? AND path < ? ORDER BY path", stem + '/', stem + '0'));
}

int64_t append_plan_event(Database& store, std::string_view type, const Plan& plan) {
  return append_event(store, {.type = std::string(type),
                              .path = plan.path,
                              .root = plan.root,
                              .session = plan.session,
                              .version = plan.version,
                              .status = plan.present ? std::string(name_of(plan.status)) : ""});
}

void add_revision(Database& store, const Plan& plan, std::string_view content) {
  store.run("INSERT INTO revisions VALUES (?, ?, ?, ?)", plan.id, plan.version, plan.updated, Bytes{content});
}

std::optional<std::string> find_revision(Database& store, const Plan& plan, int64_t version) {
  Rows rows = store.query("SELECT content FROM revisions WHERE plan = ? AND version = ?", plan.id, version);
  return rows.next() ? std::optional(rows.text(0)) : std::nullopt;
}

std::string revision_text(Database& store, const Plan& plan, int64_t version) {
  auto text = find_revision(store, plan, version);
  if (!text) {
    throw Error(
        ErrorCode::not_found,
        fmt::format(
            "the plan {} has no recorded version {}. Its latest is {}; `planguard plans history` lists them",
            plan.name(), version, plan.version));
  }
  return std::move(*text);
}

std::vector<Revision> revisions_of(Database& store, const Plan& plan) {
  std::vector<Revision> revisions;
  for (Rows rows = store.query(
           "SELECT version, time, length(content) FROM revisions WHERE plan = ? ORDER BY version", plan.id);
       rows.next();) {
    revisions.push_back({rows.integer(0), rows.integer(1), rows.integer(2)});
  }
  return revisions;
}

}  // namespace planguard
