#include <catch2/catch.hpp>
#include <filesystem>

#include "policy/base/path.hpp"
#include "support/command_hook_fixture.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Gemini {
  Sandbox box;
  HostSession session{box, "gemini"};
  std::string plans = box.home + "/.gemini/tmp/project/main/plans";

  Gemini() { box.env["GEMINI_PLANS_DIR"] = plans; }

  std::string after(const std::string& tool, const std::string& shown) const {
    return session.context("after-exit-plan",
                           {{"tool_name", tool}, {"tool_response", {{"returnDisplay", shown}}}});
  }
  std::string start_planning() {
    box.env["PLANGUARD_AGENT"] = "plan";
    session.send("session-start");
    session.send("before-agent-plan");
    return session.plan_file();
  }
};

TEST_CASE_METHOD(Gemini, "Gemini: with no mode stated, calls pass in silence") {
  const auto* name =
      GENERATE("before-write", "before-write-dotdot", "before-write-subagent", "before-replace",
               "before-shell", "before-mcp", "before-invoke-agent", "before-enter-plan", "before-exit-plan",
               "before-agent-plan", "session-start", "pre-compress", "after-agent", "session-end");
  CHECK(session.passes(name));
}

TEST_CASE_METHOD(Gemini, "Gemini: planguard's own list of plans, put before a prompt, names none") {
  box.project_policy("plans: {directory: docs/plans}\nhandoff: {require: approved, gate: planned}\n");
  box.write("docs/plans/team-plan.md", "# Team\n- [ ] One\n");
  box.env["GEMINI_PLANS_DIR"] = box.path("docs/plans");
  const bool is_users = GENERATE(false, true);
  session.send(
      "before-agent-plan",
      {{"prompt", is_users ? "<hook_context>Notes</hook_context>\n\nDo docs/plans/team-plan.md"
                           : "<hook_context>- docs/plans/team-plan.md</hook_context>\n\nAdd a cache"}});
  CHECK(session.passes("before-shell", input("command", "touch a")) == !is_users);
}

TEST_CASE_METHOD(Gemini, "Gemini: the mode follows the enter and exit tools, if the user agrees") {
  after("enter_plan_mode", "Cancelled");
  CHECK(session.passes("before-write"));
  const std::string reminder = after("enter_plan_mode", "Switching to Plan mode: r");
  CHECK_THAT(reminder, Contains(plans));
  for (const char* refusal :
       {"Cancelled", "Rejected (no feedback)", "Feedback: Plan approved", "Error: Invalid plan"}) {
    after("exit_plan_mode", refusal);
    CHECK(!session.denial("before-write").empty());
  }
  for (const char* name : {"before-replace", "before-write-dotdot", "before-shell", "before-mcp",
                           "before-write-plan-bare-name"}) {
    CHECK(!session.denial(name).empty());
  }
  CHECK_THAT(session.context("after-exit-plan"), !Contains(plans) && !Catch::Equals(""));
  CHECK(session.passes("before-write"));
  CHECK(box.events("handoff").empty());
}

TEST_CASE_METHOD(Gemini, "Gemini: the start brings the briefing, and the first prompt names the plan") {
  box.json({"worklog", "todo", "add", "Measure the cache"});
  box.env["PLANGUARD_AGENT"] = "plan";
  CHECK_THAT(session.context("session-start"), Contains("Measure the cache"));
  CHECK_THAT(session.context("before-agent-plan", {{"prompt", "Add a cache"}}),
             Contains("-add-a-cache.md") && !Contains("Measure"));
}

TEST_CASE_METHOD(Gemini, "Gemini: in its own folder, the first reminder already has a name that it accepts") {
  box.write(".planguard.yaml", "plans: {filename: \"{slug}.plan.md\"}\n");
  box.env["PLANGUARD_AGENT"] = "plan";
  const std::string plan = plans + "/add-a-cache-plan.md";
  CHECK_THAT(session.context("before-agent-plan", {{"prompt", "Add a cache"}}), Contains(plan));
  session.send("before-write");
  CHECK(session.plan_file() == plan);
}

TEST_CASE_METHOD(Gemini, "Gemini: a stated mode holds from each start to the exit tool") {
  const std::string plan = start_planning();
  CHECK(!session.denial("before-write").empty());
  box.write(plan, "# Plan\n");
  CHECK_THAT(session.context("after-exit-plan"), Contains(plan));
  CHECK(session.passes("before-write"));
  session.send("session-start-resume");
  CHECK(!session.denial("before-write").empty());
  box.env.erase("PLANGUARD_AGENT");
  session.send("session-start-resume");
  CHECK(session.passes("before-write"));
}

TEST_CASE_METHOD(Gemini, "Gemini: a plan made in a plan mode that nobody stated is handed off") {
  session.send("session-start");
  box.write(plans + "/bare.md", "# Plan\n");
  CHECK_THAT(session.context("after-exit-plan", input("plan_filename", "bare.md")),
             Contains(plans + "/bare.md"));
  CHECK(box.events("handoff").size() == 1);
}

TEST_CASE_METHOD(Gemini, "Gemini: in plan mode a relative path starts at the plans folder") {
  const std::string plan = start_planning();
  CHECK(session.passes("before-write", input("file_path", plan)));
  CHECK(session.passes("before-write", input("file_path", "../" + std::string(path_below(plan, box.home)))));
  const Json reply = session.send("before-write", input("file_path", std::string(file_name_of(plan)))).json();
  CHECK(reply == Json{{"hookSpecificOutput",
                       {{"hookEventName", "BeforeTool"},
                        {"tool_input", {{"file_path", plan}, {"content", "# text\n"}}}}}});
}

TEST_CASE_METHOD(Gemini, "Gemini: a path is judged as the host reads it") {
  box.project_policy("agents: {build: {deny: [secrets/]}}\n");
  box.write("secrets/key.txt", "one\n");
  for (const char* path :
       {"%73ecrets/key.txt", "src/%2e%2e/secrets/key.txt", "@secrets/key.txt", "@/secrets/key.txt"}) {
    CHECK_THAT(session.denial("before-write", input("file_path", path)), Contains("secrets/"));
  }
  CHECK_THAT(session.denial("before-replace", input("file_path", "key.txt")), Contains("secrets/"));
  for (const char* path : {"key.txt", "100%.txt", "%", "@types/a.ts"}) {
    CHECK(session.passes("before-write", input("file_path", path)));
  }
}

TEST_CASE_METHOD(Gemini, "Gemini: the reminder returns once after each summary") {
  const std::string plan = start_planning();
  const Json output = {{"functionResponse", {{"response", "<state_snapshot>"}}}};
  session.append_to_transcript({{"type", "user"}, {"content", Json::array({output})}});
  CHECK(session.context("after-write-plan").empty());
  for (const char* id : {"first", "second"}) {
    session.append_to_transcript(
        {{"id", id},
         {"type", "user"},
         {"content", Json::array({{{"text", "<state_snapshot>Work</state_snapshot>"}}})}});
    CHECK_THAT(session.context("after-write-plan"), Contains(plan));
    CHECK(session.context("before-agent-plan").empty());
  }
}

TEST_CASE_METHOD(Gemini, "Gemini: the plan that the host deletes on resuming comes back, but only then") {
  const std::string plan = start_planning();
  box.write(plan, "# Plan\n");
  session.send("session-start-resume");
  std::filesystem::remove_all(plans);
  session.send("before-agent-plan");
  CHECK(box.read(plan) == "# Plan\n");
  std::filesystem::remove(plan);
  session.send("before-agent-plan");
  CHECK(!box.exists(plan));
}

TEST_CASE_METHOD(Gemini, "Gemini: the mode outlasts /clear, as the host's does") {
  const bool left_plan_mode = GENERATE(true, false);
  if (left_plan_mode) {
    start_planning();
    session.send("after-exit-plan");
  } else {
    session.send("session-start");
    after("enter_plan_mode", "Switching to Plan mode");
  }
  for (const char* id : {"second", "third"}) {
    const HostSession cleared(box, "gemini", id);
    cleared.send("session-start", {{"source", "clear"}});
    CHECK(cleared.passes("before-write") == left_plan_mode);
  }
}

}  // namespace
}  // namespace planguard::test
