#include "watch/memory/checkpoint_change.hpp"

#include <algorithm>
#include <set>

#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"

namespace planguard {

std::string encoded(const Checkpoint& checkpoint) {
  return json_text(fields_json(checkpoint));
}

Checkpoint decoded(const CheckpointRow& row) {
  Checkpoint checkpoint{.updated = row.time};
  set_fields(checkpoint, fields_in(parse_json(row.state, "a stored checkpoint")));
  return checkpoint;
}

Checkpoint with_files(Checkpoint checkpoint, const TouchedFiles& more) {
  const std::set<std::string> listed(checkpoint.files_touched.begin(), checkpoint.files_touched.end());
  std::ranges::copy_if(more.files, std::back_inserter(checkpoint.files_touched),
                       [&](const std::string& file) { return !listed.contains(file); });
  return checkpoint;
}

Checkpoint as_of_now(Checkpoint checkpoint) {
  checkpoint.updated = now_ms();
  return checkpoint;
}

CheckpointChange::CheckpointChange(Database& store, const std::string& session) : rows(store, session) {
  const std::optional<CheckpointRow>& row = rows.current();
  touched = files_touched_since(store, session, row ? row->position : "");
  if (row) {
    current = with_files(decoded(*row), touched);
  }
}

void CheckpointChange::put_current(const Checkpoint& checkpoint) {
  rows.put({k_current_checkpoint, "current", "", checkpoint.updated, encoded(checkpoint), touched.end});
}

std::string CheckpointChange::add_snapshot(SnapshotKind kind, std::string name,
                                           const Checkpoint& checkpoint) {
  const int64_t number = rows.take_number();
  if (kind == SnapshotKind::automatic || kind == SnapshotKind::undo) {
    name += fmt::format("-{}", number);
  }
  rows.put({number, std::string(name_of(kind)), name, checkpoint.updated, encoded(checkpoint)});
  return name;
}

std::string CheckpointChange::keep_for_undo(const std::string& action) {
  return current ? add_snapshot(SnapshotKind::undo, "pre-" + action, as_of_now(*current)) : "";
}

}  // namespace planguard
