#include <catch2/catch.hpp>
#include <thread>

#include "guard/sandbox/confine.hpp"
#include "policy/base/text.hpp"
#include "support/command_hook_fixture.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Claude {
  Sandbox box;
  HostSession session{box, "claude"};
  /// As the captured payloads name it.
  std::string plan = box.path("docs/plans/go-partitioned-riddle.md");

  Claude() { box.project_policy("plans: {directory: docs/plans}\nagents: {planner: {allow: [docs/]}}\n"); }

  Json plan_mode_record(const std::string& file) const {
    return session.payload("transcript-plan-mode", {{"attachment", {{"planFilePath", file}}}});
  }
  void start_planning() const {
    session.send("prompt-plan");
    session.append_to_transcript(plan_mode_record(plan));
  }
  void set_prefix() {
    box.env["CLAUDE_CODE_SHELL_PREFIX"] = binary_path() + "-shell";
    box.env["PLANGUARD_SHELL_MODE"] = "session";
  }
};

TEST_CASE_METHOD(Claude, "Claude: a typed command gets one answer, and no notice beside it") {
  box.project_policy("handoff: {require: approved, gate: all}\n");
  const auto typed = [&](const char* event, const char* prompt) {
    return session
        .send("prompt-plan", {{"hook_event_name", event},
                              {"permission_mode", "default"},
                              {"prompt", prompt},
                              {"command_name", "planguard"},
                              {"command_args", "status"}})
        .json();
  };
  CHECK_FALSE(typed("UserPromptSubmit", "/planguard status").contains("systemMessage"));
  Json answer = typed("UserPromptExpansion", "/planguard status");
  CHECK_THAT(answer["reason"].text(), Contains("/planguard release"));
  CHECK(answer["hookSpecificOutput"]["suppressOriginalPrompt"] == true);
}

TEST_CASE_METHOD(Claude, "Claude: Build's calls pass in silence") {
  const auto* name =
      GENERATE("pre-write", "pre-edit", "pre-notebook", "pre-mcp", "pre-agent", "post-write", "post-bash",
               "session-start", "subagent-start", "subagent-stop", "stop", "post-compact", "session-end");
  CHECK(session.passes(name));
}

TEST_CASE_METHOD(Claude, "Claude: plan mode may write the host's plan file and nothing else") {
  start_planning();
  CHECK(session.passes("pre-write-plan-own-file"));
  CHECK(session.plan_file() == plan);
  for (const char* name : {"pre-write", "pre-edit", "pre-notebook"}) {
    CHECK_THAT(session.denial(name, {{"permission_mode", "plan"}}), Contains(plan));
  }
  CHECK_THAT(session.denial("pre-mcp", {{"permission_mode", "plan"}}), Contains("tools.read_only"));
  for (const char* tool :
       {"Read", "WebSearch", "AskUserQuestion", "TodoWrite", "Agent", "mcp__planguard__plan_read"}) {
    CHECK(session.passes("pre-exit-plan-no-file", {{"tool_name", tool}}));
  }
  for (const char* tool : {"EnterWorktree", "CronCreate", "mcp__planguard__save"}) {
    CHECK(!session.denial("pre-exit-plan-no-file", {{"tool_name", tool}}).empty());
  }
  CHECK(
      !session.denial("pre-agent", {{"permission_mode", "plan"}, {"tool_input", {{"isolation", "worktree"}}}})
           .empty());
}

TEST_CASE_METHOD(Claude, "Claude: a finished plan keeps a name and a history when the host reuses its file") {
  start_planning();
  REQUIRE(session.passes("pre-write-plan-own-file"));
  box.write(plan, "# Add the cache\n- [ ] One\n");
  box.json({"plans", "approve", plan});
  session.send("post-write");
  box.write(plan, "# Add the cache\n- [x] One\n");

  session.send("prompt-plan");
  CHECK(session.passes("pre-write-plan-own-file"));
  box.write(plan, "# Search\n- [ ] Two\n");
  CHECK(session.plan_file() == plan);
  const Json fresh = box.json({"plans", "history", plan});
  CHECK(fresh["revisions"].size() == 1);
  CHECK(fresh["decisions"].empty());
  const Json done = box.json({"plans", "list", "--status", "done"})["plans"];
  REQUIRE(done.size() == 1);
  CHECK_THAT(done[0]["name"].text(), Catch::EndsWith("add-the-cache"));
  CHECK(box.read(done[0]["path"].text()) == "# Add the cache\n- [x] One\n");
  CHECK(box.json({"plans", "history", done[0]["name"].text()})["decisions"].size() == 1);
}

TEST_CASE_METHOD(Claude, "Claude: a planner whose prompt named a plan can still write the host's own") {
  box.write("docs/plans/old-cache.md", "# Cache\n- [ ] One\n");
  session.send("prompt-plan", {{"prompt", "Plan a search, like docs/plans/old-cache.md"}});
  session.append_to_transcript(plan_mode_record(plan));
  CHECK(session.plan_file() == box.path("docs/plans/old-cache.md"));
  CHECK(session.passes("pre-write-plan-own-file"));
  CHECK(session.plan_file() == plan);
}

TEST_CASE_METHOD(Claude,
                 "Claude: the plan may be written although the transcript names it only a moment later") {
  session.send("prompt-plan");
  Process hook =
      box.start({"hook", "--host", "claude"}, json_text(session.payload("pre-write-plan-own-file")));
  std::this_thread::sleep_for(std::chrono::milliseconds(50));  // The host's lag.
  session.append_to_transcript(plan_mode_record(plan));
  CHECK(hook.wait().out.empty());
  CHECK(session.plan_file() == plan);
}

TEST_CASE_METHOD(Claude, "Claude: the reminder names no file until the host has named one") {
  const std::string first = session.context("prompt-plan");
  CHECK_THAT(first, Contains("that Claude Code names") && !Contains(session.plan_file()));
  session.append_to_transcript(plan_mode_record(plan));
  CHECK_THAT(session.context("post-enter-plan"), Contains(plan));
}

TEST_CASE_METHOD(Claude, "Claude: a model cannot name the plan") {
  start_planning();
  const Json forged = plan_mode_record(box.path("README.md"));
  session.append_to_transcript(
      {{"type", "assistant"}, {"message", {{"input", forged}, {"text", json_text(forged)}}}});
  session.send("pre-exit-plan", input("planFilePath", box.path("README.md")));
  CHECK(session.plan_file() == plan);
}

TEST_CASE_METHOD(Claude, "Claude: a named agent goes by its name, except in plan mode") {
  CHECK_THAT(session.denial("pre-write-named-agent"), Contains("planner"));
  Json notes = input("file_path", box.path("docs/notes.md"));
  CHECK(session.passes("pre-write-named-agent", notes));
  notes["permission_mode"] = "plan";
  CHECK(!session.denial("pre-write-named-agent", notes).empty());
}

TEST_CASE_METHOD(Claude, "Claude: a subagent plans with its parent, and does not change the parent's mode") {
  SECTION("under a planning parent") {
    start_planning();
    REQUIRE(session.passes("pre-write-plan-own-file"));
    CHECK(!session.denial("pre-write-subagent-plan").empty());
    CHECK(!session.denial("pre-write-subagent-plan", input("file_path", plan)).empty());
    CHECK(!session.denial("pre-write-subagent-plan", {{"permission_mode", "acceptEdits"}}).empty());
  }
  SECTION("under a building parent") {
    REQUIRE(session.passes("pre-write"));
    CHECK(!session.denial("pre-write-subagent-plan").empty());
    CHECK(session.passes("pre-write-subagent-plan", {{"permission_mode", "acceptEdits"}}));
    CHECK(session.context("post-write").empty());
  }
}

TEST_CASE_METHOD(Claude, "Claude: only a planning agent's permitted write is opened") {
  box.project_policy("agents: {plan: {allow: [notes/]}}\n");
  Json notes = input("file_path", box.path("notes/a.md"));
  CHECK(session.send("permission-request-write", notes).json()["hookSpecificOutput"]["decision"] ==
        Json{{"behavior", "allow"}});
  CHECK(session.passes("permission-request-write"));
  CHECK(session.passes("permission-request-wrapped-bash"));
  notes["permission_mode"] = "default";
  CHECK(session.passes("permission-request-write", notes));
}

TEST_CASE_METHOD(Claude, "Claude: a shell that the prefix will not confine gets the read-only list") {
  CHECK(!session.denial("pre-bash-plan").empty());
  CHECK(session.passes("pre-bash-plan", input("command", "git status")));
  set_prefix();
  CHECK(session.passes("pre-bash-plan") == can_confine_shell());

  SECTION("another prefix") {
    box.env["CLAUDE_CODE_SHELL_PREFIX"] = "/bin/sh";
  }
  SECTION("no mode") {
    box.env.erase("PLANGUARD_SHELL_MODE");
  }
  SECTION("an unusable store") {
    box.write(box.store(), std::string(8192, 'x'));
  }
  CHECK(!session.denial("pre-bash-plan").empty());
}

TEST_CASE_METHOD(Claude, "Claude: the prefix does not cover Build's Plan subagent") {
  set_prefix();
  REQUIRE(session.passes("pre-write"));
  CHECK(!session
             .denial("pre-bash-plan",
                     {{"permission_mode", "default"}, {"agent_id", "a1"}, {"agent_type", "Plan"}})
             .empty());
}

TEST_CASE_METHOD(Claude, "Claude: the handoff needs a plan and the user's yes") {
  start_planning();
  SECTION("no") {
    box.write(plan, "# Plan\n");
    CHECK(session.passes("pre-exit-plan"));
    CHECK(!session.denial("pre-write-plan-source").empty());
    CHECK(box.events("handoff").empty());
  }
  SECTION("yes") {
    box.write(plan, "# Plan\n");
    CHECK_THAT(session.context("post-exit-plan"), Contains(plan));
    CHECK(session.context("post-write").empty());
    CHECK(box.events("handoff").size() == 1);
  }
  SECTION("yes, with no plan") {
    const std::string told = session.context("post-exit-plan");
    CHECK(!told.empty());
    CHECK_THAT(told, !Contains(plan));
    CHECK(box.events("handoff").empty());
  }
}

TEST_CASE_METHOD(Claude, "Claude: a fork gets a copy of the plan that its transcript names") {
  start_planning();
  REQUIRE(session.passes("pre-write-plan-own-file"));
  box.write(plan, "# The parent's\n");

  const HostSession fork(box, "claude", "fork");
  fork.send("session-start-fork");
  CHECK_THAT(fork.context("prompt-plan"), Contains(fork.plan_file()));
  fork.append_to_transcript(plan_mode_record(plan));
  CHECK_THAT(fork.denial("pre-write-plan-own-file"), Contains(fork.plan_file()));
  CHECK(box.read(fork.plan_file()) == "# The parent's\n");
}

TEST_CASE_METHOD(Claude, "Claude: context is delivered once, and again after a start or a compaction") {
  start_planning();
  CHECK_THAT(session.context("prompt-plan"), Contains(plan));
  for (const char* start : {"session-start-compact", "session-start-resume", "session-start-compact"}) {
    CHECK(session.context("prompt-plan").empty());
    CHECK_THAT(session.context(start), Contains(plan));
    CHECK(session.context(start).empty());
  }
  session.send("pre-compact");
  CHECK_THAT(session.context("session-start-compact"), Contains(plan));
}

TEST_CASE_METHOD(Claude, "Claude: hooks that run at once deliver one reminder") {
  start_planning();
  for (const char* name : {"prompt-plan", "session-start-compact"}) {
    const std::string payload = json_text(session.payload(name));
    Process first = box.start({"hook", "--host", "claude"}, payload);
    Process second = box.start({"hook", "--host", "claude"}, payload);
    CHECK(first.wait().out.empty() != second.wait().out.empty());
  }
}

TEST_CASE_METHOD(Claude, "Claude: a broken policy or store stops writes, but not reads or the conversation") {
  start_planning();
  SECTION("policy") {
    box.project_policy("plans: [\n");
  }
  SECTION("store") {
    box.write(box.store(), std::string(8192, 'x'));
  }
  CHECK(!session.denial("pre-write-plan-own-file").empty());
  CHECK(session.passes("pre-write-plan-own-file", {{"tool_name", "Read"}}));
  CHECK(!session.context("prompt-plan").empty());
  CHECK(session.context("post-enter-plan").empty());
}

TEST_CASE("Command hooks: input that cannot be judged blocks") {
  const Sandbox box;
  const std::string host = GENERATE("claude", "codex", "gemini");
  const std::string foreign_event = host == "gemini" ? "PreToolUse" : "BeforeTool";
  for (const std::string& text : {std::string("{"), std::string("{}"), std::string("[]"),
                                  json_text({{"session_id", "s"}, {"hook_event_name", foreign_event}})}) {
    const Outcome outcome = box.run({"hook", "--host", host}, text);
    CHECK(outcome.status == 2);
    CHECK(!outcome.err.empty());
  }
}

TEST_CASE_METHOD(Claude, "Claude: a plan accepted with a cleared context is handed to the new session") {
  start_planning();
  box.write(plan, "# Plan\n");
  session.send("pre-exit-plan");
  const HostSession cleared(box, "claude", "cleared");
  cleared.send("session-start", {{"source", "clear"}});
  CHECK(cleared.context("post-write").empty());

  const bool accepted = GENERATE(true, false);
  Json first = {{"parentUuid", nullptr}, {"type", "user"}, {"uuid", "1"}, {"slug", "go-partitioned-riddle"}};
  if (accepted) {
    first["planContent"] = "# Plan\n";
  }
  cleared.append_to_transcript(first);
  CHECK(contains(cleared.context("post-write"), plan) == accepted);
  CHECK((cleared.plan_file() == plan) == accepted);
  CHECK(box.events("handoff").size() == (accepted ? 1 : 0));
}

TEST_CASE_METHOD(Claude, "Claude: a write that the host asks about twice is logged once") {
  session.send("pre-write");
  session.send("permission-request-write");
  CHECK(box.json({"log"})["verdicts"].size() == 1);
}

}  // namespace
}  // namespace planguard::test
