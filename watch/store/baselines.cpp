#include "watch/store/baselines.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/store/json_column.hpp"

namespace planguard {
namespace {

std::string work_column(const WorkRecord& record) {
  Json checks = Json::array();
  for (const CheckRun& run : record.checks) {
    checks.push_back({{"command", run.command},
                      {"fingerprint", run.fingerprint},
                      {"status", run.status},
                      {"stopped", run.stopped},
                      {"output", run.output},
                      {"time", run.time},
                      {"duration", run.duration_ms}});
  }
  return json_text({{"time", record.time},
                    {"session", record.session},
                    {"version", record.version},
                    {"handed_off", record.handed_off},
                    {"checks", checks},
                    {"reverts", record.reverts},
                    {"reverted", record.reverted},
                    {"told", record.told},
                    {"news", record.news},
                    {"saw_end", record.saw_end},
                    {"put_back", record.put_back},
                    {"revert_news", record.revert_news},
                    {"revert_was_heard", record.revert_was_heard}});
}

/// Of the columns plan, checkout and state.
std::vector<WorkRecord> work_records_in(Rows rows) {
  std::vector<WorkRecord> records;
  while (rows.next()) {
    const Json state = parse_json_column(rows.text(2), "the record of a plan's work");
    WorkRecord& record =
        records.emplace_back(WorkRecord{.plan = rows.integer(0),
                                        .checkout = rows.text(1),
                                        .time = state["time"].integer(),
                                        .session = state["session"].text(),
                                        .version = state["version"].integer(),
                                        .handed_off = state["handed_off"].integer(),
                                        .reverts = state["reverts"].texts(),
                                        .reverted = state["reverted"].integer(),
                                        .told = state["told"].texts(),
                                        .news = state["news"].text(),
                                        .saw_end = state["saw_end"] == Json(true),
                                        .put_back = state["put_back"].texts(),
                                        .revert_news = state["revert_news"].text(),
                                        .revert_was_heard = state["revert_was_heard"] == Json(true)});
    for (const Json& run : state["checks"]) {
      record.checks.push_back({run["command"].text(), run["fingerprint"].text(),
                               static_cast<int>(run["status"].integer()), run["stopped"].text(),
                               run["output"].text(), run["time"].integer(), run["duration"].integer()});
    }
  }
  return records;
}

void note_handoff(Database& store, const HandoffMoment& handoff, const std::string& checkout) {
  change_work_record(store, handoff.plan, checkout, [&](WorkRecord& record) {
    // Where drift has been seen already, a new baseline would make it the past.
    if (record.time == 0 && record.told.empty() && record.reverts.empty()) {
      record.time = handoff.time;
    }
    record.session = handoff.session;
    record.version = handoff.version;
    record.handed_off = handoff.time;
  });
}

}  // namespace

std::string checkout_name(const Worktree& worktree) {
  return worktree.is_linked() ? std::string(file_name_of(worktree.git_dir)) : "";
}

void save_baseline(Database& store, const HandoffMoment& handoff) {
  std::optional<Worktree> worktree;
  if (Rows session = store.query("SELECT root FROM sessions WHERE id = ?", handoff.session); session.next()) {
    worktree = worktree_of(session.text(0));
  }
  note_handoff(store, handoff, worktree ? checkout_name(*worktree) : "");
}

void complete_baseline(Database& store, const WorkRecord& record, const std::string& snapshot) {
  Transaction transaction(store);
  store.run("UPDATE work SET snapshot = ? WHERE plan = ? AND checkout = ? AND snapshot ISNULL",
            Bytes{snapshot}, record.plan, record.checkout);
  transaction.commit();
}

std::string stored_snapshot(Database& store, const WorkRecord& record) {
  Rows row =
      store.query("SELECT snapshot FROM work WHERE plan = ? AND checkout = ?", record.plan, record.checkout);
  return row.next() ? row.text(0) : "";
}

std::vector<WorkRecord> baselines_awaiting_snapshot(Database& store, int64_t since_ms) {
  return work_records_in(store.query(
      "SELECT plan, checkout, state FROM work WHERE snapshot ISNULL AND json_extract(state, '$.time') >= ?",
      since_ms));
}

std::vector<WorkRecord> work_records(Database& store, int64_t plan) {
  auto records = work_records_in(store.query("SELECT plan, checkout, state FROM work WHERE plan = ?", plan));
  std::ranges::sort(records, {},
                    [](const WorkRecord& record) { return std::pair(record.time == 0, record.time); });
  return records;
}

std::vector<WorkRecord> all_work_records(Database& store) {
  return work_records_in(store.query("SELECT plan, checkout, state FROM work"));
}

void change_work_record(Database& store, int64_t plan, const std::string& checkout,
                        const std::function<void(WorkRecord&)>& change) {
  Transaction transaction(store);
  const auto found = work_records_in(
      store.query("SELECT plan, checkout, state FROM work WHERE plan = ? AND checkout = ?", plan, checkout));
  WorkRecord record = found.empty() ? WorkRecord{plan, checkout} : found.front();
  change(record);
  store.run("INSERT INTO work VALUES (?1, ?2, ?3, NULL) ON CONFLICT(plan, checkout) DO UPDATE SET state = ?3",
            plan, checkout, work_column(record));
  transaction.commit();
}

void upgrade_baselines_of_format_2(Database& store) {
  store.run_script(
      "CREATE TABLE work(plan, checkout, state, snapshot, PRIMARY KEY(plan, checkout)) WITHOUT ROWID");
  // One with a snapshot tells more than an earlier one without.
  for (Rows rows = store.query("SELECT session, plan, version, time, state FROM baselines ORDER BY "
                               "ifnull(length(state), 0) = 0, time");
       rows.next();) {
    const HandoffMoment handoff{rows.text(0), rows.integer(1), rows.integer(2), rows.integer(3)};
    const std::string snapshot = rows.text(4);
    const std::vector<std::string_view> fields = split(snapshot, '\0');
    const std::string checkout(fields.size() > 1 ? fields[1] : "");
    const std::vector<WorkRecord> known = work_records(store, handoff.plan);
    const auto same = std::ranges::find(known, checkout, &WorkRecord::checkout);
    if (same == known.end() || same->handed_off <= handoff.time) {
      note_handoff(store, handoff, checkout);
    }
    if (!snapshot.empty()) {
      complete_baseline(store, {handoff.plan, checkout}, snapshot);
    }
  }
  store.run_script("DROP TABLE baselines");
}

}  // namespace planguard
