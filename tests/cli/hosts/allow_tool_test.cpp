#include <catch2/catch.hpp>

#include "policy/base/text.hpp"
#include "support/command_hook_fixture.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

TEST_CASE("allow-tool adds to the user's policy however it is laid out, and keeps the rest") {
  const auto [before, after] = GENERATE(table<std::string, std::string>({
      {"", "tools:\n  read_only: [\"a_b\"]\n"},
      {"# mine\r\nself_protect: true",
       "# mine\r\nself_protect: true\r\ntools:\r\n  read_only: [\"a_b\"]\r\n"},
      {"{self_protect: true}\n", "{tools: {read_only: [\"a_b\"]}, self_protect: true}\n"},
      {"tools:  # later\n", "tools: {read_only: [\"a_b\"]}  # later\n"},
      {"tools: {}\n", "tools: {read_only: [\"a_b\"]}\n"},
      {"tools:\n  read_only:\n", "tools:\n  read_only: [\"a_b\"]\n"},
      {"# é\ntools:\n  read_only: []  # none\n", "# é\ntools:\n  read_only: [\"a_b\"]  # none\n"},
      {"tools: {read_only: [x]}\n", "tools: {read_only: [\"a_b\", x]}\n"},
      {"tools:\n  read_only: 'x'\n", "tools:\n  read_only: ['x', \"a_b\"]\n"},
      {"tools:\n  read_only:\n  - x  # why\nversion: 1\n",
       "tools:\n  read_only:\n  - x  # why\n  - \"a_b\"\nversion: 1\n"},
      {"tools: {read_only: [a_b]}\n", "tools: {read_only: [a_b]}\n"},
  }));
  const Sandbox box;
  const std::string file = box.home + "/.config/planguard/policy.yaml";
  box.write(file, before);
  CHECK(box.json({"policy", "allow-tool", "mcp__a__b"})["added"] == (before != after));
  CHECK(box.read(file) == after);
}

TEST_CASE("allow-tool changes nothing where it cannot be sure") {
  const Sandbox box;
  const std::string file = box.home + "/.config/planguard/policy.yaml";
  const auto [text, name, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"tools: [", "a", "this is not valid YAML"},
      {"plans: {agents: &both [plan]}\ntools: {read_only: *both}\n", "a", "yourself"},
      {"", "mcp__*", "names no tool"},
  }));
  box.write(file, text);
  CHECK_THAT(box.run({"policy", "allow-tool", name}).err, Contains(cause));
  CHECK(box.read(file) == text);
}

TEST_CASE("the advice of two refusals can be followed, and serves every host") {
  Sandbox box;
  const HostSession claude(box, "claude");
  const auto denial = [&](const std::string& tool) {
    return claude.denial("pre-mcp", {{"permission_mode", "plan"}, {"tool_name", tool}});
  };
  for (const std::string tool : {"mcp__docs_rs__search", "mcp__my-db__select"}) {
    const std::string reason = denial(tool);
    const std::string advice = reason.substr(reason.find(" policy allow-tool"));
    REQUIRE(box.shell(binary_path() + advice.substr(0, advice.find("\".") + 1)).status == 0);
    CHECK(denial(tool).empty());
  }
  for (const char* tool : {"docs_rs_search", "mcp_docs.rs_search", "docs.rs-search", "my-db_select"}) {
    CHECK(box.hook(box.request("tool", "other", "plan", {{"tool", tool}})).status == 0);
  }
  CHECK(!denial("mcp__docs_rs__publish").empty());

  box.write(".mcp.json", R"({"mcpServers": {"a.b": {}}})");
  CHECK_THAT(box.run({"init", "--host", "claude"}).out,
             Contains("mcp__a_b__*") && Contains("allow-tool \"a_b_*\""));
}

TEST_CASE("allow-tool is for a person") {
  const Sandbox box;
  const Json call = {{"tool", "shell"}, {"input", {{"command", "planguard policy allow-tool fs_save"}}}};
  CHECK(box.hook(box.request("tool", "main", "build", call)).json()["rule"] == "needs-person");
  CHECK(box.run({"exec", "--", binary_path(), "policy", "allow-tool", "fs_save"}).status == 2);
}

}  // namespace
}  // namespace planguard::test
