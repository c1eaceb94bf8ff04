#include <catch2/catch.hpp>
#include <filesystem>

#include "policy/base/text.hpp"
#include "support/command_hook_fixture.hpp"
#include "watch/store/verdict_log.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

std::string disk_state(const Sandbox& box) {
  return box.shell("find ~ -printf '%p %s %T@\\n' -type f -exec cksum {} \\; | sort").out;
}

std::string decisions_in(const Json& document) {
  std::vector<std::string> decisions;
  for (const Json& verdict : document["verdicts"]) {
    decisions.push_back(text_member(verdict, "decision"));
  }
  return join(decisions, " ");
}

TEST_CASE("check explains each verdict by its rule, file and line") {
  const Sandbox box;
  box.project_policy("agents:\n  '*':\n    deny:\n      - .env\n");
  const Outcome outcome = box.run({"check", "src/a.c", ".env"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.out,
             Contains("allow  src/a.c") && Contains("deny   .env") && Contains(".planguard.yaml:4"));
  CHECK_THAT(outcome.err, Contains("stops writes, not reads"));
  CHECK(box.run({"check", "src/a.c"}).status == 0);
  CHECK(box.run({"check", "--agent", "plan", "src/a.c"}).status == 2);
  CHECK(box.run({"check", "--", "--json"}).out.starts_with("allow  --json"));
}

TEST_CASE("check protects for a session what the hook of its host does") {
  Sandbox box;
  const HostSession session(box, "gemini");
  session.send("session-start");
  session.send("before-agent-plan");
  CHECK_THAT(session.denial("before-write", input("file_path", ".gemini/settings.json")),
             Contains("part of the guard"));
  CHECK(box.run({"check", "--json", "--session", "main", ".gemini/settings.json"})
            .json()["verdicts"][0]["rule"] == "self-protect");
  CHECK(box.run({"check", ".gemini/settings.json"}).status == 0);
}

TEST_CASE("check reads lists and patches") {
  const Sandbox box;
  box.write("try.yaml", "agents: {build: {deny: [b]}}");
  const std::string list = GENERATE(as<std::string>(), "a\nb\n",
                                    "\xEF\xBB\xBF"
                                    "a\r\n\r\nb",
                                    std::string("a\0b\0", 4),
                                    std::string("\xFF\xFE"
                                                "a\0\n\0b\0",
                                                8));
  CHECK(decisions_in(box.run({"check", "--stdin", "--json", "--policy", "try.yaml"}, list).json()) ==
        "allow deny");
  const std::string patch =
      "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** End Patch\n";
  CHECK(decisions_in(box.run({"check", "--patch", "-", "--json", "--policy", "try.yaml"}, patch).json()) ==
        "allow deny");
  CHECK(box.run({"check", "--patch", "-"}, "nonsense").status == 2);
}

TEST_CASE("check reads the names that git puts in quotes") {
  const Sandbox box;
  const std::vector<std::string> names = {"docs/a\tb\\c\"d", "docs/é.md"};
  for (const std::string& name : names) {
    box.write(name, "");
  }
  const std::string listing = box.shell("git init -q && git add docs && git ls-files").out;
  REQUIRE_THAT(listing, Contains("\\303"));
  const Json verdicts = box.run({"check", "--stdin", "--json"}, listing).json()["verdicts"];
  CHECK(verdicts[0]["path"] == names[0]);
  CHECK(verdicts[1]["path"] == names[1]);
}

TEST_CASE("dry runs write nothing anywhere, with or without a store") {
  const Sandbox box;
  const int store = GENERATE(0, 1, 2);
  const std::string plan = store > 0 ? box.plan_file("a") : "none.md";
  if (store == 2) {  // As another SQLite program leaves it.
    std::filesystem::remove(box.store() + "-wal");
    std::filesystem::remove(box.store() + "-shm");
  }
  box.write(plan, "unrecorded");
  const std::string before = disk_state(box);
  CHECK(box.run({"check", "--agent", "plan", "--session", "a", plan}).status == (store > 0 ? 0 : 2));
  CHECK(box.run({"check", "--agent", "plan", "--session", "new", "x"}).status == 2);
  for (const std::vector<std::string>& words :
       {std::vector<std::string>{"policy", "show"}, {"policy", "test"}, {"log"}, {"events"}}) {
    CHECK(box.run(words).status == 0);
  }
  CHECK(disk_state(box) == before);
}

TEST_CASE("policy show gives each setting's origin, and policy test fails on a wrong expectation") {
  const Sandbox box;
  box.project_policy(
      "plans:\n  directory: docs/plans\ntests:\n  - {agent: plan, write: a.c, expect: deny}\n  - {agent: "
      "build, write: a.c, expect: deny}\n");
  CHECK(box.json({"policy", "show"})["settings"][0] == Json{{"key", "plans.directory"},
                                                            {"value", box.path("docs/plans")},
                                                            {"origin", box.path(".planguard.yaml:2")}});
  const Outcome outcome = box.run({"policy", "test"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, Contains("FAIL  .planguard.yaml:5") && Contains("1 passed, 1 failed"));
  box.project_policy(box.run({"policy", "template"}).out);
  CHECK(box.run({"policy", "test"}).status == 0);
}

TEST_CASE("the log keeps paths and reasons, never contents or commands") {
  const Sandbox box;
  box.hook(box.request("tool", "a", "plan",
                       {{"tool", "write"}, {"input", {{"path", "a.c"}, {"content", "hunter2"}}}}));
  box.hook(box.request("tool", "a", "plan", {{"tool", "shell"}, {"input", {{"command", "hunter2 --go"}}}}));
  box.hook(box.request("tool", "a", "plan", {{"tool", "patch"}, {"input", {{"patchText", "hunter2"}}}}));
  box.try_write("b", "build", "b.c");
  CHECK(decisions_in(box.json({"log"})) == "deny deny deny allow");
  CHECK(decisions_in(box.json({"log", "--denied", "--limit", "2"})) == "deny deny");
  CHECK(box.json({"log", "--session", "b"})["verdicts"][0]["paths"] == Json::array({box.path("b.c")}));
  CHECK(box.shell("grep -r hunter2 ~").status == 1);
  CHECK(box.shell("cd ~/.local/share/planguard && find . -printf '%m\\n' | sort -u").out == "600\n700\n");
}

TEST_CASE("the log stays within its bound, and a torn record or a failed write spoils nothing") {
  const Sandbox box;
  const std::string log = box.path("~/.local/share/planguard/verdicts.jsonl");
  for (const char* file : {"dropped.c", "older.c"}) {
    box.try_write("a", "build", file);
    std::filesystem::resize_file(log, k_verdict_file_size - 10);
  }
  box.try_write("a", "build", "torn.c");
  std::filesystem::resize_file(log, 40);
  box.try_write("a", "build", "newer.c");
  CHECK_THAT(box.run({"log"}).out, Contains("older.c") && Contains("newer.c") && !Contains("dropped.c"));

  std::filesystem::remove(log);
  std::filesystem::create_directory(log);
  CHECK(box.try_write("a", "build", "a.c").status == 0);
}

TEST_CASE("replay lists the verdicts that a candidate policy would change") {
  const Sandbox box;
  box.try_write("a", "plan", box.plan_file("a"));
  box.try_write("a", "plan", "notes/x");
  box.hook(box.request("tool", "kid", "general",
                       {{"session", {{"parent", "a"}}}, {"tool", "write"}, {"input", {{"path", "a.c"}}}}));
  box.hook(box.request("tool", "a", "plan", {{"tool", "docs_search"}}));
  box.try_write("a", "build", "site.pem");
  box.try_write("a", "build", "a.c");
  box.write("same.yaml", "");
  CHECK(box.json({"policy", "replay", "--policy", "same.yaml"})["changed"] == 0);
  box.write("next.yaml",
            "agents: {plan: {allow: [notes/]}, '*': {deny: ['*.pem']}}\ntools: {read_only: [docs_search]}");
  const Json replay = box.json({"policy", "replay", "--policy", "next.yaml"});
  CHECK(replay["replayed"] == 6);
  CHECK(decisions_in(replay) == "allow allow deny");
}

TEST_CASE("a mistyped command line gets the nearest spelling, as JSON if that was asked for") {
  const Sandbox box;
  CHECK_THAT(box.run({"plans", "lsit"}).err, Contains("Did you mean `list`?"));
  CHECK_THAT(box.run({"approve", "x"}).err, Contains("Did you mean `plans approve`?"));
  CHECK_THAT(box.run({"check", "--agnet", "plan", "x"}).err, Contains("Did you mean `--agent`?"));
  CHECK_THAT(box.run({"plans", "restore", "x"}).err, Contains("needs --version N"));
  const Outcome outcome = box.run({"log", "--bad", "--json"});
  CHECK(outcome.status == 1);
  CHECK(parse_json(outcome.err, "standard error")["error"]["code"] == "invalid_argument");
  CHECK_THAT(box.run({"plans", "diff", "--help"}).out, Contains("--from N"));
  CHECK(box.run({"--version"}).out.starts_with("planguard 1."));
}

}  // namespace
}  // namespace planguard::test
