// A change of mode counts whatever the store is doing.
#include <catch2/catch.hpp>

#include "support/command_hook_fixture.hpp"
#include "support/watching.hpp"

namespace planguard::test {
namespace {

Json tool_outcome(const std::string& tool, const std::string& shown) {
  return {{"tool_name", tool}, {"tool_response", {{"returnDisplay", shown}}}};
}

TEST_CASE("Gemini's switches count while the store is locked") {
  Watched box;
  box.env["GEMINI_PLANS_DIR"] = box.home + "/plans";
  const HostSession session(box, "gemini");
  session.send("session-start");
  session.send("before-agent-plan");
  const std::string plan = session.plan_file();
  Database store = box.connect();
  {
    const Transaction lock(store);
    CHECK_THAT(session.context("after-exit-plan", tool_outcome("enter_plan_mode", "Switching to Plan mode")),
               Catch::Contains(plan));
    CHECK(session.passes("before-write", input("file_path", plan)));
  }
  CHECK(!session.denial("before-write").empty());
  box.write(plan, "# Plan\n");
  {
    const Transaction lock(store);
    session.send("after-exit-plan");
  }
  CHECK(session.passes("before-write"));
  CHECK(box.events("handoff").size() == 1);
}

TEST_CASE("a whole visit to Plan that the store missed still closes the gate") {
  const Watched box;
  box.project_policy("handoff: {require: approved, gate: planned}\n");
  box.context("a", "build");
  Database store = box.connect();
  {
    const Transaction lock(store);
    box.context("a", "plan");
  }
  CHECK(box.try_write("a", "build", "src/a.c").json()["rule"] == "gate");
}

TEST_CASE("a locked store does not keep an approved plan from Build") {
  const Watched box;
  box.project_policy("handoff: {require: approved, gate: planned}\n");
  box.write(box.plan_file("a"), "# Plan\n");
  box.json({"plans", "approve", "--session", "a"});
  Database store = box.connect();
  const Transaction lock(store);
  CHECK(box.try_write("a", "build", "src/a.c").status == 0);
}

TEST_CASE("a locked store does not make an agent's own edit someone else's") {
  const Watched box;
  const std::string plan = box.plan_file("a");
  box.write(plan, "# Plan\n");
  box.context("a", "plan");
  REQUIRE(box.try_write("a", "plan", plan).status == 0);
  box.write(plan, "# A better plan\n");
  REQUIRE(box.json({"plans", "status", "--session", "a"})["plan"]["version"] == 2);
  Database store = box.connect();
  {
    const Transaction lock(store);
    box.context("a", "plan");
  }
  CHECK_THAT(box.context("a", "plan")["context"].text(), !Catch::Contains("Someone else"));
}

TEST_CASE("the hook and Claude Code's shell agree on a switch that the store could not take") {
  Watched box;
  const bool plans_first = GENERATE(true, false);
  box.context("main", plans_first ? "plan" : "build");
  Database store = box.connect();
  const Transaction lock(store);
  box.context("main", plans_first ? "build" : "plan");
  box.env["PLANGUARD_SHELL_MODE"] = "session";
  box.env["CLAUDE_CODE_SESSION_ID"] = "main";
  box.spawn({binary_path() + "-shell", "echo x > made.c"}).wait();
  CHECK(box.exists("made.c") == plans_first);
}

TEST_CASE("a Gemini path that can be read in four ways is logged once") {
  Sandbox box;
  HostSession(box, "gemini").send("before-write", input("file_path", "@a%20b.c"));
  const Json verdicts = box.json({"log"})["verdicts"];
  REQUIRE(verdicts.size() == 1);
  CHECK(verdicts[0]["paths"].size() == 1);
}

}  // namespace
}  // namespace planguard::test
