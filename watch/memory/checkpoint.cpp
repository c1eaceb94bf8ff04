#include "watch/memory/checkpoint.hpp"

#include <utility>

#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

Json time_or_null(int64_t ms) {
  return ms == 0 ? Json() : Json(iso_time(ms));
}

}  // namespace

std::vector<std::string> checkpoint_statuses() {
  return {"not_started", "in_progress", "blocked", "done"};
}

void settle_status(Checkpoint& checkpoint, std::string_view where, std::vector<std::string>& warnings) {
  const std::string written = std::exchange(checkpoint.status, Checkpoint{}.status);
  const std::string word = plain_word(written);
  for (const std::string& status : checkpoint_statuses()) {
    if (word == plain_word(status) ||
        (status == "done" && is_one_of(word, {"complete", "completed", "finished"}))) {
      checkpoint.status = status;
      return;
    }
  }
  if (!trim(written).empty() && word != "unknown") {
    warnings.push_back(
        fmt::format("{}: took the unknown status \"{}\" as {}", where, written, checkpoint.status));
  }
}

void set_fields(Checkpoint& checkpoint, const Json& fields) {
  for (const CheckpointText& field : k_checkpoint_texts) {
    if (member(fields, field.key).is_string()) {
      checkpoint.*field.member = text_member(fields, field.key);
    }
  }
  for (const CheckpointList& field : k_checkpoint_lists) {
    const Json& items = member(fields, field.key);
    if (!items.is_array()) {
      continue;
    }
    std::vector<std::string>& list = checkpoint.*field.member;
    list.clear();
    for (const Json& item : items) {
      if (item.is_string() && !trim(item.text()).empty()) {
        list.push_back(item.text());
      }
    }
  }
}

Json fields_json(const Checkpoint& checkpoint) {
  Json fields = Json::object();
  for (const CheckpointText& field : k_checkpoint_texts) {
    fields[std::string(field.key)] = checkpoint.*field.member;
  }
  for (const CheckpointList& field : k_checkpoint_lists) {
    fields[std::string(field.key)] = checkpoint.*field.member;
  }
  return fields;
}

Json checkpoint_json(const Checkpoint& checkpoint) {
  Json document = fields_json(checkpoint);
  document["updated_at"] = time_or_null(checkpoint.updated);
  return document;
}

std::string_view name_of(SnapshotKind kind) {
  constexpr std::array<std::string_view, 4> k_names = {"named", "automatic", "undo", "imported"};
  return k_names.at(static_cast<size_t>(kind));
}

Json snapshot_json(const Snapshot& snapshot) {
  return {{"number", snapshot.number},          {"name", snapshot.name},
          {"kind", name_of(snapshot.kind)},     {"saved_at", time_or_null(snapshot.checkpoint.updated)},
          {"title", snapshot.checkpoint.title}, {"status", snapshot.checkpoint.status}};
}

}  // namespace planguard
