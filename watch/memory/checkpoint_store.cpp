#include "watch/memory/checkpoint_store.hpp"

#include <algorithm>
#include <set>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/memory/checkpoint_change.hpp"
#include "watch/store/repositories.hpp"

namespace planguard {
namespace {

void check_size(const Checkpoint& checkpoint) {
  if (encoded(checkpoint).size() > k_max_checkpoint_size) {
    throw Error(ErrorCode::limit, fmt::format("the checkpoint is larger than the limit of {}, so nothing was "
                                              "saved. Put long text in a file and name the file",
                                              size_in_words(k_max_checkpoint_size)));
  }
}

SnapshotKind kind_named(std::string_view name) {
  for (const SnapshotKind kind : {SnapshotKind::automatic, SnapshotKind::undo, SnapshotKind::imported}) {
    if (name == name_of(kind)) {
      return kind;
    }
  }
  return SnapshotKind::named;
}

/// What a compaction makes for a session that has saved nothing.
bool lists_only_files(const Checkpoint& checkpoint) {
  return checkpoint == Checkpoint{.files_touched = checkpoint.files_touched, .updated = checkpoint.updated};
}

}  // namespace

std::optional<Checkpoint> current_checkpoint(Database& store, const std::string& session) {
  // Most sessions have none, and need not read the verdict log.
  return CheckpointRows(store, session).current() ? CheckpointChange(store, session).current : std::nullopt;
}

Checkpoint save_checkpoint(Database& store, const std::string& session, const CheckpointFields& fields,
                           const std::string& snapshot_name) {
  return change_checkpoint(store, session, [&](CheckpointChange& change) {
    Checkpoint checkpoint = change.current.value_or(Checkpoint{});
    set_fields(checkpoint, fields);
    check_size(checkpoint);
    if (change.current && fields.contains("files_touched")) {
      change.touched = files_touched_since(store, session, "");
    }
    checkpoint = as_of_now(with_files(std::move(checkpoint), change.touched));
    change.put_current(checkpoint);
    if (!snapshot_name.empty()) {
      change.add_snapshot(SnapshotKind::named, snapshot_name, checkpoint);
    }
    return checkpoint;
  });
}

void take_automatic_snapshot(Database& store, const std::string& session) {
  change_checkpoint(store, session, [&](CheckpointChange& change) {
    if (!change.current && change.touched.files.empty()) {
      return false;
    }
    const Checkpoint checkpoint =
        as_of_now(change.current.value_or(Checkpoint{.files_touched = change.touched.files}));
    change.put_current(checkpoint);
    const std::vector<CheckpointRow> earlier = change.rows.snapshots(name_of(SnapshotKind::automatic));
    // A run of compactions with no progress between them must not push out the states that differ.
    if (earlier.empty() || earlier.front().state != encoded(checkpoint)) {
      change.add_snapshot(SnapshotKind::automatic, "auto", checkpoint);
      for (size_t i = k_automatic_snapshots - 1; i < earlier.size(); ++i) {
        change.rows.remove(earlier[i].number);
      }
    }
    return true;
  });
}

std::vector<Snapshot> snapshots_of(Database& store, const std::string& session) {
  std::vector<Snapshot> snapshots;
  for (const CheckpointRow& row : CheckpointRows(store, session).snapshots()) {
    snapshots.push_back({row.number, kind_named(row.kind), row.name, decoded(row)});
  }
  return snapshots;
}

Snapshot require_snapshot(Database& store, const std::string& session, const std::string& name) {
  const std::vector<Snapshot> snapshots = snapshots_of(store, session);
  auto found = std::ranges::find(snapshots, name, &Snapshot::name);
  if (found == snapshots.end()) {
    found =
        std::ranges::find(snapshots, parse_integer(name).value_or(k_current_checkpoint), &Snapshot::number);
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
  return change_checkpoint(store, session, [&](CheckpointChange& change) {
    change.put_current(as_of_now(require_snapshot(store, session, name).checkpoint));
    return change.keep_for_undo("restore");
  });
}

std::string clear_checkpoint(Database& store, const std::string& session) {
  return change_checkpoint(store, session, [&](CheckpointChange& change) {
    change.rows.remove(k_current_checkpoint);
    return change.keep_for_undo("clear");
  });
}

std::string copy_checkpoint(Database& store, const std::string& from, const std::string& session) {
  const std::optional<Checkpoint> source = current_checkpoint(store, from);
  if (!source) {
    throw Error(
        ErrorCode::not_found,
        fmt::format("session {} has no checkpoint. `planguard checkpoint list` shows those that do", from));
  }
  return change_checkpoint(store, session, [&](CheckpointChange& change) {
    const TouchedFiles own = change.current ? TouchedFiles{} : change.touched;
    change.put_current(as_of_now(with_files(*source, own)));
    return change.keep_for_undo("copy");
  });
}

bool carry_checkpoint(Database& store, const std::string& from, const std::string& session) {
  const std::optional<Checkpoint> source = from == session ? std::nullopt : current_checkpoint(store, from);
  return source && change_checkpoint(store, session, [&](CheckpointChange& change) {
           if (change.current && !lists_only_files(*change.current)) {
             return false;
           }
           const TouchedFiles own{change.current ? change.current->files_touched : change.touched.files};
           change.put_current(as_of_now(with_files(*source, own)));
           return true;
         });
}

std::vector<SessionCheckpoint> checkpoints_in(Database& store, const std::string& root) {
  std::set<std::string> roots = {root};
  for (const auto& other : roots_of_repository(store, find_repository(store, root))) {
    roots.insert(other.root);
  }
  std::vector<SessionCheckpoint> found;
  for (const CheckpointOwner& owner : checkpoint_owners(store)) {
    if (!owner.root.empty() && !roots.contains(owner.root)) {
      continue;
    }
    if (const std::optional<CheckpointRow> row = CheckpointRows(store, owner.session).current()) {
      found.push_back({owner.session, decoded(*row)});
    }
  }
  return found;
}

CheckpointsAdded add_imported(Database& store, const std::string& session,
                              const std::optional<Checkpoint>& checkpoint,
                              const std::vector<Snapshot>& snapshots) {
  if (checkpoint) {
    check_size(*checkpoint);
  }
  const auto identity = [](int64_t time, const std::string& state, const std::string& name) {
    return fingerprint(fmt::format("{}{}{}", time, state, name));
  };
  return change_checkpoint(store, session, [&](CheckpointChange& change) {
    CheckpointsAdded added;
    std::set<std::string> known;
    for (const CheckpointRow& row : change.rows.snapshots()) {
      known.insert(identity(row.time, row.state, row.name));
    }
    for (const Snapshot& snapshot : snapshots) {
      if (known.insert(identity(snapshot.checkpoint.updated, encoded(snapshot.checkpoint), snapshot.name))
              .second) {
        change.add_snapshot(SnapshotKind::imported, snapshot.name, snapshot.checkpoint);
        ++added.snapshots;
      }
    }
    if (checkpoint) {
      // The same source again must not undo the progress that the session has made since.
      const CheckpointRow source{k_checkpoint_source, "source", fingerprint(encoded(*checkpoint))};
      if (!change.current || change.rows.find(k_checkpoint_source) != source) {
        added.checkpoint = true;
        added.undo = change.keep_for_undo("import");
        change.put_current(with_files(*checkpoint, change.touched));
        change.rows.put(source);
      }
    }
    return added;
  });
}

}  // namespace planguard
