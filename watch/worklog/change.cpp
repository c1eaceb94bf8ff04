#include "watch/worklog/change.hpp"

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/worklog/history.hpp"
#include "watch/worklog/notes.hpp"

namespace planguard {
namespace {

void set_status(Entry& entry, const std::string& wanted, const std::string& today) {
  const EntryKind kind = entry.id.kind;
  if (kind == EntryKind::decision) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("{} cannot be made {}. Add a decision that supersedes it", described(entry.id), wanted));
  }
  const bool is_todo = kind == EntryKind::todo;
  std::string status = wanted;
  if (wanted != "open" && !(is_todo && wanted == "dropped")) {
    status = is_todo ? "done" : "resolved";
  }
  if (status != entry.status) {
    entry.status = status;
    entry.closed = entry.is_open() ? "" : today;
    entry.archived = entry.archived && !entry.is_open();
  }
}

void set_text(Entry& entry, const std::string& key, const std::string& text) {
  const EntryKind kind = entry.id.kind;
  if (key == "title") {
    // A decision's title stands in a heading.
    entry.title = kind == EntryKind::decision ? on_one_line(tidy(text)) : tidy(text);
    if (entry.title.empty()) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("a {} needs a title. Say what it is about", name_of(kind)));
    }
  } else if (!is_detail_key(kind, key)) {
    throw Error(ErrorCode::invalid_argument, fmt::format("a {} has no {}. It has: title, {}", name_of(kind),
                                                         key, join(detail_keys(kind), ", ")));
  } else if (key == "notes") {
    set_notes(entry, text);
  } else {
    entry.details.erase(key);
    entry.add_detail(key, text);
  }
}

}  // namespace

std::string described(EntryId id) {
  return fmt::format("{} {}", name_of(id.kind), id.text());
}

Entry new_entry(Entry draft, const std::string& today) {
  const EntryKind kind = draft.id.kind;
  set_text(draft, "title", draft.title);
  if (auto notes = draft.details.extract("notes")) {
    add_note(draft, notes.mapped());
  }
  if (draft.status.empty()) {
    draft.status = kind == EntryKind::decision ? "accepted" : "open";
  }
  if (kind != EntryKind::todo || draft.priority.empty()) {
    draft.priority = kind == EntryKind::todo ? "medium" : "";
  }
  draft.created = today;
  return draft;
}

Entry changed(const Entry& before, const EntryChange& change, const std::string& today) {
  Entry entry = before;
  if (!change.status.empty()) {
    set_status(entry, change.status, today);
  }
  if (!change.priority.empty() && entry.id.kind == EntryKind::todo) {
    entry.priority = change.priority;
  }
  for (const auto& [key, text] : change.texts) {
    set_text(entry, key, text);
  }
  if (!change.status.empty() && entry.status == "resolved") {
    entry.add_detail("resolution", change.note);
  } else {
    add_note(entry, change.note);
  }
  record_edits(before, entry);
  return entry;
}

Entry superseded(const Entry& old, const Entry& successor) {
  if (old.id.kind != EntryKind::decision || successor.id.kind != EntryKind::decision ||
      old.id == successor.id) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} cannot supersede {}. A decision supersedes another decision",
                            described(successor.id), described(old.id)));
  }
  for (const Entry* party : {&old, &successor}) {
    if (party->superseded_by != 0 && party->superseded_by != successor.id.number) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{} is already superseded by {}. Name that one instead", party->id.text(),
                              EntryId{old.id.kind, party->superseded_by}.text()));
    }
  }
  Entry entry = old;
  entry.status = "superseded";
  entry.superseded_by = successor.id.number;
  entry.successor = successor.uid;
  record_edits(old, entry);
  return entry;
}

}  // namespace planguard
