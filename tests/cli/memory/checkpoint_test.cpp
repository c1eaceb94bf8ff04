#include <catch2/catch.hpp>

#include "support/command_hook_fixture.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Checkpoints : Sandbox {
  Json checkpoint(std::vector<std::string> words, const std::string& session = "s") const {
    words.insert(words.begin(), "checkpoint");
    words.insert(words.end(), {"--session", session});
    return json(words);
  }
  Json shown(const std::string& session = "s") const { return checkpoint({"show"}, session)["checkpoint"]; }

  void copy_state() const {
    for (const std::string name : {"checkpoint.json", "checkpoint-history.json", "handoff.md"}) {
      write(".opencode/state/" + name, read(source_path("tests/fixtures/memory/state/" + name)));
    }
  }
};

TEST_CASE_METHOD(Checkpoints, "a save changes only the given fields of its own session", "[checkpoint]") {
  checkpoint(
      {"save", "--title", "Cache", "--next", "a, b", "--next", "[c]", "--note", "n", "--blocker", "b"});
  CHECK(shown()["next_steps"] == Json::array({"a, b", "[c]"}));
  checkpoint({"save", "--status", "blocked", "--next", "d", "--blocker", ""});
  const Json state = shown();
  CHECK(state["title"] == "Cache");
  CHECK(state["status"] == "blocked");
  CHECK(state["next_steps"] == Json::array({"d"}));
  CHECK(state["notes"] == Json::array({"n"}));
  CHECK(state["blockers"] == Json::array());
  CHECK_THAT(run({"checkpoint", "show", "--session", "other"}).err, Contains("has no checkpoint"));
  CHECK_THAT(run({"checkpoint", "show", "--session", "s", "--markdown"}).out,
             Contains("# Handoff — Cache\n") && Contains("## Next Steps\n\n- [ ] d\n"));
}

TEST_CASE_METHOD(Checkpoints, "restore replaces, and both it and clear can be undone", "[checkpoint]") {
  checkpoint({"save", "--title", "early", "--snapshot", "safe"});
  checkpoint({"save", "--title", "late", "--summary", "added later"});
  const std::string undo = checkpoint({"restore", "safe"})["undo_snapshot"].text();
  CHECK(shown()["title"] == "early");
  CHECK(shown()["summary"].text().empty());
  checkpoint({"restore", undo});
  CHECK(shown()["summary"] == "added later");

  const std::string undo_clear = checkpoint({"clear"})["undo_snapshot"].text();
  CHECK(run({"checkpoint", "show", "--session", "s"}).status == 1);
  checkpoint({"restore", undo_clear});
  CHECK(shown()["title"] == "late");
  CHECK_THAT(run({"checkpoint", "restore", "sfae", "--session", "s"}).err,
             Contains("It has: ") && Contains("safe"));

  checkpoint({"clear", "--purge"});
  CHECK(checkpoint({"list"})["snapshots"] == Json::array());
}

TEST_CASE_METHOD(Checkpoints, "files touched are the allowed writes of a session and its subagents",
                 "[checkpoint]") {
  REQUIRE(try_write("s", "plan", plan_file("s")).status == 0);
  REQUIRE(try_write("s", "plan", "src/denied.c").status == 2);
  REQUIRE(try_write("s", "build", "src/a.c").status == 0);
  REQUIRE(try_write("s", "build", "./src/a.c").status == 0);
  REQUIRE(try_write("other", "build", "src/other.c").status == 0);
  REQUIRE(hook(request("compact", "s", "build")).status == 0);
  CHECK(checkpoint({"list"})["snapshots"][0]["kind"] == "automatic");

  Json child = request("tool", "child", "general", {{"tool", "write"}, {"input", {{"path", "src/b.c"}}}});
  child["session"]["parent"] = "s";
  REQUIRE(hook(child).status == 0);
  CHECK(shown()["files_touched"] == Json::array({"src/a.c", "src/b.c"}));
}

TEST_CASE_METHOD(Checkpoints, "the context takes up a checkpoint at a compaction, and only then",
                 "[checkpoint]") {
  CHECK(context("s", "build")["context"].text().empty());
  checkpoint({"save", "--title", "Cache the menus"});
  json({"worklog", "todo", "add", "Tell operations"});
  CHECK(context("s", "build")["context"].text().empty());
  hook(request("compact", "s", "build"));
  CHECK_THAT(context("s", "build")["context"].text(),
             Contains("Cache the menus") && Contains("Tell operations"));
  CHECK_THAT(context("second", "build")["context"].text(),
             !Contains("Cache the menus") && Contains("Tell operations"));
}

TEST_CASE_METHOD(Checkpoints, "importing again adds nothing and undoes no progress", "[checkpoint]") {
  copy_state();
  const Json first = checkpoint({"import"});
  CHECK(first["snapshots_imported"] == 2);
  CHECK(first["warnings"] == Json::array());
  CHECK(shown()["updated_at"] == "2026-03-02T09:30:00.250Z");
  CHECK(checkpoint({"show", "safe"})["checkpoint"]["title"] == "Second try");

  checkpoint({"save", "--title", "Progress"});
  checkpoint({"import"});
  CHECK(shown()["title"] == "Progress");
  CHECK(checkpoint({"list"})["snapshots"].size() == 2);
  CHECK(read(".opencode/state/checkpoint.json") ==
        read(source_path("tests/fixtures/memory/state/checkpoint.json")));
}

TEST_CASE_METHOD(Checkpoints, "an import keeps the checkpoint that it replaces", "[checkpoint]") {
  copy_state();
  checkpoint({"save", "--title", "Mine"});
  checkpoint({"restore", checkpoint({"import"})["undo_snapshot"].text()});
  CHECK(shown()["title"] == "Mine");
}

TEST_CASE_METHOD(Checkpoints, "an import names a damaged file and takes what it can", "[checkpoint]") {
  CHECK_THAT(run({"checkpoint", "import", "--session", "s"}).err,
             Contains(".opencode/state has no checkpoint.json"));
  copy_state();
  write(".opencode/state/checkpoint.json", R"({"task": {"tit)");
  write(".opencode/state/checkpoint-history.json", "42");
  const Outcome outcome = run({"checkpoint", "import", "--session", "s"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("checkpoint.json") && Contains("took the checkpoint from handoff.md") &&
                              Contains("could not read checkpoint-history.json"));
  CHECK(shown()["title"] == "Cache <menus>");
}

TEST_CASE_METHOD(Checkpoints, "files touched survive a clock that is set back and a rotated log",
                 "[checkpoint]") {
  const std::string log = "~/.local/share/planguard/verdicts.jsonl";
  REQUIRE(try_write("s", "build", "before.c").status == 0);
  checkpoint({"save", "--title", "t"});
  Json record = parse_json(read(log), "the log");
  record["time"] = record["time"].integer() - 3'600'000;
  record["paths"] = Json::array({path("earlier.c")});
  write(log, read(log) + json_text(record) + "\n");
  REQUIRE(shell("cd ~/.local/share/planguard && mv verdicts.jsonl verdicts.1.jsonl").status == 0);
  REQUIRE(try_write("s", "build", "after.c").status == 0);
  CHECK(shown()["files_touched"] == Json::array({"before.c", "earlier.c", "after.c"}));
}

TEST_CASE_METHOD(Checkpoints, "a restored checkpoint does not take up the files touched since",
                 "[checkpoint]") {
  REQUIRE(try_write("s", "build", "kept.c").status == 0);
  checkpoint({"save", "--snapshot", "safe"});
  REQUIRE(try_write("s", "build", "undone.c").status == 0);
  checkpoint({"restore", "safe"});
  CHECK(shown()["files_touched"] == Json::array({"kept.c"}));
}

TEST_CASE_METHOD(Checkpoints, "saves at the same moment lose no field and no snapshot", "[checkpoint]") {
  std::vector<Process> saves;
  for (const std::string field : {"--title", "--objective", "--summary", "--next", "--note", "--blocker"}) {
    saves.push_back(start({"checkpoint", "save", "--session", "s", field, "given", "--snapshot", "same"}));
  }
  for (Process& save : saves) {
    CHECK(save.wait().status == 0);
  }
  const Json state = shown();
  for (const char* key : {"title", "objective", "summary", "next_steps", "notes", "blockers"}) {
    CHECK_THAT(json_text(state[key]), Contains("given"));
  }
  CHECK(checkpoint({"list"})["snapshots"].size() == 6);
}

TEST_CASE_METHOD(Checkpoints, "a person finds a session's checkpoint and carries it into a new one",
                 "[checkpoint]") {
  context("old", "build");
  checkpoint({"save", "--title", "Cache the menus", "--next", "Evict"}, "old");
  write("../elsewhere/.planguard.yaml", "");
  hook(request("context", "far", "build", {{"cwd", path("../elsewhere")}}));
  checkpoint({"save", "--title", "Another project"}, "far");
  const Json listed = json({"checkpoint", "list"})["checkpoints"];
  REQUIRE(listed.size() == 1);
  CHECK(listed[0]["session"] == "old");
  CHECK(json({"status"})["checkpoints"] == listed);
  CHECK_THAT(run({"status"}).out, Contains("old [in_progress] Cache the menus"));

  checkpoint({"save", "--title", "Mine"});
  CHECK_THAT(context("s", "build")["context"].text(), !Contains("Evict"));
  const std::string undo = checkpoint({"copy", "--from", "old"})["undo_snapshot"].text();
  CHECK_THAT(context("s", "build")["context"].text(), Contains("Evict"));
  checkpoint({"save", "--title", "Carried on"});
  CHECK(shown("old")["title"] == "Cache the menus");
  CHECK(checkpoint({"show", undo})["checkpoint"]["title"] == "Mine");
  CHECK_THAT(run({"checkpoint", "copy", "--from", "nobody", "--session", "s"}).err,
             Contains("nobody has no checkpoint"));
}

TEST_CASE_METHOD(Checkpoints, "taking over a plan brings its checkpoint, but replaces none", "[checkpoint]") {
  const std::string plan = plan_file("old");
  write(plan, "# Cache\n- [ ] Evict\n");
  checkpoint({"save", "--title", "Halfway there"}, "old");
  REQUIRE(try_write("s", "build", "mine.c").status == 0);
  hook(request("compact", "s", "build"));
  CHECK_THAT(context("s", "build")["context"].text(), !Contains("Halfway there"));
  json({"plans", "adopt", plan, "--session", "s"});
  CHECK_THAT(context("s", "build")["context"].text(), Contains("Halfway there") && Contains("mine.c"));

  checkpoint({"save", "--title", "Its own"}, "busy");
  json({"plans", "adopt", plan, "--session", "busy"});
  CHECK(shown("busy")["title"] == "Its own");
}

TEST_CASE_METHOD(Checkpoints, "a Gemini path that can be read in four ways is one touched file",
                 "[checkpoint]") {
  REQUIRE(HostSession(*this, "gemini", "s").passes("before-write", input("file_path", "@a%20b.c")));
  checkpoint({"save"});
  CHECK(shown()["files_touched"].size() == 1);
}

TEST_CASE_METHOD(Checkpoints, "another tool's checkpoint.json is refused, and empties nothing",
                 "[checkpoint]") {
  checkpoint({"save", "--title", "Mine"});
  write(".opencode/state/checkpoint.json",
        GENERATE(R"({"version": 3, "epoch": 12, "loss": 0.2})",
                 R"({"updatedAt": "2026-03-02T09:30:00Z", "step": 4})",
                 R"({"status": "running", "offset": 10, "file": "a.csv"})",
                 R"({"task": {"id": 4}, "shard": 1})", R"({"task": "train", "epoch": 3, "loss": 0.2})",
                 R"({"version": 2})"));
  const Outcome outcome = run({"checkpoint", "import", "--session", "s"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("holds no checkpoint"));
  CHECK(shown()["title"] == "Mine");
}

TEST_CASE_METHOD(Checkpoints, "reading creates no store, and shows no control characters", "[checkpoint]") {
  CHECK(checkpoint({"list"})["snapshots"] == Json::array());
  CHECK(json({"worklog", "todo", "list"})["todos"] == Json::array());
  CHECK_FALSE(exists(store()));
  checkpoint({"save", "--title", "\x1b[2J", "--note", "\x1b[2J"});
  CHECK_THAT(run({"checkpoint", "show", "--session", "s"}).out, !Contains("\x1b") && Contains("\\x1b[2J"));
}

}  // namespace
}  // namespace planguard::test
