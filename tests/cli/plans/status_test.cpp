#include <catch2/catch.hpp>

#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Checkouts : Sandbox {
  Checkouts() {
    project_policy("plans: {directory: docs/plans}");
    git("init -q -b main && git add . && git -c user.name=t -c user.email=t@t commit -qm first");
  }

  void git(const std::string& script) const { REQUIRE(shell("git " + script).status == 0); }

  /// Starts a planner in a new worktree, with a plan, and returns to the main checkout.
  void plan_in_worktree(const std::string& name) {
    git("worktree add -q -b topic/" + name + " ../" + name);
    cwd = path("~/" + name);
    write(plan_file(name), "# " + name + "\n");
    try_write(name, "plan", cwd + "/src/" + name + ".c");
    cwd = project;
  }
};

TEST_CASE_METHOD(Checkouts, "status and the list cover every worktree of the repository") {
  plan_in_worktree("cache");
  plan_in_worktree("login");
  CHECK_THAT(run({"status"}).out, Contains("~/cache (topic/cache)") && Contains("~/login (topic/login)") &&
                                      Contains("src/cache.c") && !Contains("No session"));
  const Json sessions = json({"status"})["sessions"];
  REQUIRE(sessions.size() == 2);
  CHECK(sessions[0]["worktree"] == path("~/login"));
  CHECK(sessions[0]["branch"] == "topic/login");
  CHECK(run({"plans", "list", "--names"}).out == "1700000000000-cache\n1700000000000-login\n");
  CHECK(json({"plans", "approve", "1700000000000-cache"})["plan"]["project"] == path("~/cache"));

  git("worktree remove --force ../cache");
  CHECK_THAT(run({"status"}).out, Contains("~/cache (removed)"));

  git("clone -q . ../clone");
  cwd = path("~/clone");
  CHECK(json({"status"})["sessions"].empty());
}

TEST_CASE_METHOD(Checkouts, "status knows a worktree however the host spells it") {
  REQUIRE(shell("ln -s \"$PWD\" ../link").status == 0);
  for (const std::string& spelling : {std::string(), project + "/", path("~/link")}) {
    const Json request = {
        {"event", "context"}, {"session", {{"id", "a"}}}, {"agent", "plan"}, {"cwd", spelling}};
    REQUIRE(run({"hook"}, json_text(request)).status == 0);
    CHECK(json({"status"})["sessions"][0]["worktree"] == project);
  }
}

TEST_CASE_METHOD(Checkouts, "status follows a session, and a subagent, into a worktree") {
  context("a", "build");
  git("worktree add -q -b entered ../entered && git worktree add -q -b isolated ../isolated");
  cwd = path("~/entered");
  context("a", "build");
  cwd = path("~/isolated");
  Json child = request("context", "child", "general");
  child["session"]["parent"] = "a";
  hook(child);
  cwd = project;
  CHECK_THAT(run({"status"}).out, Contains("~/entered (entered)") && Contains("~/isolated (isolated)"));
}

TEST_CASE_METHOD(Checkouts, "status counts the work against the plan") {
  write(plan_file("a"), "Change `src/a.c` and `src/b.c`.\n");
  CHECK(json({"status"})["sessions"][0]["verify"].is_null());
  REQUIRE(context("a", "build")["handoff"] == true);
  write("src/a.c", "planned");
  write("lib/x.c", "not planned");
  CHECK(json({"status"})["sessions"][0]["verify"] ==
        Json{{"planned", 1}, {"related", 0}, {"unplanned", 1}, {"untouched", 1}, {"denied", 0}});
  CHECK_THAT(run({"status"}).out, Contains("1 planned, 1 unplanned, 1 untouched"));
}

TEST_CASE_METHOD(Checkouts, "status leaves out no agent that is at work") {
  for (int count = 0; count < 9; ++count) {
    context("agent-" + std::to_string(count), "build");
  }
  CHECK_THAT(run({"status"}).out, Contains("agent-0") && Contains("agent-8") && !Contains("more:"));
}

TEST_CASE_METHOD(Checkouts, "status names a worktree that a wired host does not guard, with the cure") {
  REQUIRE(run({"init", "--host", "gemini"}).status == 0);
  CHECK(json({"status"})["unguarded_worktrees"].empty());
  git("-c core.hooksPath=/dev/null worktree add -q ../bare");
  CHECK(json({"status"})["unguarded_worktrees"][0]["path"] == path("~/bare"));
  CHECK_THAT(run({"status"}).out, Contains("Unguarded worktrees") && Contains("planguard init"));
}

}  // namespace
}  // namespace planguard::test
