#include "watch/memory/checkpoint_store.hpp"

#include <algorithm>
#include <set>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/memory/touched_files.hpp"
#include "watch/os/clock.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {
namespace {

/// The checkpoint itself is row 0 of its session, and snapshots count from 1.
constexpr int64_t k_current = 0;
constexpr std::string_view k_imported_note = "imported-checkpoint";

std::string encoded(const Checkpoint& checkpoint) {
  return json_text(fields_json(checkpoint));
}

Checkpoint decoded(std::string state, int64_t time) {
  Checkpoint checkpoint{.updated = time};
  set_fields(checkpoint, parse_json(std::move(state), "a stored checkpoint"));
  return checkpoint;
}

void check_size(const Checkpoint& checkpoint) {
  if (encoded(checkpoint).size() > k_max_checkpoint_size) {
    throw Error(ErrorCode::limit, fmt::format("the checkpoint is larger than the limit of {}, so nothing was "
                                              "saved. Put long text in a file and name the file",
                                              size_in_words(k_max_checkpoint_size)));
  }
}

std::optional<Checkpoint> stored_checkpoint(Database& store, const std::string& session) {
  Rows rows =
      store.query("SELECT state, time FROM checkpoints WHERE session = ? AND number = ?", session, k_current);
  return rows.next() ? std::optional(decoded(rows.text(0), rows.integer(1))) : std::nullopt;
}

void put_current(Database& store, const std::string& session, const Checkpoint& checkpoint) {
  store.run("REPLACE INTO checkpoints VALUES(?, ?, 'current', '', ?, ?)", session, k_current,
            checkpoint.updated, encoded(checkpoint));
}

int64_t next_number(Database& store, const std::string& session) {
  return store.number("SELECT max(number) FROM checkpoints WHERE session = ?", session) + 1;
}

void add_snapshot(Database& store, const std::string& session, SnapshotKind kind, const std::string& name,
                  const Checkpoint& checkpoint) {
  store.run("INSERT INTO checkpoints VALUES(?, ?, ?, ?, ?, ?)", session, next_number(store, session),
            name_of(kind), name, checkpoint.updated, encoded(checkpoint));
}

/// Keeps the checkpoint that `action` is about to replace. Returns the snapshot's name.
std::string keep_for_undo(Database& store, const std::string& session, std::string_view action) {
  std::optional<Checkpoint> checkpoint = current_checkpoint(store, session);
  if (!checkpoint) {
    return "";
  }
  std::string name = fmt::format("pre-{}-{}", action, next_number(store, session));
  checkpoint->updated = now_ms();
  add_snapshot(store, session, SnapshotKind::undo, name, *checkpoint);
  return name;
}

/// Reading the verdict log is the slow part of a save, so it comes before the write lock is taken.
struct RecentWrites {
  int64_t until = now_ms();
  std::vector<std::string> files;

  RecentWrites(Database& store, const std::string& session, bool from_the_start) {
    const int64_t saved =
        store.number("SELECT time FROM checkpoints WHERE session = ? AND number = ?", session, k_current);
    files = files_touched_since(store, session, from_the_start ? 0 : saved);
  }

  void add_to(Checkpoint& checkpoint) const {
    std::set<std::string> listed(checkpoint.files_touched.begin(), checkpoint.files_touched.end());
    std::copy_if(files.begin(), files.end(), std::back_inserter(checkpoint.files_touched),
                 [&](const std::string& file) { return !listed.contains(file); });
  }
};

SnapshotKind kind_named(std::string_view name) {
  for (const SnapshotKind kind : {SnapshotKind::automatic, SnapshotKind::undo, SnapshotKind::imported}) {
    if (name == name_of(kind)) {
      return kind;
    }
  }
  return SnapshotKind::named;
}

}  // namespace

std::optional<Checkpoint> current_checkpoint(Database& store, const std::string& session) {
  std::optional<Checkpoint> checkpoint = stored_checkpoint(store, session);
  if (checkpoint) {
    RecentWrites(store, session, false).add_to(*checkpoint);
  }
  return checkpoint;
}

Checkpoint save_checkpoint(Database& store, const std::string& session, const Json& fields,
                           const std::string& snapshot_name) {
  const RecentWrites writes(store, session, member(fields, "files_touched").is_array());
  Transaction transaction(store);
  Checkpoint checkpoint = stored_checkpoint(store, session).value_or(Checkpoint{});
  set_fields(checkpoint, fields);
  check_size(checkpoint);
  writes.add_to(checkpoint);
  checkpoint.updated = writes.until;
  put_current(store, session, checkpoint);
  if (!snapshot_name.empty()) {
    add_snapshot(store, session, SnapshotKind::named, snapshot_name, checkpoint);
  }
  transaction.commit();
  return checkpoint;
}

void take_automatic_snapshot(Database& store, const std::string& session) {
  const RecentWrites writes(store, session, false);
  if (writes.files.empty() && !stored_checkpoint(store, session)) {
    return;
  }
  Transaction transaction(store);
  Checkpoint checkpoint = stored_checkpoint(store, session).value_or(Checkpoint{});
  writes.add_to(checkpoint);
  checkpoint.updated = writes.until;
  put_current(store, session, checkpoint);

  // A run of compactions with no progress between them must not push out the states that differ.
  const std::string_view automatic = name_of(SnapshotKind::automatic);
  if (store.number(
          "SELECT state = ? FROM checkpoints WHERE session = ? AND kind = ? ORDER BY number DESC LIMIT 1",
          encoded(checkpoint), session, automatic) == 0) {
    add_snapshot(store, session, SnapshotKind::automatic, fmt::format("auto-{}", next_number(store, session)),
                 checkpoint);
    store.run(
        "DELETE FROM checkpoints WHERE session = ?1 AND number IN (SELECT number FROM checkpoints"
        " WHERE session = ?1 AND kind = ?2 ORDER BY number DESC LIMIT -1 OFFSET ?3)",
        session, automatic, int64_t{k_automatic_snapshots});
  }
  transaction.commit();
}

std::vector<Snapshot> snapshots_of(Database& store, const std::string& session) {
  std::vector<Snapshot> snapshots;
  Rows rows = store.query(
      "SELECT number, kind, name, state, time FROM checkpoints WHERE session = ? AND number > ?"
      " ORDER BY number DESC",
      session, k_current);
  while (rows.next()) {
    snapshots.push_back(
        {rows.integer(0), kind_named(rows.text(1)), rows.text(2), decoded(rows.text(3), rows.integer(4))});
  }
  return snapshots;
}

Snapshot require_snapshot(Database& store, const std::string& session, const std::string& name) {
  const std::vector<Snapshot> snapshots = snapshots_of(store, session);
  auto found = std::ranges::find(snapshots, name, &Snapshot::name);
  if (found == snapshots.end()) {
    found = std::ranges::find(snapshots, parse_integer(name).value_or(k_current), &Snapshot::number);
  }
  if (found != snapshots.end()) {
    return *found;
  }
  std::vector<std::string> names;
  names.reserve(snapshots.size());
  for (const Snapshot& snapshot : snapshots) {
    names.push_back(snapshot.name);
  }
  throw Error(ErrorCode::not_found, fmt::format("session {} has no snapshot \"{}\". {}", session, name,
                                                names.empty() ? "It has none yet: name one when you save"
                                                              : "It has: " + join(names, ", ")));
}

std::string restore_snapshot(Database& store, const std::string& session, const std::string& name) {
  Transaction transaction(store);
  Checkpoint checkpoint = require_snapshot(store, session, name).checkpoint;
  std::string undo = keep_for_undo(store, session, "restore");
  checkpoint.updated = now_ms();
  put_current(store, session, checkpoint);
  transaction.commit();
  return undo;
}

std::string clear_checkpoint(Database& store, const std::string& session) {
  Transaction transaction(store);
  std::string undo = keep_for_undo(store, session, "clear");
  store.run("DELETE FROM checkpoints WHERE session = ? AND number = ?", session, k_current);
  transaction.commit();
  return undo;
}

int purge_checkpoints(Database& store, const std::string& session) {
  return store.run("DELETE FROM checkpoints WHERE session = ?", session);
}

CheckpointsAdded add_imported(Database& store, const std::string& session,
                              const std::optional<Checkpoint>& checkpoint,
                              const std::vector<Snapshot>& snapshots) {
  Transaction transaction(store);
  CheckpointsAdded added;
  const auto identity = [](const Snapshot& snapshot) {
    return fingerprint(
        fmt::format("{}{}{}", snapshot.checkpoint.updated, encoded(snapshot.checkpoint), snapshot.name));
  };
  std::set<std::string> known;
  for (const Snapshot& snapshot : snapshots_of(store, session)) {
    known.insert(identity(snapshot));
  }
  for (const Snapshot& snapshot : snapshots) {
    if (known.insert(identity(snapshot)).second) {
      add_snapshot(store, session, SnapshotKind::imported, snapshot.name, snapshot.checkpoint);
      ++added.snapshots;
    }
  }
  if (checkpoint) {
    check_size(*checkpoint);
    // The same source again must not undo the progress that the session has made since.
    const bool source_changed =
        set_session_note(store, session, k_imported_note, fingerprint(encoded(*checkpoint)));
    if (source_changed || !stored_checkpoint(store, session)) {
      added.checkpoint = true;
      added.undo = keep_for_undo(store, session, "import");
      put_current(store, session, *checkpoint);
    }
  }
  transaction.commit();
  return added;
}

}  // namespace planguard
