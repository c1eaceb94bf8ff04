#include "watch/worklog/history.hpp"

#include <algorithm>
#include <set>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

bool is_plain(std::string_view word) {
  return !word.empty() && plain_word(word) == word;
}

}  // namespace

std::string value_mark(std::string_view value) {
  // Twice, so that every byte of the value has a say in the digits that are kept.
  return fingerprint(fingerprint(value)).substr(10);
}

std::string EntryField::of(const Entry& entry) const {
  return member != nullptr ? entry.*member : entry.detail(detail);
}

Trail EntryField::recorded(const Entry& entry) const {
  const auto found = entry.history.find(name);
  return found == entry.history.end() ? Trail{} : found->second;
}

Trail EntryField::trail(const Entry& entry) const {
  Trail marks = recorded(entry);
  if (std::string present = value_mark(of(entry)); marks.empty() || marks.back() != present) {
    marks.push_back(std::move(present));
  }
  return marks;
}

void EntryField::set(Entry& entry, const std::string& value, const Trail& trail) const {
  if (member != nullptr) {
    entry.*member = value;
  } else if (value.empty()) {
    entry.details.erase(detail);
  } else {
    entry.details[detail] = value;
  }
  if (trail.size() > 1) {
    entry.history[name] = trail;
  } else {
    entry.history.erase(name);
  }
}

void EntryField::edit(Entry& entry, const std::string& value) const {
  Trail marks = trail(entry);
  if (value != of(entry)) {
    marks.push_back(value_mark(value));
  }
  set(entry, value, marks);
}

std::vector<EntryField> fields_of(const Entry& one, const Entry& other) {
  std::vector<EntryField> fields = {
      {"title", &Entry::title}, {"status", &Entry::status}, {"priority", &Entry::priority}};
  const std::vector<std::string> own = detail_keys(one.id.kind);
  std::set<std::string> keys(own.begin(), own.end());
  for (const Entry* entry : {&one, &other}) {
    for (const auto& [key, text] : entry->details) {
      keys.insert(key);
    }
  }
  keys.erase("notes");
  for (const std::string& key : keys) {
    fields.push_back({std::ranges::count(own, key) > 0 ? key : "x" + value_mark(key), nullptr, key});
  }
  return fields;
}

void record_edits(const Entry& before, Entry& after) {
  for (const EntryField& field : fields_of(before, after)) {
    const std::string value = field.of(after);
    field.set(after, field.of(before), field.trail(before));
    field.edit(after, value);
  }
}

std::string sync_mark(const Entry& entry) {
  if (entry.uid.empty()) {
    return "";
  }
  std::string mark = entry.uid;
  if (entry.id.kind == EntryKind::log) {
    mark += fmt::format(" at={}", entry.first_number);
  }
  if (!entry.successor.empty()) {
    mark += " by=" + entry.successor;
  }
  for (const auto& [name, marks] : entry.history) {
    mark += fmt::format(" {}={}", name, join(marks, "."));
  }
  return mark;
}

void read_sync_mark(std::string_view mark, Entry& entry) {
  const std::vector<std::string_view> words = split(trim(mark), ' ');
  if (words.empty() || words[0].size() != fingerprint("").size() || !is_plain(words[0])) {
    return;
  }
  entry.uid = words[0];
  for (const std::string_view word : words) {
    const std::vector<std::string_view> sides = split(word, '=');
    const std::vector<std::string_view> marks = split(sides.size() == 2 ? sides[1] : "", '.');
    if (marks.empty() || !std::ranges::all_of(marks, is_plain) || !is_plain(sides[0])) {
      continue;
    }
    if (sides[0] == "at") {
      entry.first_number =
          entry.id.kind == EntryKind::log ? parse_integer(marks[0]).value_or(0) : entry.first_number;
    } else if (sides[0] == "by") {
      entry.successor = marks[0];
    } else {
      entry.history[std::string(sides[0])] = Trail(marks.begin(), marks.end());
    }
  }
}

}  // namespace planguard
