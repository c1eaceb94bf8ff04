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

CheckpointFields fields_in(const Json& object) {
  CheckpointFields fields;
  for (const CheckpointText& field : k_checkpoint_texts) {
    if (object[field.key].is_string()) {
      fields.emplace(field.key, std::vector{object[field.key].text()});
    }
  }
  for (const CheckpointList& field : k_checkpoint_lists) {
    if (object[field.key].is_array()) {
      fields.emplace(field.key, object[field.key].texts());
    }
  }
  return fields;
}

void set_fields(Checkpoint& checkpoint, const CheckpointFields& fields) {
  for (const CheckpointText& field : k_checkpoint_texts) {
    if (const auto given = fields.find(field.key); given != fields.end()) {
      checkpoint.*field.member = join(given->second, "");
    }
  }
  for (const CheckpointList& field : k_checkpoint_lists) {
    if (const auto given = fields.find(field.key); given != fields.end()) {
      std::vector<std::string>& list = checkpoint.*field.member = given->second;
      std::erase_if(list, [](const std::string& item) { return trim(item).empty(); });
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
