#pragma once

#include <optional>
#include <string>
#include <vector>

#include "watch/memory/checkpoint.hpp"
#include "watch/store/checkpoint_rows.hpp"

// Each session's checkpoint and its snapshots. The store need not know the session.
namespace planguard {

constexpr int k_automatic_snapshots = 10;

/// With the files that the session has touched since it was saved.
std::optional<Checkpoint> current_checkpoint(Database& store, const std::string& session);

/// Applies `set_fields`, and takes a snapshot unless `snapshot_name` is empty. Refuses what is over the
/// limit.
Checkpoint save_checkpoint(Database& store, const std::string& session, const CheckpointFields& fields,
                           const std::string& snapshot_name = "");

/// Does nothing for a session that has no checkpoint and has touched no file.
void take_automatic_snapshot(Database& store, const std::string& session);

/// The newest first.
std::vector<Snapshot> snapshots_of(Database& store, const std::string& session);
/// The newest of that name, else the one of that number. Throws `not_found`, naming those that exist.
Snapshot require_snapshot(Database& store, const std::string& session, const std::string& name);

// These two return the name of the snapshot that undoes them, which is empty if there was no checkpoint.
std::string restore_snapshot(Database& store, const std::string& session, const std::string& name);
std::string clear_checkpoint(Database& store, const std::string& session);

/// Gives `session` the checkpoint of `from`, and returns the snapshot that undoes it, as above. Throws
/// `not_found` if `from` has none.
std::string copy_checkpoint(Database& store, const std::string& from, const std::string& session);
/// For a session that takes over the plan of `from`. Does nothing unless `from` has a checkpoint and
/// `session` has saved none of its own, and returns whether it did.
bool carry_checkpoint(Database& store, const std::string& from, const std::string& session);

struct SessionCheckpoint {
  std::string session;
  Checkpoint checkpoint;
};

/// Those of the sessions in the repository of `root`, and of any that no hook has placed in a project. The
/// latest first.
std::vector<SessionCheckpoint> checkpoints_in(Database& store, const std::string& root);

struct CheckpointsAdded {
  bool checkpoint = false;
  int snapshots = 0;
  /// The snapshot of the checkpoint that was replaced, if one was.
  std::string undo;
};

/// Takes in what another program saved, leaving out whatever an earlier call took in.
CheckpointsAdded add_imported(Database& store, const std::string& session,
                              const std::optional<Checkpoint>& checkpoint,
                              const std::vector<Snapshot>& snapshots);

}  // namespace planguard
