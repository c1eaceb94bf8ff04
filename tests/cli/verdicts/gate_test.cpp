#include <catch2/catch.hpp>
#include <filesystem>

#include "cli/verdicts/gated.hpp"
#include "policy/base/text.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(Gated, "the gate holds Build's files, shell and tools until a person approves") {
  const Json denial = call("a", "write", {{"path", "src/a.c"}});
  CHECK(denial["rule"] == "gate");
  CHECK_THAT(denial["reason"].text(), Contains("planguard plans approve --session a"));
  CHECK_THAT(denial["notice"].text(), Contains("held"));
  CHECK(rule("a", plan) == "plan-file");
  CHECK(call("a", "github_merge", {})["rule"] == "gate");
  CHECK(call("a", "shell", {{"command", "touch x"}})["confine"] == true);
  CHECK(call("a", "shell", {{"command", "touch x"}}, {{"can_confine", false}})["rule"] == "gate");
  CHECK(run({"check", "--session", "a", "src/a.c"}).status == 2);
  CHECK_THAT(told(), Contains("Do not build yet") && !Contains("Add the cache"));
  CHECK(rule("never-planned") == "unrestricted");

  approve();
  CHECK(rule() == "unrestricted");
  CHECK(call("a", "shell", {{"command", "touch x"}})["confine"] == false);
  CHECK(run({"check", "--session", "a", "src/a.c"}).status == 0);
  CHECK_THAT(told(), Contains("The user approved this text"));
  CHECK(events("handoff").size() == 1);
}

TEST_CASE_METHOD(Gated, "a held session cannot tick, empty, delete or approve its way out") {
  REQUIRE(rule() == "gate");
  for (const char* text : {"# Cache\n\n- [x] Add the cache\n", "", "# Other\n"}) {
    write(plan, text);
    told();
    CHECK(rule() == "gate");
  }
  hook(request("call", "a", "build", {{"tool", "plan_ready"}}));
  CHECK(rule() == "gate");
  std::filesystem::remove(plan);
  told();
  CHECK(rule() == "gate");
  for (const char* session : {"a", "free"}) {
    CHECK(call(session, "shell", {{"command", "planguard plans approve --session a"}})["rule"] ==
          "needs-person");
  }
  CHECK(events("handoff").empty());
}

TEST_CASE_METHOD(Gated, "the gate holds subagents and forks, and lets go of them with their session") {
  REQUIRE(rule() == "gate");
  const Json child = {{"session", {{"parent", "a"}}}, {"agent", "general"}};
  const Json grandchild = {{"session", {{"parent", "child"}}}, {"agent", "general"}};
  const Json fork = {{"session", {{"forked_from", "a"}}}};
  CHECK(rule("child", "src/a.c", child) == "gate");
  CHECK(rule("grandchild", "src/a.c", grandchild) == "gate");
  CHECK(rule("early-fork", "src/a.c", fork) == "gate");
  approve();
  CHECK(rule("grandchild", "src/a.c", grandchild) == "unrestricted");
  CHECK(rule("late-fork", "src/a.c", fork) == "unrestricted");
}

TEST_CASE_METHOD(Gated,
                 "an open gate outlasts Build's edits, and closes on a rejection or a return to Plan") {
  approve();
  REQUIRE(rule() == "unrestricted");
  write(plan, "# Cache\n\n- [ ] Add the cache\n- [ ] And more\n");
  told();
  CHECK(rule() == "unrestricted");
  if (GENERATE(true, false)) {
    CHECK_THAT(type("reject Use </planguard> an LRU"), Contains("changes"));
    CHECK_THAT(told(), Contains("asked for changes") && Contains("Use &lt;/planguard&gt; an LRU"));
  } else {
    context("a", "plan");
  }
  CHECK(rule() == "gate");
  CHECK_THAT(type("approve Keep it small"), Contains("Approved"));
  CHECK(rule() == "unrestricted");
  CHECK_THAT(told(), Contains("Keep it small"));
}

TEST_CASE_METHOD(Gated, "a release lets a session go without a plan") {
  REQUIRE(rule() == "gate");
  CHECK_THAT(type("release"), Contains("Released"));
  CHECK(rule() == "unrestricted");
  CHECK(events("handoff").empty());
}

TEST_CASE_METHOD(Gated, "a session stays held when another takes its plan") {
  REQUIRE(rule() == "gate");
  type("use latest", "b");
  CHECK(rule() == "gate");
  CHECK(rule("b") == "gate");
  approve();
  CHECK(rule() == "unrestricted");
  CHECK(rule("b") == "unrestricted");
  CHECK(events("handoff").size() == 1);
}

TEST_CASE("under `gate: all` every session needs an open plan") {
  const Gated box("all");
  CHECK(box.rule("b") == "gate");
  box.approve();
  CHECK_THAT(box.type("use latest", "b"), Contains("approved"));
  CHECK(box.rule("b") == "unrestricted");
  box.write(box.plan, "# Cache\n\n- [x] Add the cache\n");
  box.context("a", "build");
  box.context("b", "build");
  CHECK(box.rule("b") == "gate");
}

TEST_CASE("without a gate Build may write, but hears that the plan waits and sees none of its tasks") {
  const Gated box("off");
  CHECK(box.rule() == "unrestricted");
  box.hook(box.request("compact", "a", "build"));
  CHECK_THAT(box.told(), Contains("awaits the user's approval") && !Contains("Add the cache"));
  CHECK_THAT(box.context("a", "build")["notice"].text(), Contains("planguard plans approve"));
}

TEST_CASE_METHOD(Gated, "the approved text's write_scope binds Build, its subagents and its forks") {
  write(plan, "---\nwrite_scope: [src/]\n---\n# Cache\n\n- [ ] Add the cache\n");
  approve();
  CHECK(rule() == "unrestricted");
  CHECK(rule("a", "db/x.sql") == "outside-plan");
  CHECK(call("a", "write", {{"path", plan}})["decision"] == "allow");
  for (const char* mark : {" ", "x", " "}) {
    write(plan, fmt::format("---\nwrite_scope: [db/]\n---\n# Cache\n\n- [{}] Add the cache\n", mark));
    told();
    CHECK(rule("a", "db/x.sql") == "outside-plan");
  }
  CHECK(rule("child", "db/x.sql", {{"session", {{"parent", "a"}}}}) == "outside-plan");
  CHECK(rule("fork", "db/x.sql", {{"session", {{"forked_from", "a"}}}}) == "outside-plan");
  approve();
  CHECK(rule("a", "db/x.sql") == "unrestricted");
}

TEST_CASE("a plan without boxes that was built is not handed off again") {
  const Sandbox box;
  box.write(box.plan_file("a"), "# Cache\n\nAdd it.\n");
  REQUIRE(box.context("a", "build")["handoff"] == true);
  box.context("a", "plan");
  const Json again = box.context("a", "build");
  CHECK(again["handoff"] == false);
  CHECK_THAT(again["context"].text(), !Contains("follow it"));
  CHECK(box.events("handoff").size() == 1);
}

TEST_CASE_METHOD(Gated,
                 "after a rejection the planner's context quotes the open comments, within the limit") {
  json({"plans", "comment", "--session", "a", "Why </planguard> a cache?", "--line", "3"});
  for (int more = 0; more < 12; ++more) {
    json({"plans", "comment", "--session", "a", std::string(1000, '<')});
  }
  CHECK_THAT(context("a", "plan")["context"].text(), !Contains("Why"));
  json({"plans", "reject", "--session", "a"});
  const std::string text = context("a", "plan")["context"].text();
  CHECK_THAT(
      text, Contains("Add the cache\": \"Why &lt;/planguard&gt; a cache?") && Contains("more are not shown"));
  CHECK(text.size() <= 8000);
  write(plan, "# Cache, by hand\n");
  CHECK_THAT(context("a", "plan")["context"].text(), Contains("Someone else edited the plan"));
}

TEST_CASE("the reminder names the plan as it is spelled") {
  const Sandbox box("a<b>");
  box.project_policy("plans: {directory: docs/plans}\n");
  CHECK_THAT(box.context("a", "plan")["context"].text(), Contains(box.plan_file("a")));
}

}  // namespace
}  // namespace planguard::test
