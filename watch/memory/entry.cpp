#include "watch/memory/entry.hpp"

#include <algorithm>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"

namespace planguard {

std::string_view name_of(EntryKind kind) {
  return kind == EntryKind::todo ? "todo" : kind == EntryKind::blocker ? "blocker" : "decision";
}

std::string plural_of(EntryKind kind) {
  return fmt::format("{}s", name_of(kind));
}

std::string_view id_prefix(EntryKind kind) {
  return kind == EntryKind::todo ? "" : kind == EntryKind::blocker ? "BLOCKER-" : "ADR-";
}

std::vector<std::string> detail_keys(EntryKind kind) {
  if (kind == EntryKind::blocker) {
    return {"impact", "needs", "resolution", "notes"};
  }
  if (kind == EntryKind::decision) {
    return {"context", "decision", "alternatives", "notes"};
  }
  return {"notes"};
}

bool is_detail_key(EntryKind kind, const std::string& key) {
  const std::vector<std::string> keys = detail_keys(kind);
  return std::ranges::find(keys, key) != keys.end();
}

std::vector<std::string> priorities() {
  return {"high", "medium", "low"};
}

std::string EntryId::text() const {
  return fmt::format("{}{}{}", id_prefix(kind), number < 10 ? "00" : number < 100 ? "0" : "", number);
}

std::optional<EntryId> parse_entry_id(std::string_view text, EntryKind bare) {
  text = trim(text);
  const size_t digits = std::min(text.find_first_of("0123456789"), text.size());
  const std::optional<int64_t> number = parse_integer(text.substr(digits));
  if (!number || *number < 1) {
    return std::nullopt;
  }
  const std::string prefix = lowercase(text.substr(0, digits));
  if (is_one_of(prefix, {"", "#"})) {
    return EntryId{bare, *number};
  }
  for (const EntryKind kind : k_entry_kinds) {
    if (prefix == lowercase(id_prefix(kind)) || prefix == fmt::format("{}-", name_of(kind))) {
      return EntryId{kind, *number};
    }
  }
  return std::nullopt;
}

bool Entry::is_open() const {
  return !is_one_of(status, {"done", "dropped", "resolved", "superseded", "rejected", "deprecated"});
}

std::string Entry::detail(const std::string& key) const {
  const auto found = details.find(key);
  return found == details.end() ? "" : found->second;
}

void Entry::add_detail(const std::string& key, std::string_view text) {
  if (const std::string addition = tidy(text); !addition.empty()) {
    std::string& whole = details[key];
    whole.append(whole.empty() ? "" : " | ").append(addition);
  }
}

std::vector<std::pair<std::string, std::string>> Entry::ordered_details() const {
  std::vector<std::pair<std::string, std::string>> ordered;
  for (const std::string& key : detail_keys(id.kind)) {
    if (details.contains(key)) {
      ordered.emplace_back(key, details.at(key));
    }
  }
  std::copy_if(details.begin(), details.end(), std::back_inserter(ordered),
               [&](const auto& detail) { return !is_detail_key(id.kind, detail.first); });
  return ordered;
}

std::string tidy(std::string_view text) {
  std::string out;
  for (text = trim_pasted(text); !text.empty();) {
    const char32_t character = take_character(text);
    if (character == '\n' || character == '\r') {
      out.erase(out.find_last_not_of(" \t\f\v") + 1);
      out += character == '\r' && text.starts_with('\n') ? "" : "\n";
    } else {
      append_character(out, character);
    }
  }
  return out;
}

std::string on_one_line(std::string_view text) {
  std::string out;
  for (const char letter : trim(text)) {
    if (!trim({&letter, 1}).empty()) {
      out += letter;
    } else if (!out.ends_with(' ')) {
      out += ' ';
    }
  }
  return out;
}

Json entry_json(const Entry& entry) {
  const EntryKind kind = entry.id.kind;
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

Entry entry_from_json(EntryKind kind, const Json& document) {
  const auto number = [&](std::string_view key) {
    return parse_entry_id(text_member(document, key), kind).value_or(EntryId{}).number;
  };
  Entry entry{.id = {kind, number("id")},
              .first_number = number(document.contains("first_id") ? "first_id" : "id"),
              .title = text_member(document, "title"),
              .status = text_member(document, "status"),
              .priority = text_member(document, "priority"),
              .created = text_member(document, "created"),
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
  return entry;
}

}  // namespace planguard
