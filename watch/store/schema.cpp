#include "watch/store/schema.hpp"

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/store/earlier_formats.hpp"

namespace planguard {
namespace {

// Every hook call parses all of this, at about 3,000 instructions a column. So whatever no query asks for
// lies in a JSON column. Times are epoch milliseconds, and empty text means "none".
//
// repositories  `place` holds .git, `identity` is its inode and birth time, and `hallmark` the time of its
//               `description`, by which it is known on another disk.
// projects      A row with `until` is a former root, which the log needs. Its `top` says where it went.
// plans         One row for each path. The copies of a plan in several worktrees share an `id`.
// traits        The essences and inodes by which a plan is known at a new path.
// revisions     `base` is null for plain bytes, 0 for a zstd frame, and otherwise the version that the frame
//               has as its prefix. That version never has a base itself.
// checkpoints   `number` 0 is the checkpoint, -1 the fingerprint of the last import, and the rest are
//               snapshots. `position` is how much of the verdict log its files cover.
// worklog       The `number` of a day's log is its date and time.
// events        A row with no `type` marks a repair.
constexpr const char* k_tables = R"(
CREATE TABLE sessions(id PRIMARY KEY, root, parent, plan_path, plan_name, worktree, state) WITHOUT ROWID;
CREATE INDEX sessions_by_plan ON sessions(plan_name);
CREATE TABLE hook_memory(session PRIMARY KEY, process, named_plan, state) WITHOUT ROWID;
CREATE TABLE briefings(id INTEGER PRIMARY KEY, time, text);
CREATE TABLE calls(call, call_id, process, session, cwd, time);
CREATE TABLE repositories(id INTEGER PRIMARY KEY, place, identity, hallmark);
CREATE TABLE projects(root, until, repository, top, identity, plans_directory, user_policy,
  PRIMARY KEY(root, until)) WITHOUT ROWID;
CREATE TABLE plans(id, path, root, version, present, stamp, state, UNIQUE(id, path), UNIQUE(path));
CREATE TABLE decisions(plan, number, body, PRIMARY KEY(plan, number)) WITHOUT ROWID;
CREATE TABLE traits(trait, plan, PRIMARY KEY(trait, plan)) WITHOUT ROWID;
CREATE TABLE comments(plan, id, open, body, PRIMARY KEY(plan, id)) WITHOUT ROWID;
CREATE TABLE work(plan, checkout, state, snapshot, PRIMARY KEY(plan, checkout)) WITHOUT ROWID;
CREATE TABLE checkpoints(session, number, kind, name, time, state, position, PRIMARY KEY(session, number)) WITHOUT ROWID;
CREATE TABLE worklog(repository, kind, number, open, entry, PRIMARY KEY(repository, kind, number)) WITHOUT ROWID;
CREATE TABLE worklog_files(repository, path, exported, fingerprint);
CREATE TABLE revisions(plan, version, time, content, size, base, writer, PRIMARY KEY(plan, version));
CREATE TABLE events(seq INTEGER PRIMARY KEY, time, type, path, root, session, version, status);
CREATE TABLE handoff_runs(seq INTEGER PRIMARY KEY, state, attempts, due, outcome);
)";

}  // namespace

int64_t checked_store_version(Database& store) {
  const int64_t version = store.number("PRAGMA user_version");
  if (version > k_store_version || version < 0) {
    throw Error(ErrorCode::storage, fmt::format("the store {} has format {} from a newer planguard, and this "
                                                "one reads up to {}. Upgrade planguard",
                                                store_path(), version, k_store_version));
  }
  return version;
}

void migrate(Database& store) {
  Transaction transaction(store);
  const int64_t version = checked_store_version(store);
  if (version == 0) {
    store.run_script(k_tables);
  }
  if (version == 1) {
    upgrade_format_1(store);
  }
  if (version == 1 || version == 2) {
    upgrade_format_2(store);
  }
  store.run_script(fmt::format("PRAGMA user_version = {}", k_store_version));
  transaction.commit();
}

}  // namespace planguard
