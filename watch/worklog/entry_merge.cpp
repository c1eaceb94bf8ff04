#include "watch/worklog/entry_merge.hpp"

#include <algorithm>

#include "policy/base/text.hpp"
#include "watch/worklog/history.hpp"
#include "watch/worklog/notes.hpp"

namespace planguard {
namespace {

bool is_subsequence(const Trail& part, const Trail& whole) {
  auto next = part.begin();
  for (const std::string& mark : whole) {
    next += next != part.end() && *next == mark ? 1 : 0;
  }
  return next == part.end();
}

/// A trail that comes after both, whichever is given first.
Trail trail_after(const Trail& one, const Trail& other, const std::string& value) {
  Trail marks = std::min(one, other);
  const Trail& second = std::max(one, other);
  marks.insert(marks.end(), std::ranges::mismatch(one < other ? one : other, second).in2, second.end());
  if (marks.back() != value_mark(value)) {
    marks.push_back(value_mark(value));
  }
  return marks;
}

/// A file may simply lack a field, so only an edit that is on record empties one.
bool says_nothing(const EntryField& field, const Entry& entry) {
  return field.of(entry).empty() && field.recorded(entry) != field.trail(entry);
}

std::string value_for_both(const EntryField& field, const Entry& one, const Entry& other) {
  std::string first = std::min(field.of(one), field.of(other));
  const std::string second = std::max(field.of(one), field.of(other));
  if (field.member == &Entry::status && one.is_open() != other.is_open()) {
    return one.is_open() ? other.status : one.status;
  }
  if (field.member == &Entry::priority) {
    return first == "high" ? first : second;
  }
  const std::string joint = one.id.kind == EntryKind::log ? "\n\n" : " | ";
  const auto holds = [&](const std::string& whole, const std::string& part) {
    return part.empty() || contains(joint + whole + joint, joint + part + joint);
  };
  if (field.member != nullptr || holds(first, second)) {
    return first;
  }
  return holds(second, first) ? second : first + joint + second;
}

void merge_field(const EntryField& field, Entry& result, const Entry& ours, const Entry& theirs) {
  const Trail here = field.trail(ours);
  const Trail there = field.trail(theirs);
  const bool same = field.of(ours) == field.of(theirs);
  if (says_nothing(field, theirs) || (!says_nothing(field, ours) && is_subsequence(there, here))) {
    field.set(result, field.of(ours), here);
  } else if (says_nothing(field, ours) || is_subsequence(here, there)) {
    field.set(result, field.of(theirs), there);
  } else {
    const std::string value = value_for_both(field, ours, theirs);
    field.set(result, value, trail_after(here, there, value));
    if (const std::string note = "Also titled: " + std::max(ours.title, theirs.title);
        field.member == &Entry::title && !same && ours.id.kind != EntryKind::log &&
        on_one_line(ours.title) != on_one_line(theirs.title) && !contains(result.detail("notes"), note)) {
      add_note(result, note);
    }
  }
}

template <typename Value>
Value least_given(const Value& one, const Value& other) {
  return one == Value{} || other == Value{} ? std::max(one, other) : std::min(one, other);
}

/// The date of closing, the successor and the archive go with the status.
void follow_status(Entry& result, const Entry& ours, const Entry& theirs) {
  const Entry& one = ours.status == result.status ? ours : theirs;
  const Entry& other = theirs.status == result.status ? theirs : ours;
  result.closed = std::max(one.closed, other.closed);
  result.successor = least_given(one.successor, other.successor);
  result.superseded_by =
      (one.successor == result.successor && one.superseded_by != 0 ? one : other).superseded_by;
  result.archived = (ours.archived || theirs.archived) && !result.is_open();
}

}  // namespace

Entry merged_entry(const Entry& ours, const Entry& theirs) {
  Entry result = ours;
  merge_notes(result, theirs);
  for (const EntryField& field : fields_of(ours, theirs)) {
    merge_field(field, result, ours, theirs);
  }
  follow_status(result, ours, theirs);
  result.created = least_given(ours.created, theirs.created);
  result.first_number = least_given(ours.first_number, theirs.first_number);
  return result;
}

void account_for_hand_edits(Entry& ours, Entry& theirs, const std::string& folder) {
  const Entry last{.history = std::move(ours.hand_edits[folder])};
  EntryHistory found;
  for (const EntryField& field : fields_of(ours, theirs)) {
    Trail marks = field.recorded(theirs);
    if (says_nothing(field, theirs) || marks == field.trail(theirs)) {
      continue;
    }
    if (const Trail known = field.recorded(last);
        !known.empty() && std::ranges::mismatch(marks, known).in1 == marks.end()) {
      marks = known;
    } else if (marks.empty()) {
      marks = {field.trail(ours).front()};
    }
    theirs.history[field.name] = marks;
    field.set(theirs, field.of(theirs), field.trail(theirs));
    if (theirs.history.contains(field.name)) {
      found[field.name] = field.recorded(theirs);
    }
  }
  if (found.empty()) {
    ours.hand_edits.erase(folder);
  } else {
    ours.hand_edits[folder] = std::move(found);
  }
}

}  // namespace planguard
