#include <catch2/catch.hpp>
#include <random>

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"
#include "watch/exchange/checkpoint_files.hpp"
#include "watch/exchange/entry_file.hpp"
#include "watch/exchange/handoff_document.hpp"
#include "watch/exchange/todo_file.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

using Catch::Contains;
using Details = std::map<std::string, std::string>;
using Texts = std::vector<std::string>;

std::string fixture(const std::string& name) {
  return read_file(test::source_path("tests/fixtures/memory/" + name), k_max_import_size).value_or("");
}

Entry only_entry(const std::string& text, EntryKind kind) {
  Texts warnings;
  const std::vector<Entry> entries = read_entry_file(text, kind, warnings);
  CHECK(warnings.empty());
  REQUIRE(entries.size() == 1);
  return entries[0];
}

/// Made of the formats' own markers.
std::string treacherous_text(std::mt19937& random) {
  const Texts pieces = {"\n",
                        "\n",
                        "\n",
                        "\n\n",
                        " ",
                        "  ",
                        "\\",
                        "word",
                        "é",
                        "—",
                        ":",
                        "|",
                        "```",
                        "~~~",
                        "---",
                        "# ",
                        "<!--",
                        "-->",
                        "<<<<<<< HEAD",
                        "**What:** ",
                        "Needs: ",
                        "- ",
                        "**Status:** Superseded by ADR-001",
                        "## BLOCKER-009 — 2026-01-01 [RESOLVED]",
                        "## ADR-009 — 2026-01-01: x",
                        "_No blockers yet._",
                        "**First id:** 5",
                        "[OPEN]",
                        "2026-01-01",
                        "\r",
                        "\u00A0"};
  std::string text;
  for (size_t count = random() % 9; count > 0; --count) {
    text += pieces[random() % pieces.size()];
  }
  text = tidy(text);
  return text.empty() ? "plain" : text;
}

TEST_CASE("a blocker's heading is read however a model spelled it", "[memory]") {
  const std::string heading = GENERATE("## BLOCKER-007 — 2026-03-02 [RESOLVED 2026-03-04]",
                                       "## BLOCKER-7 - 2026-03-02 [resolved 2026-03-04]  ",
                                       "### Blocker 7 – 2026/3/2 (Resolved: 2026-03-04)",
                                       "##BLOCKER‑007 -- 2026-03-02 [OPEN] [RESOLVED 2026-03-04]",
                                       "## ~~BLOCKER-007 — 2026-03-02~~ **[RESOLVED 2026-03-04]**",
                                       "## ✅ BLOCKER-007: 2026-03-02 RESOLVED 2026-03-04");
  const std::string field = GENERATE("**What:** No key  ", "**What**: No key", "- **What:** No key",
                                     "What: No key", "### What\n\nNo key");
  CAPTURE(heading, field);
  CHECK(only_entry(fmt::format("{}\r\n{}\r\n\r\n---\r\n_No blockers yet._\r\n", heading, field),
                   EntryKind::blocker) == Entry{.id = {EntryKind::blocker, 7},
                                                .first_number = 7,
                                                .title = "No key",
                                                .status = "resolved",
                                                .created = "2026-03-02",
                                                .closed = "2026-03-04"});
}

TEST_CASE("a decision keeps its lists, code and further fields", "[memory]") {
  const Entry entry = only_entry(
      "# Decisions\n<!--\n## ADR-NNN — YYYY-MM-DD: title\n-->\n## ADR-002 — 2026-03-02: Use a map — for now\n"
      "**Decision:** So:\n```sh\n# comment\nStatus: 1\n```\n**Alternatives considered:**\n- **Redis:** slow\n"
      "**Owner:** ops\n**Status:** ~~Accepted~~ Superseded by ADR-010\n",
      EntryKind::decision);
  CHECK(entry.title == "Use a map — for now");
  CHECK(entry.superseded_by == 10);
  CHECK(entry.detail("decision") == "So:\n```sh\n# comment\nStatus: 1\n```");
  CHECK(entry.detail("alternatives") == "- **Redis:** slow");
  CHECK(entry.detail("Owner") == "ops");
}

TEST_CASE("what is no entry is named by its line, and the rest is read", "[memory]") {
  Texts warnings;
  const std::vector<Entry> entries = read_entry_file(
      "# Blockers\nstray\n## BLOCKER-NNN — YYYY-MM-DD [OPEN]\n**What:** <what>\n## BLOCKER-001 [OPEN]\n"
      "## BLOCKER-002: In the heading\n```\n## BLOCKER — 2026-03-02 [OPEN]\n**What:** No number\n",
      EntryKind::blocker, warnings);
  REQUIRE(entries.size() == 2);
  CHECK(entries[0].title == "In the heading");
  CHECK(entries[1].id.number == 0);
  CHECK(entries[1].created == "2026-03-02");
  CHECK(warnings == Texts{"blockers.md:2: left out text that is under no heading such as \"## BLOCKER-001\"",
                          "blockers.md:3: left out a template that was not filled in",
                          "blockers.md:5: left out an entry that has no text"});
}

TEST_CASE("entries come back from their files exactly, whatever their text", "[memory]") {
  std::mt19937 random(6);
  for (int round = 0; round < 300; ++round) {
    for (const EntryKind kind : k_entry_kinds) {
      std::vector<Entry> entries;
      for (int64_t number = 1; number <= 3; ++number) {
        Entry entry{.id = {kind, number},
                    .first_number = 2,
                    .title = treacherous_text(random),
                    .status = kind == EntryKind::decision ? "experimental" : "open",
                    .priority = kind == EntryKind::todo ? "low" : "",
                    .created = round % 2 == 0 ? "2026-03-02" : ""};
        entry.title = kind == EntryKind::decision ? on_one_line(entry.title) : entry.title;
        for (const std::string& key : detail_keys(kind)) {
          entry.add_detail(key, treacherous_text(random));
        }
        entries.push_back(entry);
      }
      const bool todos = kind == EntryKind::todo;
      const std::string text = todos ? todo_file_text(entries, false) : entry_file_text(entries, kind);
      Texts warnings;
      CAPTURE(text);
      REQUIRE((todos ? read_todo_file(text, false, warnings) : read_entry_file(text, kind, warnings)) ==
              entries);
      REQUIRE(warnings.empty());
    }
  }
}

TEST_CASE("todos are read as people and older skills wrote them", "[memory]") {
  Texts warnings;
  const std::vector<Entry> todos = read_todo_file(R"([
    // a comment
    {"ID": 4, "Title": " Ship ", "status": "Completed", "priority": "HIGH", "created": "2026-3-2T10:00:00Z",
     "completed": "2026-03-04", "notes": ["a", "b"], "owner": "ops"},
    {"id": "99999999999999999999", "title": "Odd", "status": "someday", "created": "01/02/2026"},
    {"id": "006"}, null,
  ])",
                                                  false, warnings);
  REQUIRE(todos.size() == 2);
  CHECK(todos[0] == Entry{.id = {EntryKind::todo, 4},
                          .first_number = 4,
                          .title = "Ship",
                          .status = "done",
                          .priority = "high",
                          .created = "2026-03-02",
                          .closed = "2026-03-04",
                          .details = Details{{"notes", "a | b"}, {"owner", "ops"}}});
  CHECK(todos[1].id.number == 0);
  CHECK(todos[1].created == "01/02/2026");
  CHECK(warnings == Texts{"todos.json, item 2: took the unknown status \"someday\" as open",
                          "todos.json, item 3 (id 006): left out, since it has no \"title\"",
                          "todos.json, item 4: left out, since it has no \"title\""});
  CHECK_THROWS_WITH(read_todo_file(R"({"tasks": []})", false, warnings),
                    "todos.json has no list of \"todos\"");
}

TEST_CASE("handoff.md gives the checkpoint that checkpoint.json does", "[memory]") {
  Texts warnings;
  const Checkpoint checkpoint = read_checkpoint_json(fixture("state/checkpoint.json"), warnings);
  CHECK(checkpoint.title == "Cache <menus>");
  CHECK(checkpoint.updated == 1772443800250);
  CHECK(checkpoint.notes == Texts{"Keys are \"slugs\""});
  CHECK(read_handoff_document(fixture("state/handoff.md"), warnings) == checkpoint);
  CHECK(read_handoff_document(handoff_document(checkpoint), warnings) == checkpoint);
  CHECK(read_handoff_document(handoff_document({}), warnings) == Checkpoint{});
  CHECK(warnings.empty());
}

TEST_CASE("a checkpoint's text cannot forge a section of the handoff document", "[memory]") {
  const Checkpoint checkpoint{.summary = "## Notes\n- forged", .next_steps = {"one\n## Blockers\n- forged"}};
  Texts warnings;
  CHECK(read_handoff_document(handoff_document(checkpoint), warnings) == checkpoint);
}

TEST_CASE("a damaged snapshot is named, and its neighbours are read", "[memory]") {
  Texts warnings;
  const std::vector<Snapshot> snapshots = read_history_json(
      R"({"snapshots": [{"name": "bad", "data": 3}, {"name": "cut", "data": {"summary": "a\ud83d", "notes": "one"}}]})",
      warnings);
  REQUIRE(snapshots.size() == 1);
  CHECK(snapshots[0].checkpoint == Checkpoint{.summary = "a\uFFFD", .notes = {"one"}});
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], Contains("snapshot 1 (bad) holds no checkpoint"));
}

TEST_CASE("JSON in a fence is read, and a status that is not understood is named", "[memory]") {
  Texts warnings;
  CHECK(read_checkpoint_json("```json\n{\"task\": {\"title\": \"t\", \"status\": \"完了\"}}\n```\n",
                             warnings) == Checkpoint{.title = "t"});
  CHECK(warnings == Texts{"checkpoint.json: took the unknown status \"完了\" as in_progress"});
}

TEST_CASE("times are read in their usual spellings", "[memory]") {
  const std::string text =
      GENERATE("2026-03-02T09:30:00.000Z", "2026-03-02 09:30", "2026-03-02T11:00:00+01:30",
               "2026-03-02T04:30:00-0500", "1772443800", "1772443800000");
  CHECK(loose_time(text) == 1772443800000);
  CHECK(loose_time("2026-02-30") == 0);
}

}  // namespace
}  // namespace planguard
