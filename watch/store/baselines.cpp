#include "watch/store/baselines.hpp"

namespace planguard {
namespace {

std::optional<Baseline> next_baseline(Rows& rows) {
  if (!rows.next()) {
    return std::nullopt;
  }
  return Baseline{rows.text(0), rows.integer(1), rows.integer(2), rows.integer(3), rows.text(4)};
}

}  // namespace

void save_baseline(Database& store, const Baseline& baseline) {
  store.run("INSERT OR REPLACE INTO baselines VALUES (?, ?, ?, ?, ?)", baseline.session, baseline.plan,
            baseline.version, baseline.time, Bytes{baseline.snapshot});
}

void complete_baseline(Database& store, const Baseline& baseline, const std::string& snapshot) {
  Transaction transaction(store);
  store.run("UPDATE baselines SET state = ? WHERE session = ? AND time = ? AND ifnull(length(state), 0) = 0",
            Bytes{snapshot}, baseline.session, baseline.time);
  transaction.commit();
}

std::optional<Baseline> find_baseline(Database& store, const std::string& session) {
  Rows rows = store.query("SELECT * FROM baselines WHERE session = ?", session);
  return next_baseline(rows);
}

std::optional<Baseline> latest_baseline_of_plan(Database& store, int64_t plan) {
  Rows rows =
      store.query("SELECT * FROM baselines WHERE plan = ? ORDER BY version DESC, time DESC LIMIT 1", plan);
  return next_baseline(rows);
}

std::vector<Baseline> baselines_awaiting_snapshot(Database& store, int64_t since_ms) {
  Rows rows =
      store.query("SELECT * FROM baselines WHERE time >= ? AND ifnull(length(state), 0) = 0", since_ms);
  std::vector<Baseline> baselines;
  while (auto baseline = next_baseline(rows)) {
    baselines.push_back(std::move(*baseline));
  }
  return baselines;
}

}  // namespace planguard
