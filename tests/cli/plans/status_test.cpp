#include <catch2/catch.hpp>

#include "callers.hpp"
#include "watch/store/store.hpp"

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
  CHECK(json({"status"})["sessions"][0]["verify"] == Json{{"planned", 1},
                                                          {"related", 0},
                                                          {"unplanned", 1},
                                                          {"untouched", 1},
                                                          {"denied", 0},
                                                          {"unproven", 0},
                                                          {"checks", Json::array()}});
  CHECK_THAT(run({"status"}).out, Contains("1 changed as planned, 1 unplanned, 1 untouched"));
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

struct Agents : Checkouts {
  Agents() { user_policy("handoff: {require: approved, gate: planned}"); }

  /// "title: state", with a "!" before each that waits.
  std::vector<std::string> board(const std::vector<std::string>& command = {"status", "--all"}) const {
    std::vector<std::string> lines;
    for (const Json document = json(command); const Json& entry : document["board"]) {
      lines.push_back(fmt::format("{}{}: {}", entry["waits"] == true ? "!" : "", entry["title"].text(),
                                  entry["state"].text()));
    }
    return lines;
  }

  void hold(const std::string& session, const std::string& text) const {
    write(plan_file(session), text);
    context(session, "build");
  }

  void pass_days(int days) const {
    enter();
    Database database = open_store(StoreAccess::write);
    for (const char* table : {"sessions", "plans"}) {
      database.run(
          fmt::format("UPDATE {} SET state = json_set(state, '$.updated', (state ->> 'updated') - ?)", table),
          int64_t{days} * 24 * 60 * 60 * 1000);
    }
  }
};

using Lines = std::vector<std::string>;

TEST_CASE_METHOD(Agents, "status --all names every repository's agents, and puts those that wait first") {
  hold("a", "# Cache\n- [ ] one\n");
  write("~/other/.planguard.yaml", "plans: {directory: plans}");
  cwd = path("~/other");
  hook(request("context", "b", "plan", {{"prompt", "Why is\nlogin \x1b[2Jslow?"}, {"turn", "1"}}));
  CHECK(board() == Lines{"!Cache: held for your approval", "Why is login \x1b[2Jslow?: planning"});
  CHECK(board({"status"}).size() == 1);
  CHECK_THAT(run({"status", "--all"}).out, Contains("held for your approval, ~/project (main), just now") &&
                                               Contains("planguard plans approve --session a") &&
                                               Contains("login \\x1b[2Jslow?"));

  json({"plans", "reject", "--session", "a"});
  CHECK(board().back() == "Cache: changes requested");
  json({"plans", "approve", "--session", "a"});
  CHECK(board().back() == "Cache: building");
  json({"plans", "delete", "--session", "a", "--force"});
  CHECK_THAT(board(), Catch::VectorContains(std::string("a: plan is gone")));
}

TEST_CASE_METHOD(Agents, "a plan waits once, with several sessions or with none") {
  hold("a", "# Cache\n");
  json({"plans", "use", "1700000000000-a", "--session", "b"});
  write("docs/plans/by-hand.md", "# By hand\n");
  write("docs/plans/old.md", "# Finished long ago\n- [x] all\n");
  const Lines expected{"!By hand: plan to review", "!Cache: held for your approval", "Cache: held"};
  CHECK(board() == expected);
  CHECK(board({"status"}) == expected);
  CHECK_THAT(run({"status"}).out, Contains("planguard plans approve by-hand"));
}

TEST_CASE_METHOD(Agents, "dozens of waiting plans crowd out no agent") {
  hold("a", "# Cache\n");
  for (int count = 0; count < 53; ++count) {
    write(fmt::format("docs/plans/p{}.md", count), fmt::format("# Plan {}\n", count));
  }
  const Json status = json({"status"});
  CHECK(status["board"].size() == 51);
  CHECK(status["older_waiting_plans"] == 3);
  CHECK_THAT(run({"status"}).out, Contains("47 older plans") && Contains("held for your approval"));
}

TEST_CASE_METHOD(Agents, "an agent's blockers, and the worklog's, wait for the person") {
  context("a", "build");
  call_as(*this, "a", "checkpoint_save", {{"blockers", Json(Lines{"No key for the staging database"})}});
  call_as(*this, "a", "worklog_add",
          {{"kind", "blocker"}, {"title", "Which region?"}, {"needs", "A word from ops"}});
  CHECK(board() == Lines{"!a: blocked", "!BLOCKER-001: Which region?: blocker"});
  CHECK_THAT(run({"status", "--all"}).out,
             Contains("Blocked by: No key for the staging database") && Contains("Needs: A word from ops"));
  call_as(*this, "a", "checkpoint_save", {{"blockers", Json::array()}});
  json({"worklog", "blocker", "resolve", "1", "eu-west"});
  CHECK(board() == Lines{"a: working"});
}

TEST_CASE_METHOD(Agents, "an idle agent drops out after a day, and one that waits after a week") {
  hold("a", "# Cache\n");
  context("b", "build");
  pass_days(2);
  CHECK(board() == Lines{"!Cache: held for your approval"});
  pass_days(6);
  CHECK(board().empty());
  CHECK_THAT(run({"status"}).out, Contains("1 older plan"));
  CHECK(json({"status"})["sessions"].size() == 2);
}

TEST_CASE_METHOD(Agents, "status --watch follows the agents, also through a broken policy") {
  const Process watching = start({"status", "--watch"});
  const auto shows = [&](const char* words) {
    return eventually([&] { return contains(watching.output().out + watching.output().err, words); });
  };
  REQUIRE(shows("Nothing waits for you"));
  project_policy("plans: [");
  REQUIRE(shows(".planguard.yaml"));
  project_policy("plans: {directory: docs/plans}");
  hold("a", "# Cache\n");
  CHECK(shows("held for your approval"));
}

}  // namespace
}  // namespace planguard::test
