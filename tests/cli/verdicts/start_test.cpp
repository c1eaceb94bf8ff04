#include <catch2/catch.hpp>

#include "cli/verdicts/gated.hpp"
#include "policy/base/text.hpp"
#include "watch/os/doorbell.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Idle : Gated {
  bool is_waiting(const std::string& session = "a") const {
    return is_doorbell_attended(home + "/.local/share/planguard/idle/" + fingerprint(session));
  }
  Process start_waiting(const std::string& session = "a") const {
    return start({"hook", "--wait"}, json_text(request("idle", session, "plan")));
  }
  Process waiting() const {
    Process process = start_waiting();
    REQUIRE(eventually([&] { return is_waiting(); }));
    return process;
  }
  Json verdict(const std::string& verb, const std::string& session = "a") const {
    return json({"plans", verb, "--session", session, "--start"})["start"];
  }
  /// What a wait gives if a prompt comes next.
  std::string wait_for_nothing() const {
    Process process = waiting();
    prompt("a", "another prompt");
    return process.wait().out;
  }
  Json claude(const std::string& event, const Json& more = Json::object()) const {
    Json payload = {
        {"session_id", "c"}, {"cwd", project}, {"hook_event_name", event}, {"permission_mode", "plan"}};
    payload.update(more);
    return payload;
  }
};

TEST_CASE_METHOD(Idle, "a verdict with --start starts one turn of the idle session") {
  const auto [verb, words] =
      GENERATE(table<std::string, std::string>({{"approve", "Carry it out"}, {"reject", "Revise it"}}));
  Process process = waiting();
  CHECK(verdict(verb)["state"] == "started");
  const Json turn = process.wait().json();
  CHECK_THAT(turn["prompt"].text(), Contains(words));
  CHECK(turn["leave_plan"] == (verb == "approve"));
  prompt("a", turn["prompt"].text());
  CHECK(wait_for_nothing().empty());
}

TEST_CASE_METHOD(Idle, "a plain verdict starts no turn, nor does a ring alone") {
  Process process = waiting();
  approve();
  CHECK(ring_doorbell(home + "/.local/share/planguard/idle/" + fingerprint("a")));
  prompt("a", "go on");
  CHECK(process.wait().out.empty());
  CHECK_FALSE(is_waiting());
}

TEST_CASE_METHOD(Idle, "of two processes that wait for one session, only the later starts its turn") {
  Process earlier = waiting();
  Process later = start_waiting();
  CHECK(earlier.wait().out.empty());
  CHECK(verdict("approve")["state"] == "started");
  CHECK_THAT(later.wait().out, Contains("Carry it out"));
}

TEST_CASE_METHOD(Idle,
                 "a session that is at work goes on when its turn ends, unless something came between") {
  run({"hook", "--host", "opencode"}, json_text(request("context", "b", "plan", {{"turn", "1"}})));
  const std::string file = plan_file("b");
  write(file, "# Other\n- [ ] one\n");
  CHECK(verdict("approve", "b")["state"] == "queued");
  const std::string between = GENERATE("nothing", "a prompt", "an edit", "a reject", "building");
  if (between == "a prompt") {
    prompt("b", "wait", "plan");
  } else if (between == "an edit") {
    write(file, "# Other\n- [ ] one\n- [ ] more\n");
  } else if (between == "building") {
    rule("b");
  } else if (between == "a reject") {
    json({"plans", "reject", "--session", "b"});
  }
  Process process = start_waiting("b");
  if (between != "nothing") {
    REQUIRE(eventually([&] { return is_waiting("b"); }));
    prompt("b", "the next");
  }
  CHECK(process.wait().out.empty() == (between != "nothing"));
}

TEST_CASE_METHOD(Idle, "where no turn can start, the verdict stands and the person is told what to type") {
  const Json start = verdict("approve");
  CHECK(start["state"] == "manual");
  CHECK_THAT(start["message"].text(), Contains("leave Plan mode and type \"Build the plan\""));
  CHECK(rule() == "unrestricted");
  write("docs/plans/shared.md", "# Shared\n");
  CHECK_THAT(run({"plans", "approve", "shared", "--start"}).out, Contains("/planguard use shared"));
}

TEST_CASE_METHOD(Idle, "nothing waits for a session without an open plan, and bad input wakes nobody") {
  context("b", "build");
  CHECK(start_waiting("b").wait().status == 0);
  CHECK(start_waiting("unknown").wait().status == 0);
  CHECK(run({"hook", "--wait", "--host", "claude"}, "{").status == 1);
  CHECK_THAT(run({"hook", "--wait", "--host", "gemini"}, "{}").err, Contains("cannot start a turn"));
}

TEST_CASE_METHOD(Idle, "Claude's plan dialog is answered only for the text that was approved") {
  run({"hook", "--host", "claude"}, json_text(claude("UserPromptSubmit", {{"prompt", "Plan it"}})));
  write(plan_file("c"), "# Other\n- [ ] one\n");
  const std::string shown = GENERATE("# Other\n- [ ] one\n", "# Another text\n");
  Process process = start({"hook", "--wait", "--host", "claude"},
                          json_text(claude("PermissionRequest", {{"tool_name", "ExitPlanMode"},
                                                                 {"tool_input", {{"plan", shown}}}})));
  REQUIRE(eventually([&] { return is_waiting("c"); }));
  verdict("approve", "c");
  if (shown.starts_with("# Other")) {
    CHECK(process.wait().json()["hookSpecificOutput"]["decision"] ==
          Json{{"behavior", "allow"}, {"updatedInput", {{"plan", shown}}}});
  } else {
    prompt("c", "the next");
    CHECK(process.wait().out.empty());
  }
}

TEST_CASE_METHOD(Idle, "the session that wrote a plan is started, not one that asked about it") {
  Process author = waiting();
  prompt("b", "What does 1700000000000-a say?");
  const Process asker = start_waiting("b");
  REQUIRE(eventually([&] { return is_waiting("b"); }));
  CHECK(verdict("approve")["session"] == "a");
  CHECK_THAT(author.wait().out, Contains("Carry it out"));
}

TEST_CASE_METHOD(Idle, "a person's command leaves the session waiting") {
  const std::string host = GENERATE("claude", "codex");
  const auto send = [&](const std::string& text) {
    run({"hook", "--host", host}, json_text(claude("UserPromptSubmit", {{"prompt", text}})));
  };
  send("Plan it");
  write(plan_file("c"), "# Other\n- [ ] one\n");
  Process process = start_waiting("c");
  REQUIRE(eventually([&] { return is_waiting("c"); }));
  send(host == "claude" ? "/planguard status" : "planguard status");
  CHECK(verdict("reject", "c")["state"] == "started");
  CHECK_THAT(process.wait().out, Contains("Revise it"));
}

TEST_CASE_METHOD(Idle, "a start answers no dialog once the person has spoken again") {
  Process process = waiting();
  verdict("approve");
  prompt("a", process.wait().json()["prompt"].text(), "plan");
  prompt("a", "Wait, do not build yet", "plan");
  Process dialog = start({"hook", "--wait", "--host", "claude"},
                         json_text(claude("PermissionRequest", {{"session_id", "a"},
                                                                {"tool_name", "ExitPlanMode"},
                                                                {"tool_input", {{"plan", read(plan)}}}})));
  REQUIRE(eventually([&] { return is_waiting(); }));
  prompt("a", "the next");
  CHECK(dialog.wait().out.empty());
}

TEST_CASE_METHOD(Idle, "a planner's draft waits for the person once its turn has ended") {
  CHECK_THAT(run({"status"}).out, !Contains("plans approve"));
  hook(request("idle", "a", "plan"));
  CHECK_THAT(run({"status"}).out, Contains("plans approve"));
  prompt("a", "Think again", "plan");
  CHECK_THAT(run({"status"}).out, !Contains("plans approve"));
}

}  // namespace
}  // namespace planguard::test
