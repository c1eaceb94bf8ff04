#include "policy/base/text.hpp"
#include "watch/worklog/entry.hpp"
#include "watch/worklog/history.hpp"

namespace planguard {

Json entry_json(const Entry& entry) {
  const EntryKind kind = entry.id.kind;
  if (kind == EntryKind::log) {
    return {{"date", entry.created}, {"heading", entry.title}, {"text", entry.detail("text")}};
  }
  Json document = {{"id", entry.id.text()},
                   {"title", entry.title},
                   {"status", entry.status},
                   {"created", text_or_null(entry.created)},
                   {"closed", text_or_null(entry.closed)}};
  if (kind == EntryKind::todo) {
    document["priority"] = entry.priority;
    document["archived"] = entry.archived;
  }
  if (entry.superseded_by != 0) {
    document["superseded_by"] = EntryId{kind, entry.superseded_by}.text();
  }
  if (entry.first_number != entry.id.number) {
    document["first_id"] = entry.first_number == 0 ? Json() : Json(EntryId{kind, entry.first_number}.text());
  }
  for (const std::string& key : detail_keys(kind)) {
    document[key] = entry.detail(key);
  }
  for (const auto& [key, text] : entry.details) {
    if (!is_detail_key(kind, key)) {
      document["extra"][key] = text;
    }
  }
  return document;
}

Json stored_entry_json(const Entry& entry) {
  Json document = entry_json(entry);
  document["sync"] = sync_mark(entry);
  for (const auto& [folder, history] : entry.hand_edits) {
    document["hand_edits"][folder] = sync_mark({.uid = entry.uid, .history = history});
  }
  return document;
}

Entry entry_from_json(EntryKind kind, const Json& document) {
  const auto number = [&](std::string_view key) {
    return parse_entry_id(text_member(document, key), kind).value_or(EntryId{}).number;
  };
  const bool is_log = kind == EntryKind::log;
  Entry entry{.id = {kind, number("id")},
              .first_number = number(document.contains("first_id") ? "first_id" : "id"),
              .title = text_member(document, is_log ? "heading" : "title"),
              .status = text_member(document, "status"),
              .priority = text_member(document, "priority"),
              .created = text_member(document, is_log ? "date" : "created"),
              .closed = text_member(document, "closed"),
              .archived = member(document, "archived") == true,
              .superseded_by = number("superseded_by")};
  for (const std::string& key : detail_keys(kind)) {
    entry.add_detail(key, text_member(document, key));
  }
  const Json& extra = member(document, "extra");
  for (const auto& field : extra.items()) {
    entry.add_detail(field.key, text_member(extra, field.key));
  }
  read_sync_mark(text_member(document, "sync"), entry);
  for (const auto& folder : member(document, "hand_edits").items()) {
    Entry filed;
    read_sync_mark(folder.value.text(), filed);
    entry.hand_edits[folder.key] = std::move(filed.history);
  }
  return entry;
}

}  // namespace planguard
