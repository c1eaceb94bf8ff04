#include "watch/worklog/merge.hpp"

#include <catch2/catch.hpp>

#include "watch/exchange/conflicts.hpp"
#include "watch/exchange/day_file.hpp"
#include "watch/worklog/entry_merge.hpp"
#include "watch/worklog/history.hpp"
#include "watch/worklog/notes.hpp"

namespace planguard {
namespace {

using Entries = std::vector<Entry>;
using Texts = std::vector<std::string>;

/// As another program's file has it, with no uid.
Entry foreign_todo(const std::string& priority = "low") {
  return {
      .id = {EntryKind::todo, 1}, .first_number = 1, .title = "t", .status = "open", .priority = priority};
}

Entry own_decision(const std::string& title, int64_t number = 1) {
  Entry entry{
      .id = {EntryKind::decision, number}, .first_number = number, .title = title, .status = "accepted"};
  entry.uid = derived_uid(entry);
  return entry;
}

Entry edited(const Entry& before, const std::function<void(Entry&)>& edit) {
  Entry after = before;
  edit(after);
  record_edits(before, after);
  return after;
}

Entry noted(Entry entry, const Texts& notes) {
  for (const std::string& note : notes) {
    add_note(entry, note);
  }
  return entry;
}

MergeReport import_into(Entries& entries, const Entries& incoming) {
  return merge_entries(entries, incoming, {"folder", true});
}

TEST_CASE("an import takes the file's changes and keeps those made here", "[memory]") {
  Entries ours;
  Entry theirs = noted(foreign_todo(), {"shared"});
  import_into(ours, {theirs});
  ours[0] = noted(edited(ours[0], [](Entry& entry) { entry.status = "done"; }), {"ours"});
  CHECK(import_into(ours, {theirs}).unchanged == 1);

  theirs.priority = "high";
  CHECK(import_into(ours, {noted(theirs, {"theirs"})}).updated == 1);
  CHECK(ours[0].status == "done");
  CHECK(ours[0].priority == "high");
  CHECK(ours[0].detail("notes") == "shared | ours | theirs");
}

TEST_CASE("each edit by hand replaces the last, even one back to the first value", "[memory]") {
  Entries ours;
  for (const std::string priority : {"low", "high", "medium", "low", "low", "high"}) {
    import_into(ours, {foreign_todo(priority)});
    REQUIRE(ours.size() == 1);
    CHECK(ours[0].priority == priority);
  }
}

TEST_CASE("a renumbered decision is still the one that supersedes", "[memory]") {
  Entries ours = {own_decision("ours")};
  Entries theirs = {{.id = {EntryKind::decision, 1}, .first_number = 1, .title = "new", .status = "accepted"},
                    {.id = {EntryKind::decision, 2},
                     .first_number = 2,
                     .title = "old",
                     .status = "superseded",
                     .superseded_by = 1}};
  link_successors(theirs);
  CHECK(import_into(ours, theirs).warnings ==
        Texts{"decision \"new\" is now ADR-003, since ADR-001 is taken"});
  CHECK(ours[2].superseded_by == 3);
  CHECK(import_into(ours, theirs).unchanged == 2);
}

TEST_CASE("an older copy undoes nothing, and an edit back to an old value counts", "[memory]") {
  const Entry first = own_decision("first");
  const Entry second = edited(first, [](Entry& entry) { entry.title = "second"; });
  const Entry back = edited(second, [](Entry& entry) { entry.title = "first"; });
  Entries ours = {second};
  CHECK(import_into(ours, {first}).unchanged == 1);
  CHECK(import_into(ours, {back}).updated == 1);
  CHECK(import_into(ours, {second}).unchanged == 1);
  CHECK(ours == Entries{back});
}

TEST_CASE("what both sides edited is kept, and both come to the same entry", "[memory]") {
  const auto rewritten = [](const std::string& word) {
    return edited(own_decision("first"), [&](Entry& entry) {
      entry.title = word;
      entry.details["context"] = word;
    });
  };
  const Entry both = merged_entry(rewritten("here"), rewritten("there"));
  CHECK(both == merged_entry(rewritten("there"), rewritten("here")));
  CHECK(both.title == "here");
  CHECK(both.detail("notes") == "Also titled: there");
  CHECK(both.detail("context") == "here | there");
  CHECK(merged_entry(rewritten("there"), both) == both);
}

TEST_CASE("notes with bars in them stay whole, and a removed note stays removed", "[memory]") {
  const Entry base = noted(own_decision("d"), {"again"});
  const Entry both =
      merged_entry(noted(base, {"ls | wc", "| a | b |", "again"}), noted(base, {"cat | wc", "make || true"}));
  CHECK(both.detail("notes") == "again | ls | wc | | a | b | | again | cat | wc | make || true");
  CHECK(merged_entry(both, noted(base, {"cat | wc"})) == both);

  Entry trimmed = both;
  set_notes(trimmed, "ls | wc | mended");
  CHECK(merged_entry(trimmed, noted(both, {"new"})).detail("notes") == "ls | wc | mended | new");
}

TEST_CASE("an entry that was pasted from another, mark and all, is a new one", "[memory]") {
  const Entry original = own_decision("original");
  Entry pasted = own_decision("pasted", 2);
  pasted.uid = original.uid;
  Entries ours = {original};
  Entries file = {pasted, original};
  part_pasted_entries(file);
  CHECK(import_into(ours, file).added == 1);
  CHECK(import_into(ours, file).unchanged == 2);
  CHECK(ours[0] == original);
}

TEST_CASE("a conflict has two sides, whichever style git wrote it in", "[memory]") {
  CHECK(sides_of_conflict("a\n<<<<<<< HEAD\r\nb\n||||||| base\nc\n=======\r\nd\n>>>>>>> main\n=======\n",
                          "f") == Texts{"a\nb\n=======\n", "a\nd\n=======\n"});
  CHECK_THROWS_WITH(sides_of_conflict("a\n<<<<<<< HEAD\nb\n", "f"),
                    Catch::StartsWith("f:2: this merge conflict"));
}

TEST_CASE("a day's text can forge neither a section nor a conflict", "[memory]") {
  Entry section{
      .id = {EntryKind::log}, .first_number = 5, .title = "Checkpoint — 00:00", .created = "2026-03-02"};
  section.add_detail(
      "text", "## Summary\n\\## x\n<<<<<<< a\n=======\n>>>>>>> b\n<!-- planguard 0123456789abcdef -->\n# t");
  section.uid = derived_uid(section);
  const std::string text = day_file_text({section}, section.created);
  CHECK(sides_of_conflict(text, "f").size() == 1);
  CHECK(read_day_file(text, section.created) == Entries{section});
}

}  // namespace
}  // namespace planguard
