#include "watch/store/handoff_runs.hpp"

#include <chrono>

#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_select_runs =
    "SELECT seq, state, attempts, due, outcome, path FROM handoff_runs CROSS JOIN events USING (seq) WHERE ";

std::vector<HandoffRun> runs_in(Rows rows) {
  std::vector<HandoffRun> runs;
  while (rows.next()) {
    runs.push_back(
        {rows.integer(0), rows.text(1), rows.integer(2), rows.integer(3), rows.text(4), rows.text(5)});
  }
  return runs;
}

}  // namespace

void queue_run(Database& store, int64_t seq) {
  store.run("INSERT INTO handoff_runs(seq, state, attempts, due) VALUES (?, ?, 0, ?)", seq, k_run_pending,
            now_ms());
}

std::vector<HandoffRun> pending_runs(Database& store) {
  return runs_in(store.query(fmt::format("{}state = ? ORDER BY seq", k_select_runs), k_run_pending));
}

std::vector<HandoffRun> runs_needing_attention(Database& store) {
  constexpr std::chrono::milliseconds k_week = std::chrono::weeks(1);
  constexpr int k_most = 20;
  return runs_in(store.query(
      fmt::format("{}state = ? OR (state != ? AND due >= ?) ORDER BY seq DESC LIMIT ?", k_select_runs),
      k_run_pending, k_run_done, now_ms() - k_week.count(), k_most));
}

bool is_unchanged(Database& store, const HandoffRun& run) {
  return store.number("SELECT 1 FROM handoff_runs WHERE seq = ? AND state = ? AND attempts = ?", run.seq,
                      run.state, run.attempts) != 0;
}

void save_run(Database& store, const HandoffRun& run) {
  store.run("UPDATE handoff_runs SET state = ?, attempts = ?, due = ?, outcome = ? WHERE seq = ?", run.state,
            run.attempts, run.due, run.outcome, run.seq);
}

}  // namespace planguard
