// What a stock host lets its planner do, and what other programs do with a host's hooks.
#include <catch2/catch.hpp>

#include "policy/base/text.hpp"
#include "support/command_hook_fixture.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

Json planning(Json changes) {
  changes["permission_mode"] = "plan";
  return changes;
}

TEST_CASE("a host's own memory may be written in Plan and under an allow list, but not through a link") {
  Sandbox box;
  box.project_policy("agents: {build: {allow: [src/]}, '*': {deny: ['~/**/secret.md']}}\n");
  const bool is_claude = GENERATE(true, false);
  const bool plans = GENERATE(true, false);
  box.env["PLANGUARD_AGENT"] = plans ? "plan" : "build";
  const HostSession session(box, is_claude ? "claude" : "gemini");
  const std::string memory =
      box.home + (is_claude ? "/.claude/projects/key/memory" : "/.gemini/tmp/key/memory");
  const auto passes = [&](const std::string& name) {
    const Json file = input("file_path", fmt::format("{}/{}", memory, name));
    return session.denial(is_claude ? "pre-write" : "before-write", plans ? planning(file) : file).empty();
  };
  box.write("README.md", "");
  REQUIRE(
      box.shell(fmt::format("mkdir -p {0} && ln -s $PWD/README.md {0}/soft.md && ln README.md {0}/hard.md",
                            memory))
          .status == 0);
  CHECK(passes("MEMORY.md"));
  for (const char* name : {"soft.md", "hard.md", "run.sh", "../other.md", "secret.md"}) {
    INFO(name);
    CHECK_FALSE(passes(name));
  }
}

TEST_CASE("tools that only read pass while planning") {
  Sandbox box;
  for (const char* tool :
       {"ReadNotifications", "RefreshMcpTools", "PushNotification", "mcp__ide__getDiagnostics", "Workflow"}) {
    CHECK(HostSession(box, "claude").passes("pre-exit-plan-no-file", {{"tool_name", tool}}));
  }
  CHECK(box.hook(box.request("tool", "second", "plan", {{"tool", "opencode_artifact_read"}})).status == 0);
  box.env["PLANGUARD_AGENT"] = "plan";
  const HostSession codex(box, "codex", "third");
  for (const char* tool : {"environment_info", "memoriesread", "memoriessearch", "skillsread"}) {
    CHECK(codex.passes("pre-mcp", {{"tool_name", tool}}));
  }
  CHECK(!codex.passes("pre-mcp", {{"tool_name", "memoriesadd_ad_hoc_note"}}));
}

TEST_CASE("Claude: a planner sends messages only to its own subagents") {
  Sandbox box;
  const HostSession session(box, "claude");
  const auto reaches = [&](const std::string& to) {
    return session.passes("pre-exit-plan-no-file",
                          {{"tool_name", "SendMessage"}, {"tool_input", {{"to", to}}}});
  };
  session.send("prompt-plan");
  session.send("subagent-start", {{"agent_id", "a1"}});
  const Json start = {{"type", "tool_use"}, {"name", "Agent"}, {"input", {{"name", "scout"}}}};
  session.append_to_transcript({{"type", "assistant"}, {"message", {{"content", Json::array({start})}}}});
  CHECK((reaches("a1") && reaches("scout")));
  CHECK_FALSE(reaches("another-session"));
}

TEST_CASE("a hook that another program runs does no harm") {
  Sandbox box;
  box.env["PLANGUARD_AGENT"] = "plan";
  const std::string payload =
      R"({"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "create_file"})";
  const Outcome in_editor = box.run({"hook", "--host", "copilot"}, payload);
  CHECK((in_editor.status == 0 && in_editor.out.empty()));
  box.env["CLAUDE_PROJECT_DIR"] = box.project;
  const Outcome without_arguments = box.run({}, payload);
  CHECK((without_arguments.status == 0 && without_arguments.out.empty()));
}

TEST_CASE("Copilot: input that cannot be read is denied, and only the transcript ends plan mode") {
  const Sandbox box;
  const auto send = [&](Json payload) {
    payload.update({{"sessionId", "s"}, {"cwd", box.project}});
    return box.run({"hook", "--host", "copilot"}, json_text(payload)).out;
  };
  const Json write = {{"toolName", "create"}, {"toolArgs", {{"path", box.path("a.c")}}}};
  CHECK_THAT(box.run({"hook", "--host", "copilot"}, "{").out, Contains("\"deny\""));
  CHECK(send(write).empty());
  CHECK_THAT(send({{"prompt", "[[PLAN]] Add a cache"}}), Contains("session-state/s/plan.md"));
  send({{"prompt", "A shell has finished."}});
  CHECK_THAT(send(write), Contains("\"deny\""));
  box.write(box.home + "/.copilot/session-state/s/events.jsonl",
            "{\"type\":\"session.mode_changed\",\"data\":{\"newMode\":\"interactive\"}}\n");
  CHECK(send(write).empty());
}

TEST_CASE("Copilot: a second hook leaves a confined command as it is, but not one that only looks so") {
  const Sandbox box;
  const auto confined = [&](const std::string& command) {
    const Json payload = {
        {"sessionId", "s"}, {"cwd", box.project}, {"toolName", "bash"}, {"toolArgs", {{"command", command}}}};
    const std::string out = box.run({"hook", "--host", "copilot"}, json_text(payload)).out;
    return out.empty() ? command : parse_json(out, "the reply")["modifiedArgs"]["command"].text();
  };
  box.run({"hook", "--host", "copilot"},
          json_text({{"sessionId", "s"}, {"cwd", box.project}, {"prompt", "[[PLAN]] Add a cache"}}));
  for (const std::string command : {"ls", "echo 'a'; exit\nls"}) {
    const std::string once = confined(command);
    CHECK(once != command);
    CHECK(confined(once) == once);
    CHECK(confined("touch a; " + once) != "touch a; " + once);
  }
}

TEST_CASE("doctor says when a wired host last called") {
  Sandbox box;
  box.json({"init", "--host", "claude", "--host", "opencode"});
  CHECK_THAT(box.run({"doctor", "--host", "claude"}).out, Contains("has not called"));
  HostSession(box, "claude").send("pre-write");
  CHECK_THAT(box.run({"doctor", "--host", "claude"}).out,
             Contains("last recorded call in this project was at 20"));
  CHECK_THAT(box.run({"doctor", "--host", "opencode"}).out, Contains("has not called"));
}

}  // namespace
}  // namespace planguard::test
