#include "watch/worklog/entry.hpp"

#include <algorithm>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {

std::string_view name_of(EntryKind kind) {
  constexpr std::array<std::string_view, 4> k_names = {"todo", "blocker", "decision", "log"};
  return k_names.at(static_cast<size_t>(kind));
}

std::string plural_of(EntryKind kind) {
  return fmt::format("{}s", name_of(kind));
}

std::string_view id_prefix(EntryKind kind) {
  return kind == EntryKind::decision ? "ADR-" : kind == EntryKind::blocker ? "BLOCKER-" : "";
}

std::vector<std::string> detail_keys(EntryKind kind) {
  if (kind == EntryKind::blocker) {
    return {"impact", "needs", "resolution", "notes"};
  }
  if (kind == EntryKind::decision) {
    return {"context", "decision", "alternatives", "document", "notes"};
  }
  return {kind == EntryKind::log ? "text" : "notes"};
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

std::string derived_uid(const Entry& entry) {
  // Many sections of a day may have the same heading.
  const std::string text = entry.detail("text");
  const std::string distinction = entry.id.kind == EntryKind::log ? text.substr(0, text.find('\n'))
                                                                  : fmt::format("{}", entry.first_number);
  return fingerprint(fmt::format("{} {} {} {}", name_of(entry.id.kind), distinction, entry.created,
                                 on_one_line(entry.title)));
}

int64_t log_number(std::string_view date, int64_t place) {
  constexpr int64_t k_places = 1'000'000'000;
  return parse_integer(plain_word(date)).value_or(0) * k_places + std::clamp<int64_t>(place, 0, k_places / 2);
}

void part_pasted_entries(std::vector<Entry>& entries) {
  std::map<std::string, Entry*> originals;
  for (Entry& entry : entries) {
    Entry*& original = originals[entry.uid];
    original = original == nullptr || entry.id < original->id ? &entry : original;
  }
  for (Entry& entry : entries) {
    const Entry& original = *originals[entry.uid];
    if (entry.id.kind == EntryKind::log ? entry.details != original.details
                                        : entry.id != original.id && entry.title != original.title) {
      entry.uid.clear();
      entry.history.clear();
    }
  }
}

void link_successors(std::vector<Entry>& entries) {
  std::map<EntryId, std::string> uids;
  for (const Entry& entry : entries) {
    uids.emplace(entry.id, entry.uid.empty() ? derived_uid(entry) : entry.uid);
  }
  for (Entry& entry : entries) {
    const auto found = uids.find({entry.id.kind, entry.superseded_by});
    if (entry.superseded_by != 0 && entry.successor.empty() && found != uids.end()) {
      entry.successor = found->second;
    }
  }
}

void sort_by_origin(std::vector<Entry>& entries) {
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    const bool came_without = entry.first_number == 0 && entry.id.kind != EntryKind::log;
    return std::pair<int64_t, std::string_view>(came_without ? entry.id.number : entry.first_number,
                                                entry.uid);
  });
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

}  // namespace planguard
