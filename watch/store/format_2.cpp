#include "watch/store/baselines.hpp"
#include "watch/store/earlier_formats.hpp"

namespace planguard {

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
