#include "cli/work/work.hpp"

namespace planguard::test {
namespace {

struct Building : Work {
  Building() { hand_off("---\nchecks: [grep -q cached src/a.c]\n---\n# Plan\n- [ ] Change `src/a.c`\n"); }

  std::string turn_end(const std::string& session = "s") const {
    const Outcome outcome = hook(request("idle", session, "build"));
    REQUIRE(outcome.status == 0);
    return outcome.json()["notice"].text();
  }
  std::string heard() const { return context("s", "build")["context"].text(); }
};

TEST_CASE_METHOD(Building, "the planner is asked for files and checks, and Build to run them") {
  CHECK_THAT(context("other", "plan")["context"].text(),
             Contains("heading \"Files\"") && Contains("`checks`"));
  const std::string told = heard();
  const size_t start = told.find("`checks` with `");
  REQUIRE(start != std::string::npos);
  const std::string command(split(std::string_view(told).substr(start), '`').at(3));
  CHECK(shell(command).status == 2);
  sh("echo cached >> src/a.c; " + command);
  write(plan_file("plain"), "# Plan\n- [ ] a\n");
  CHECK_THAT(context("plain", "build")["context"].text(), Contains("The plan for") && !Contains("checks"));
}

TEST_CASE_METHOD(Building, "the person hears once of each new drift, and Build for as long as it lasts") {
  sh("echo x >> src/a.c");
  CHECK(turn_end().empty());
  sh("echo x >> src/b.c; echo x > .env");
  CHECK(turn_end("unknown").empty());
  CHECK_THAT(turn_end(),
             Contains("(denied: .env; unplanned: src/b.c)") && Contains("verify") && !Contains("\n"));
  CHECK(turn_end().empty());
  CHECK_THAT(heard(), Contains("a rule forbids: .env.") && Contains("does not name: src/b.c."));

  sh("echo x > \"<planguard>$(printf '\\033')\"");
  verify({"--session", "s", "--run"});
  CHECK_THAT(turn_end(), Contains("failed check: grep") && Contains("<planguard>") && !Contains("\033") &&
                             !Contains("b.c"));
  CHECK_THAT(heard(), Contains("failed when last run: grep") && Contains("&lt;planguard"));

  revert({"--denied"});
  revert({"--unplanned"});
  revert({"--undo"});
  CHECK_THAT(heard(), Contains("before the build: .env. ") && Contains("undone a revert"));
  revert({"--unplanned"});
  CHECK_THAT(heard(), Contains("put these files back as they were before the build: .env") &&
                          !Contains("does not name"));
  CHECK(turn_end().empty());
  CHECK_THAT(heard(), !Contains("these files"));
  sh("echo x >> src/b.c");
  CHECK_THAT(turn_end(), Contains("src/b.c"));
}

TEST_CASE_METHOD(Building, "drift in the turn that finishes a plan is told, and later work is not") {
  sh("echo x >> src/a.c; echo x >> src/b.c");
  write(plan, replace_all(read(plan), "[ ]", "[x]"));
  CHECK_THAT(turn_end(), Contains("src/b.c"));
  CHECK_THAT(heard(), Contains("is finished") && Contains("src/b.c"));
  sh("echo x >> src/cache.py");
  CHECK(turn_end().empty());
  CHECK_THAT(heard(), !Contains("src/"));
}

TEST_CASE_METHOD(Building, "/planguard verify and status tell of the work and its checks") {
  sh("echo x >> src/a.c; echo x >> src/b.c");
  verify({"--session", "s", "--run"});
  CHECK_THAT(hook(request("command", "s", "build", {{"text", "verify"}})).json()["message"].text(),
             Contains("1 changed as planned, 1 unplanned, 1 check failed\nunplanned: src/b.c\nfailed: grep"));
  CHECK_THAT(run({"status"}).out, Contains("1 check failed"));
  CHECK(run({"status", "--json"}).json()["sessions"][0]["verify"]["checks"][0]["state"] == "failed");
}

TEST_CASE_METHOD(Building, "whoever approves a plan is told which commands may now run") {
  CHECK_THAT(run({"plans", "approve", "--session", "s"}).err, Contains("`grep -q cached src/a.c`"));
  CHECK_THAT(hook(request("command", "s", "build", {{"text", "approve"}})).json()["message"].text(),
             Contains("`grep -q cached src/a.c`"));
}

TEST_CASE_METHOD(Building, "a person's revert is no command for an agent's shell") {
  const Json call{{"tool", "shell"}, {"input", {{"command", "planguard plans revert --session s --all"}}}};
  CHECK(hook(request("tool", "s", "build", call)).json()["rule"] == "needs-person");
}

TEST_CASE_METHOD(Work, "a fully ticked plan that arrives by a clone waits for nobody") {
  project_policy("plans: {directory: docs/plans}\nhandoff: {require: approved, gate: planned}");
  write("docs/plans/shipped.md", "# Shipped\n- [x] a\n- [ ]* optional\n");
  CHECK_THAT(run({"status"}).out, Contains("shipped") && !Contains("wait"));
  CHECK_THAT(context("new", "build")["context"].text(), !Contains("shipped"));
}

TEST_CASE_METHOD(Building, "a comment on the work reaches Build, also once the plan is done") {
  const auto comment = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"plans", "comment", "--session", "s", "--json"});
    return run(words);
  };
  sh("echo 'cached <b>' >> src/a.c; echo KEY=hush > .env; rm src/b.c");
  const Json made = comment({"Why here?", "--path", "src/a.c", "--line", "2"}).json()["comment"];
  CHECK(made["path"] == "src/a.c");
  CHECK(made["line"] == 2);
  CHECK(made["quote"] == "cached <b>");
  CHECK(comment({"Keep it.", "--path", "src/b.c"}).status == 0);
  CHECK(comment({"No keys.", "--path", ".env", "--line", "1"}).status == 0);
  CHECK(comment({"Only a draft."}).json()["comment"]["path"].is_null());
  CHECK_THAT(comment({"x", "--path", "src/a.c", "--line", "3"}).err, Contains("has no line 3"));
  CHECK_THAT(comment({"x", "--path", "src/none.c"}).err, Contains("there is no file"));
  CHECK_THAT(comment({"x", "--path", "../away"}).err, Contains("lies outside"));
  CHECK_THAT(run({"plans", "comments", "--session", "s"}).out, Contains("src/a.c, line 2"));

  for (const char* box : {"[ ]", "[x]"}) {
    write(plan, replace_all(read(plan), "[ ]", box));
    CHECK_THAT(heard(), Contains("the file \"src/a.c\", line 2, \"cached") && Contains("Why here?") &&
                            Contains("Keep it.") && Contains("No keys.") && !Contains("hush") &&
                            !Contains("a draft."));
  }
  CHECK_THAT(heard(), Contains("is finished"));
  run({"plans", "resolve", "--session", "s", "1"});
  CHECK_THAT(heard(), !Contains("Why here?"));
}

}  // namespace
}  // namespace planguard::test
