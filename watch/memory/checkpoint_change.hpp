#pragma once

#include <optional>
#include <string>

#include "watch/memory/checkpoint.hpp"
#include "watch/memory/touched_files.hpp"
#include "watch/store/checkpoint_rows.hpp"

namespace planguard {

/// For `CheckpointRow::state`.
std::string encoded(const Checkpoint& checkpoint);
Checkpoint decoded(const CheckpointRow& row);
Checkpoint with_files(Checkpoint checkpoint, const TouchedFiles& more);
Checkpoint as_of_now(Checkpoint checkpoint);

/// One attempt to change a session's checkpoint.
struct CheckpointChange {
  CheckpointChange(Database& store, const std::string& session);

  void put_current(const Checkpoint& checkpoint);
  /// Returns the name, to which the number is added unless someone chose it.
  std::string add_snapshot(SnapshotKind kind, std::string name, const Checkpoint& checkpoint);
  /// Keeps any checkpoint that `action` is about to replace, and returns the snapshot's name.
  std::string keep_for_undo(const std::string& action);

  CheckpointRows rows;
  /// Since the checkpoint was saved.
  TouchedFiles touched;
  /// With those files.
  std::optional<Checkpoint> current;
};

/// Repeats `work` until no other process comes between. One of them always gets through.
template <typename Work>
auto change_checkpoint(Database& store, const std::string& session, const Work& work) {
  while (true) {
    CheckpointChange change(store, session);
    auto result = work(change);
    if (change.rows.commit()) {
      return result;
    }
  }
}

}  // namespace planguard
