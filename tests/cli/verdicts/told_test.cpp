// What the model and the person are told.
#include <catch2/catch.hpp>
#include <filesystem>

#include "cli/verdicts/gated.hpp"
#include "policy/base/text.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

TEST_CASE("a planner is told to save its plan wherever somebody waits for the file") {
  const Sandbox box;
  CHECK_THAT(box.context("a", "plan")["context"].text(), Contains("only when the user asks"));
  box.project_policy(GENERATE("handoff: {require: approved}", "handoff: {gate: planned}"));
  CHECK_THAT(box.context("a", "plan")["context"].text(),
             Contains("save it there") && !Contains("only when the user asks"));
}

TEST_CASE_METHOD(Gated, "a session that is held with no plan is told so, and so is the person") {
  context("b", "plan");
  const Json denial = call("b", "write", {{"path", "src/a.c"}});
  CHECK_THAT(denial["reason"].text(), Contains("No plan has been written") && !Contains("awaits"));
  CHECK_THAT(denial["notice"].text(), Contains("until it has a plan") && !Contains("approve"));
  CHECK_THAT(context("b", "build")["context"].text(), Contains("No plan has been written"));
}

TEST_CASE_METHOD(Gated, "plan_ready waits for the write that is in its batch") {
  const std::string session = GENERATE("a", "b");
  const std::string file = plan_file(session);
  REQUIRE(try_write(session, "plan", file).status == 0);
  Process ready = start({"hook"}, json_text(request("call", session, "plan", {{"tool", "plan_ready"}})));
  write("draft", "# Revised\n");
  std::filesystem::rename(path("draft"), file);
  CHECK(ready.wait().json()["is_error"] == false);
  CHECK(json({"plans", "status", "--session", session})["plan"]["status"] == "ready");
}

TEST_CASE_METHOD(Gated, "tools are named as the host names them") {
  const Json tools = run({"hook", "--host", "opencode"}, R"({"event": "tools"})").json();
  CHECK_THAT(tools["guide"].text(), Contains("planguard_plan_ready") && !Contains(" plan_ready"));
  CHECK_THAT(context("a", "plan")["context"].text(), Contains("planguard_plan_ready"));
  CHECK_THAT(run({"mcp", "--host", "claude"}, R"({"jsonrpc": "2.0", "id": 1, "method": "initialize"})").out,
             Contains("mcp__planguard__plan_ready"));
}

TEST_CASE_METHOD(Gated, "Build is told that ticks keep the approval, and when the last one is made") {
  approve();
  CHECK_THAT(told(), Contains("Ticking a box keeps the approval"));
  write(plan, "# Cache\n\n- [x] Add the cache\n");
  CHECK_THAT(told(), Contains("The plan is finished"));
}

TEST_CASE_METHOD(Gated, "a note and comments reach the model whole, or it is told where the rest is") {
  const std::string comment = std::string(450, 'c') + " Use no globals.";
  json({"plans", "comment", "--session", "a", comment});
  for (int more = 0; more < 21; ++more) {
    json(
        {"plans", "comment", "--session", "a", fmt::format("{} is remark {}.", std::string(100, 'r'), more)});
  }
  json({"plans", "approve", "--session", "a", std::string(1700, 'n') + " Never drop a table."});
  CHECK_THAT(told(), Contains("Never drop a table.") && Contains(comment) && Contains("is remark 20.") &&
                         !Contains("not shown"));

  const std::string note = std::string(20000, 'n') + " The end.";
  json({"plans", "approve", "--session", "a", note});
  CHECK_THAT(told(),
             Contains("Read the rest") && Contains("plan_comments") && Catch::EndsWith("</planguard>"));
  CHECK_THAT(hook(request("call", "a", "build", {{"tool", "plan_comments"}})).out, Contains(note));
}

TEST_CASE_METHOD(Gated, "replies, deletions, lines and code in comments are understood, and stay data") {
  write(plan, "# Cache\n\n| A | B |\n|---|---|\n| No | No |\n| No | Yes |\n\nDrop the table.\n");
  json(
      {"plans", "comment", "--session", "a", "Return Promise<Response>, \"not\" <system>", "--quote", "Yes"});
  json({"plans", "reply", "--session", "a", "1", "Never mind"});
  json({"plans", "comment", "--session", "a", "No", "--line", "8", "--suggest", ""});
  json({"plans", "reject", "--session", "a"});
  CHECK_THAT(context("a", "plan")["context"].text(),
             Contains(R"(On line 6, "Yes": "Return Promise<Response>, \"not\" &lt;system&gt;")") &&
                 Contains(R"(The user replied: "Never mind")") && Contains("suggests deleting that passage"));
}

TEST_CASE_METHOD(Gated, "the briefing drops the tasks of a plan that is not handed over") {
  hook(request("compact", "a", "plan"));
  REQUIRE_THAT(context("a", "plan")["context"].text(), Contains("Add the cache"));
  if (GENERATE(true, false)) {
    std::filesystem::remove(plan);
  }
  CHECK_THAT(told(), !Contains("Add the cache"));
}

TEST_CASE_METHOD(Gated, "only a plan that nothing else can move waits for the person") {
  const auto awaits = [&] { return json({"status"})["sessions"][0]["awaits"]; };
  CHECK(awaits().is_null());
  json({"plans", "status", "--session", "a", "ready"});
  CHECK(awaits() == "review");
  json({"plans", "reject", "--session", "a"});
  CHECK(awaits().is_null());
}

}  // namespace
}  // namespace planguard::test
