#include "watch/worklog/notes.hpp"

#include <algorithm>
#include <set>

#include "policy/base/text.hpp"
#include "watch/worklog/history.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_joint = " | ";
// Keys of a history. Each holds sorted marks; that of a note with a bar is followed by its length.
constexpr const char* k_barred = "whole";
constexpr const char* k_removed = "removed";

Trail marks_under(const Entry& entry, const char* key) {
  Trail marks = EntryField{key}.recorded(entry);
  std::ranges::sort(marks);
  return marks;
}

/// A mark that both have several times is kept as often as the one with more has it.
void unite_marks(Entry& entry, const char* key, const Trail& more) {
  Trail all;
  std::ranges::set_union(marks_under(entry, key), more, std::back_inserter(all));
  if (!all.empty()) {
    entry.history[key] = std::move(all);
  }
}

std::string barred_mark(std::string_view note) {
  return fmt::format("{}{}", value_mark(note), note.size());
}

std::vector<std::string> notes_in(std::string_view text, const Trail& barred) {
  std::set<size_t, std::greater<>> lengths;
  for (const std::string& mark : barred) {
    lengths.insert(parse_integer(mark.substr(std::min(mark.size(), value_mark("").size()))).value_or(0));
  }
  std::vector<std::string> notes;
  while (!text.empty()) {
    const auto whole = std::ranges::find_if(lengths, [&](size_t length) {
      return (length == text.size() || (length < text.size() && text.substr(length).starts_with(k_joint))) &&
             std::ranges::binary_search(barred, barred_mark(text.substr(0, length)));
    });
    notes.emplace_back(text.substr(0, whole != lengths.end() ? *whole : text.find(k_joint)));
    text.remove_prefix(std::min(text.size(), notes.back().size() + k_joint.size()));
  }
  return notes;
}

void put_notes(Entry& entry, const std::string& text) {
  entry.details.erase("notes");
  entry.add_detail("notes", text);
}

using NoteCounts = std::map<std::string, int64_t>;

NoteCounts counted(const std::vector<std::string>& texts) {
  NoteCounts counts;
  for (const std::string& text : texts) {
    ++counts[text];
  }
  return counts;
}

}  // namespace

void add_note(Entry& entry, std::string_view text) {
  const std::string note = tidy(text);
  entry.add_detail("notes", note);
  if (contains(note, "|")) {
    unite_marks(entry, k_barred, {barred_mark(note)});
  }
}

void set_notes(Entry& entry, std::string_view text) {
  const Trail barred = marks_under(entry, k_barred);
  NoteCounts kept = counted(notes_in(tidy(text), barred));
  Trail removed = marks_under(entry, k_removed);
  for (const std::string& note : notes_in(entry.detail("notes"), barred)) {
    if (--kept[note] < 0) {
      removed.push_back(value_mark(note));
    }
  }
  std::ranges::sort(removed);
  unite_marks(entry, k_removed, removed);
  put_notes(entry, tidy(text));
}

void merge_notes(Entry& ours, const Entry& theirs) {
  NoteCounts removed_here = counted(marks_under(ours, k_removed));
  NoteCounts removed_there = counted(marks_under(theirs, k_removed));
  unite_marks(ours, k_barred, marks_under(theirs, k_barred));
  unite_marks(ours, k_removed, marks_under(theirs, k_removed));
  const Trail barred = marks_under(ours, k_barred);
  const std::vector<std::string> here = notes_in(ours.detail("notes"), barred);
  const std::vector<std::string> there = notes_in(theirs.detail("notes"), barred);

  NoteCounts count_here = counted(here);
  NoteCounts count_there = counted(there);
  const auto in_order = [&](const std::vector<std::string>& first, const std::vector<std::string>& second) {
    std::vector<std::string> notes;
    NoteCounts taken;
    for (const std::vector<std::string>* list : {&first, &second}) {
      NoteCounts seen;
      for (const std::string& note : *list) {
        const std::string mark = value_mark(note);
        const int64_t added =
            std::max(count_here[note] + removed_here[mark], count_there[note] + removed_there[mark]);
        if (++seen[note] > taken[note] &&
            taken[note] < added - std::max(removed_here[mark], removed_there[mark])) {
          ++taken[note];
          notes.push_back(note);
        }
      }
    }
    return join(notes, k_joint);
  };
  const std::string from_ours = in_order(here, there);
  const std::string from_theirs = in_order(there, here);
  const bool ours_is_whole = from_ours == ours.detail("notes");
  // Where both have every note, all clones must choose the same order.
  put_notes(ours, from_theirs != theirs.detail("notes") ? from_ours
                  : ours_is_whole                       ? std::min(from_ours, from_theirs)
                                                        : from_theirs);
}

}  // namespace planguard
