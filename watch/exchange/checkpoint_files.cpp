#include "watch/exchange/checkpoint_files.hpp"

#include <algorithm>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/exchange/handoff_document.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

constexpr const char* k_checkpoint_file = "checkpoint.json";
constexpr const char* k_history_file = "checkpoint-history.json";
constexpr const char* k_handoff_file = "handoff.md";

std::vector<std::string> items_of(const Json& value) {
  std::vector<std::string> items;
  for (const Json& item : value.is_array() ? value : Json::array({value})) {
    if (std::string text = loose_text(item); !trim(text).empty()) {
      items.push_back(std::move(text));
    }
  }
  return items;
}

struct FieldCount {
  /// Those that tell of the work. Any program's state may have a version, a time and a status.
  int telling = 0;
  int foreign = 0;
};

/// Reads the fields of a checkpoint, or of its `task`, and warns of the rest.
void read_fields(const Json& object, const std::string& where, Checkpoint& checkpoint, FieldCount& count,
                 std::vector<std::string>& warnings) {
  for (const auto& field : object.items()) {
    const std::string word = plain_word(field.key);
    const Json& value = field.value;
    const auto is_this = [&](const auto& candidate) { return plain_word(candidate.key) == word; };
    const auto* text = std::ranges::find_if(k_checkpoint_texts, is_this);
    const auto* list = std::ranges::find_if(k_checkpoint_lists, is_this);
    if (word == "task" && value.is_object()) {
      read_fields(value, where, checkpoint, count, warnings);
      count.telling += value.contains("status") && value.size() == 1 ? 1 : 0;
    } else if (word == "task") {
      checkpoint.title = loose_text(value);
      ++count.telling;
    } else if (text != k_checkpoint_texts.end()) {
      checkpoint.*text->member = loose_text(value, "\n");
      count.telling += word == "status" ? 0 : 1;
    } else if (list != k_checkpoint_lists.end()) {
      checkpoint.*list->member = items_of(value);
      ++count.telling;
    } else if (word == "updatedat") {
      checkpoint.updated = loose_time(loose_text(value));
      if (checkpoint.updated == 0 && !loose_text(value).empty()) {
        warnings.push_back(
            fmt::format("{}: left out the time {}, which is not ISO 8601", where, json_text(value)));
      }
    } else if (word != "version") {
      warnings.push_back(
          fmt::format("{}: left out \"{}\", which is no field of a checkpoint", where, field.key));
      ++count.foreign;
    }
  }
}

Checkpoint checkpoint_from(const Json& object, const std::string& where, std::vector<std::string>& warnings) {
  Checkpoint checkpoint;
  FieldCount count;
  read_fields(object, where, checkpoint, count, warnings);
  if (count.telling == 0 || (count.telling == 1 && count.foreign > 1)) {
    throw Error(ErrorCode::corrupt,
                where + " holds no checkpoint: expected an object with fields such as \"task\"");
  }
  settle_status(checkpoint, where, warnings);
  return checkpoint;
}

}  // namespace

Checkpoint read_checkpoint_json(const std::string& text, std::vector<std::string>& warnings) {
  return checkpoint_from(parse_loose_json(text, k_checkpoint_file), k_checkpoint_file, warnings);
}

std::vector<Snapshot> read_history_json(const std::string& text, std::vector<std::string>& warnings) {
  const Json document = parse_loose_json(text, k_history_file);
  const Json& list = document.is_array() ? document : loose_member(document, {"snapshots"});
  if (!list.is_array()) {
    throw Error(ErrorCode::corrupt, fmt::format("{} has no list of \"snapshots\"", k_history_file));
  }
  std::vector<Snapshot> snapshots;
  for (size_t i = 0; i < list.size(); ++i) {
    const std::string name(trim(loose_text(loose_member(list[i], {"name"}))));
    const std::string where =
        fmt::format("{}, snapshot {}{}", k_history_file, i + 1, name.empty() ? "" : " (" + name + ")");
    try {
      Checkpoint checkpoint = checkpoint_from(loose_member(list[i], {"data"}), where, warnings);
      if (const int64_t saved = loose_time(loose_text(loose_member(list[i], {"savedat"}))); saved != 0) {
        checkpoint.updated = saved;
      }
      snapshots.push_back(
          {0, SnapshotKind::imported, name.empty() ? "unnamed" : name, std::move(checkpoint)});
    } catch (const Error& error) {
      warnings.emplace_back(error.what());
    }
  }
  return snapshots;
}

CheckpointReading read_checkpoint_folder(const std::string& folder) {
  CheckpointReading reading;
  bool found = reading.read_if_present(folder, k_checkpoint_file, [&](const std::string& text) {
    reading.checkpoint = read_checkpoint_json(text, reading.warnings);
  });
  if (!reading.checkpoint) {
    found |= reading.read_if_present(folder, k_handoff_file, [&](const std::string& text) {
      reading.checkpoint = read_handoff_document(text, reading.warnings);
      reading.warnings.push_back(fmt::format("took the checkpoint from {}, which is less exact than {}",
                                             k_handoff_file, k_checkpoint_file));
      reading.unread_files.clear();
    });
  }
  found |= reading.read_if_present(folder, k_history_file, [&](const std::string& text) {
    reading.snapshots = read_history_json(text, reading.warnings);
  });
  if (!found) {
    throw Error(ErrorCode::not_found,
                fmt::format("{} has no {}, {} or {}. Name the folder that checkpoint-orchestrator 1.x wrote; "
                            "the database of 2.x cannot be read",
                            folder, k_checkpoint_file, k_history_file, k_handoff_file));
  }
  return reading;
}

}  // namespace planguard
