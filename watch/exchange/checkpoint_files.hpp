#pragma once

#include <optional>
#include <string>
#include <vector>

#include "watch/exchange/reading.hpp"
#include "watch/memory/checkpoint.hpp"

// The files of checkpoint-orchestrator 1.x.
namespace planguard {

// These two are pure. They throw if the text is not the file at all, and warn of any part that they leave
// out.
Checkpoint read_checkpoint_json(const std::string& text, std::vector<std::string>& warnings);
/// The oldest first.
std::vector<Snapshot> read_history_json(const std::string& text, std::vector<std::string>& warnings);

struct CheckpointReading : Reading {
  std::optional<Checkpoint> checkpoint;
  std::vector<Snapshot> snapshots;
};

/// Falls back on handoff.md if checkpoint.json is absent or damaged. Throws if the folder has none of the
/// files.
CheckpointReading read_checkpoint_folder(const std::string& folder);

}  // namespace planguard
