// Every importer reads every input. What it makes of one must survive an export and a second import.
#include "fuzz/fuzz.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/exchange/checkpoint_files.hpp"
#include "watch/exchange/entry_file.hpp"
#include "watch/exchange/handoff_document.hpp"
#include "watch/exchange/todo_file.hpp"

namespace planguard::fuzz {
namespace {

using Entries = std::vector<Entry>;

std::string words_of(const std::string& text) {
  return on_one_line(replace_all(text, "\u00A0", " "));
}

void expect_round_trip(const std::string& text, const auto& read, const auto& write) {
  auto entries = unless_refused([&] { return read(text); });
  if (!entries) {
    return;
  }
  // An import numbers the entries. The date keeps a title that starts with one from being read as the
  // entry's.
  int64_t number = 0;
  for (Entry& entry : *entries) {
    entry.id.number = ++number;
    entry.created = entry.created.empty() ? "2026-01-01" : entry.created;
  }
  const std::string exported = write(*entries);
  const Entries again = read(exported);
  expect(again.size() == entries->size(), "an export neither loses nor forges an entry");
  expect_same(words_of(write(again)), words_of(exported), "importing an export changes no word");
}

}  // namespace

void examine(std::string_view input) {
  const std::string text = decode_text(input);
  std::vector<std::string> warnings;
  for (const EntryKind kind : {EntryKind::blocker, EntryKind::decision}) {
    expect_round_trip(
        text, [&](const std::string& file) { return read_entry_file(file, kind, warnings); },
        [&](const Entries& entries) { return entry_file_text(entries, kind); });
  }
  for (const bool archive : {false, true}) {
    const auto read = [&](const std::string& file) {
      Entries todos = read_todo_file(file, archive, warnings);
      std::erase_if(todos, [&](const Entry& todo) { return todo.archived != archive; });
      return todos;
    };
    expect_round_trip(text, read, [&](const Entries& todos) { return todo_file_text(todos, archive); });
  }

  unless_refused([&] { return read_history_json(text, warnings); });
  for (const auto& checkpoint : {unless_refused([&] { return read_checkpoint_json(text, warnings); }),
                                 unless_refused([&] { return read_handoff_document(text, warnings); })}) {
    if (checkpoint) {
      const Checkpoint again = read_handoff_document(handoff_document(*checkpoint), warnings);
      expect(again.status == checkpoint->status, "no text forges a handoff document's status");
    }
  }
}

}  // namespace planguard::fuzz
