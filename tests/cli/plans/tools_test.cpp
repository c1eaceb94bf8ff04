#include <catch2/catch.hpp>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;
using Texts = std::vector<std::string>;

struct Result {
  bool failed = false;
  std::string text;

  Json json() const {
    INFO(text);
    REQUIRE_FALSE(failed);
    return parse_json(text, "the result");
  }
  std::string error() const { return failed ? text : "no error"; }
};

struct Server : Sandbox {
  Result call_with(Texts options, const std::string& tool, const Json& input,
                   const Json& meta = Json::object()) const {
    options.insert(options.begin(), "mcp");
    const Json params = {{"name", tool}, {"arguments", input}, {"_meta", meta}};
    const Json message = {{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", params}};
    Json result = run(options, json_text(message)).json()["result"];
    return {result["isError"] == true, result["content"][0]["text"].text()};
  }

  /// As a session in the mode that the store has for it.
  Result call(const std::string& session, const std::string& tool, const Json& input = Json::object()) const {
    return call_with({"--session", session}, tool, input);
  }

  void announce_claude(const std::string& session, const std::string& call_id, const Json& input) const {
    const Json payload = {{"hook_event_name", "PreToolUse"},
                          {"session_id", session},
                          {"cwd", project},
                          {"permission_mode", "default"},
                          {"tool_use_id", call_id},
                          {"tool_name", "mcp__planguard__checkpoint_save"},
                          {"tool_input", input}};
    REQUIRE(run({"hook", "--host", "claude"}, json_text(payload)).status == 0);
  }

  Json gemini_payload(const std::string& session, const Json& input) const {
    return {{"hook_event_name", "BeforeTool"},
            {"session_id", session},
            {"cwd", project},
            {"tool_name", "mcp_planguard_checkpoint_save"},
            {"tool_input", input},
            {"mcp_context", {{"server_name", "planguard"}, {"tool_name", "checkpoint_save"}}}};
  }

  bool has_checkpoint(const std::string& session) const {
    return run({"checkpoint", "show", "--session", session}).status == 0;
  }
};

TEST_CASE_METHOD(Server, "a session writes, reads and marks its own plan", "[tools]") {
  const std::string plan = plan_file("a");
  CHECK_THAT(call("a", "plan_read").error(), Contains("has not been written"));
  CHECK_THAT(call("a", "plan_ready").error(), Contains("has not been written"));
  CHECK_FALSE(exists(plan));
  CHECK(call("a", "plan_write", {{"content", "# Plan\n"}}).json()["path"] == plan);
  CHECK(read(plan) == "# Plan\n");
  CHECK(call("a", "plan_read").json()["content"] == "# Plan\n");
  write(plan, "# Caf\xE9\n");
  CHECK(call("a", "plan_read").json()["content"] == "# Café\n");
  CHECK(call("a", "plan_ready").json()["status"] == "ready");

  json({"plans", "approve", "--session", "a"});
  CHECK(call("a", "plan_ready").json()["status"] == "approved");
  CHECK(call("a", "plan_write", {{"content", "# Another\n"}}).json()["status"] == "draft");
  CHECK_THAT(call("a", "plan_ready", {{"status", "approved"}}).error(),
             Contains("has no argument \"status\""));
}

TEST_CASE_METHOD(Server, "no tool reaches another session's plan or checkpoint", "[tools]") {
  project_policy("plans: {access: directory}");
  const std::string plan = plan_file("a");
  const std::string name = replace_all(file_name_of(plan), ".md", "");
  plan_file("b");
  CHECK_THAT(call("b", "plan_write", {{"name", name}, {"content", "early"}}).error(),
             Contains("another session's"));
  call("a", "plan_write", {{"content", "secret"}}).json();
  call("a", "checkpoint_save", {{"title", "secret"}, {"snapshot", "mine"}}).json();

  CHECK_THAT(call("b", "plan_read", {{"name", name}}).error(), Contains("another session's"));
  CHECK_THAT(call_with({}, "plan_read", {{"name", name}}).error(), Contains("another session's"));
  CHECK(call("b", "plan_read", {{"name", plan}}).failed);
  CHECK(call("b", "plan_write", {{"name", name}, {"content", "x"}, {"expected_version", 1}}).failed);
  CHECK(call("b", "plan_list").json()["plans"] == Json::array());
  CHECK(call("b", "checkpoint_load").json()["checkpoint"].is_null());
  CHECK(call("b", "checkpoint_load", {{"snapshot", "mine"}}).failed);
  CHECK_THAT(call("b", "checkpoint_load", {{"session", "a"}}).error(),
             Contains("has no argument \"session\""));

  const std::string folder(parent_of(plan));
  REQUIRE(shell(fmt::format("ln -s '{}' '{}/alias.md'", plan, folder)).status == 0);
  CHECK(call("b", "plan_read", {{"name", "alias"}}).failed);
  CHECK(call("b", "plan_write", {{"name", "alias"}, {"content", "x"}}).failed);
  REQUIRE(shell(fmt::format("ln '{}' '{}/twin.md'", plan, folder)).status == 0);
  CHECK(call("b", "plan_read", {{"name", "twin"}}).failed);
  CHECK(read(plan) == "secret");
}

TEST_CASE_METHOD(Server, "a subagent reads its parent's plan and cannot change it", "[tools]") {
  const std::string plan = plan_file("parent");
  write(plan, "the plan");
  const std::string mode = GENERATE("plan", "build");
  context("parent", mode);
  Json child = request("context", "child", "general");
  child["session"]["parent"] = "parent";
  hook(child);
  CHECK(call("child", "plan_read").json()["content"] == "the plan");
  CHECK_THAT(call("child", "plan_write", {{"content", "x"}}).error(), Contains("a subagent cannot"));
  CHECK_THAT(call("child", "plan_ready").error(), Contains("a subagent cannot"));
  CHECK(read(plan) == "the plan");
}

TEST_CASE_METHOD(Server, "a shared plan needs the policy's consent and the current version", "[tools]") {
  project_policy("plans: {directory: docs/plans}\nagents: {build: {deny: [frozen.md]}}");
  plan_file("planner");
  CHECK(call("planner", "plan_write", {{"name", "roadmap"}, {"content", "x"}}).failed);
  CHECK(call("b", "plan_write", {{"name", "frozen"}, {"content", "x"}}).failed);
  CHECK_FALSE(exists("docs/plans"));

  CHECK(call("b", "plan_write", {{"name", "roadmap"}, {"content", "one"}}).json()["version"] == 1);
  CHECK_THAT(call("b", "plan_write", {{"name", "roadmap"}, {"content", "blind"}}).error(),
             Contains("at version 1"));
  call("b", "plan_write", {{"name", "roadmap"}, {"content", "two"}, {"expected_version", "1"}}).json();
  CHECK(call("b", "plan_write", {{"name", "roadmap"}, {"content", "stale"}, {"expected_version", 1}}).failed);
  CHECK(call("planner", "plan_read", {{"name", "roadmap"}}).json()["content"] == "two");
  CHECK(call("planner", "plan_list").json()["plans"][0]["name"] == "roadmap");
}

TEST_CASE_METHOD(Server, "without a session the worklog works and the rest says why not", "[tools]") {
  CHECK_THAT(call_with({}, "checkpoint_save", {{"title", "t"}}).error(), Contains("needs a session"));
  CHECK_THAT(call_with({}, "plan_write", {{"name", "n"}, {"content", "c"}}).error(),
             Contains("needs a session"));
  project_policy("not: [a policy");
  CHECK(call_with({}, "worklog_add",
                  {{"title", "t"}, {"kind", "blocker"}, {"priority", ""}, {"needs", nullptr}})
            .json()["added"] == "BLOCKER-001");
  CHECK(call("s", "worklog_update", {{"id", "BLOCKER-001"}, {"status", "done"}}).json()["status"] ==
        "resolved");
  CHECK_THAT(call("s", "worklog_add", {{"title", "t"}, {"priority", "asap"}}).error(),
             Contains("high, medium, low"));
}

TEST_CASE_METHOD(Server, "the host's call id tells two sessions' identical calls apart, once", "[tools]") {
  env["CLAUDE_CODE_SESSION_ID"] = "a";
  const Json input = {{"title", "same"}, {"summary", "s"}};
  const auto save = [&](const std::string& call_id, const Json& arguments) {
    return call_with({"--host", "claude"}, "checkpoint_save", arguments, {{"claudecode/toolUseId", call_id}});
  };
  announce_claude("b", "call-b", input);
  announce_claude("b", "call-b", input);
  announce_claude("a", "call-a", input);
  CHECK(save("call-c", input).failed);
  CHECK(save("call-b", {{"title", "changed"}}).failed);
  CHECK_FALSE(save("call-b", {{"summary", "s"}, {"title", "same"}}).failed);
  CHECK(has_checkpoint("b"));
  CHECK_FALSE(has_checkpoint("a"));
  CHECK_THAT(save("call-b", input).error(), Contains("needs a session"));
}

TEST_CASE_METHOD(Server, "without a call id the host's process decides, and doubt refuses", "[tools]") {
  const Json input = {{"title", "same"}, {"wait_for_previous", true}};
  const auto save = [&] { return call_with({"--host", "gemini"}, "checkpoint_save", input); };
  const auto announce = [&](const std::string& session) {
    REQUIRE(run({"hook", "--host", "gemini"}, json_text(gemini_payload(session, input))).status == 0);
  };
  // find stands in for another copy of the host: it starts the hook, and is no shell.
  const Texts other_host = {"/usr/bin/find", project,  "-prune", "-exec", binary_path(),
                            "hook",          "--host", "gemini", ";"};
  REQUIRE(spawn(other_host, json_text(gemini_payload("elsewhere", input))).wait().status == 0);
  CHECK_THAT(save().error(), Contains("needs a session"));

  announce("a");
  CHECK_FALSE(save().failed);
  CHECK(has_checkpoint("a"));

  announce("b");
  announce("c");
  CHECK_THAT(save().error(), Contains("two sessions"));
  for (const char* session : {"elsewhere", "b", "c"}) {
    CHECK_FALSE(has_checkpoint(session));
  }
}

TEST_CASE_METHOD(Server, "bad lines get their errors and do not end the server", "[tools]") {
  const Outcome outcome =
      run({"mcp"},
          fmt::format(
              "not json\n\n[]\n{}\n{{\"jsonrpc\": \"2.0\", \"method\": "
              "\"notifications/initialized\"}}\n{{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": "
              "\"resources/list\"}}\n{{\"jsonrpc\": \"2.0\", \"id\": 2, \"method\": \"tools/call\", "
              "\"params\": {{\"name\": \"plan_approve\"}}}}\n{{\"jsonrpc\": \"2.0\", \"id\": 3, \"method\": "
              "\"initialize\", \"params\": {{\"protocolVersion\": \"2024-11-05\"}}}}\n{{\"jsonrpc\": "
              "\"2.0\", \"id\": 4, \"method\": \"initialize\", \"params\": {{\"protocolVersion\": "
              "\"2999-01-01\"}}}}\n[{{\"jsonrpc\": \"2.0\", \"id\": \"last\", \"method\": \"ping\"}}]",
              std::string(k_max_hook_input + 1, 'x')));
  CHECK(outcome.status == 0);
  std::vector<Json> replies = outcome.json_lines();
  REQUIRE(replies.size() == 8);
  const std::vector<int> codes = {-32700, -32600, -32600, -32601, -32602};
  for (size_t i = 0; i < codes.size(); ++i) {
    CHECK(replies[i]["error"]["code"] == codes[i]);
  }
  CHECK_THAT(replies[2]["error"]["message"].text(), Contains("64 MiB"));
  CHECK(replies[5]["result"]["protocolVersion"] == "2024-11-05");
  CHECK(replies[6]["result"]["protocolVersion"] == "2025-11-25");
  CHECK(json_text(replies[7]) == R"([{"jsonrpc":"2.0","id":"last","result":{}}])");
}

}  // namespace
}  // namespace planguard::test
