#include "watch/store/baselines.hpp"

namespace planguard {

void save_baseline(Database& store, const std::string& session, const Baseline& baseline) {
  store.run("INSERT OR REPLACE INTO baselines VALUES (?, ?, ?, ?, ?)", session, baseline.plan,
            baseline.version, baseline.time, Bytes{baseline.state});
}

std::optional<Baseline> find_baseline(Database& store, const std::string& session) {
  Rows row = store.query("SELECT plan, version, time, state FROM baselines WHERE session = ?", session);
  if (!row.next()) {
    return std::nullopt;
  }
  return Baseline{row.integer(0), row.integer(1), row.integer(2), row.text(3)};
}

}  // namespace planguard
