#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "policy/base/limits.hpp"
#include "watch/json/json.hpp"

namespace planguard {

constexpr size_t k_max_checkpoint_size = 4 * k_mebibyte;

/// Where a session has got to.
struct Checkpoint {
  std::string title;
  std::string objective;
  std::string status = "in_progress";
  std::string summary;
  std::vector<std::string> current_plan;
  std::vector<std::string> completed_steps;
  std::vector<std::string> next_steps;
  std::vector<std::string> blockers;
  std::vector<std::string> files_touched;
  std::vector<std::string> notes;
  /// 0 if unknown.
  int64_t updated = 0;

  bool operator==(const Checkpoint&) const = default;
};

struct CheckpointText {
  std::string_view key;
  std::string Checkpoint::*member;
};

struct CheckpointList {
  std::string_view key;
  std::string_view heading;
  std::vector<std::string> Checkpoint::*member;
};

constexpr std::array<CheckpointText, 4> k_checkpoint_texts = {{
    {"title", &Checkpoint::title},
    {"objective", &Checkpoint::objective},
    {"status", &Checkpoint::status},
    {"summary", &Checkpoint::summary},
}};

constexpr std::array<CheckpointList, 6> k_checkpoint_lists = {{
    {"current_plan", "Current Plan", &Checkpoint::current_plan},
    {"completed_steps", "Completed Steps", &Checkpoint::completed_steps},
    {"next_steps", "Next Steps", &Checkpoint::next_steps},
    {"blockers", "Blockers", &Checkpoint::blockers},
    {"files_touched", "Files Touched", &Checkpoint::files_touched},
    {"notes", "Notes", &Checkpoint::notes},
}};

std::vector<std::string> checkpoint_statuses();
/// Turns an imported status into one of those, with a warning about `where` if it means none of them.
void settle_status(Checkpoint& checkpoint, std::string_view where, std::vector<std::string>& warnings);

/// New values by key. A text is a list of one.
using CheckpointFields = std::map<std::string, std::vector<std::string>, std::less<>>;

/// Those members of `object` that are a text or a list, as their key requires.
CheckpointFields fields_in(const Json& object);
/// Replaces each field that is given. Blank items are dropped.
void set_fields(Checkpoint& checkpoint, const CheckpointFields& fields);

/// Every field but the time.
Json fields_json(const Checkpoint& checkpoint);
/// For people and agents: the fields and `updated_at`.
Json checkpoint_json(const Checkpoint& checkpoint);

enum class SnapshotKind {
  named,
  /// Taken at a compaction. The only kind that is ever evicted.
  automatic,
  /// What a restore, a clear or an import replaced.
  undo,
  imported,
};

std::string_view name_of(SnapshotKind kind);

struct Snapshot {
  /// Tells apart snapshots of one name.
  int64_t number = 0;
  SnapshotKind kind = SnapshotKind::named;
  std::string name;
  /// Its `updated` is when the snapshot was taken.
  Checkpoint checkpoint;
};

/// A line of a listing, without the lists and the summary.
Json snapshot_json(const Snapshot& snapshot);

}  // namespace planguard
