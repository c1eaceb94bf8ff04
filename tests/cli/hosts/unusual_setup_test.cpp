#include <catch2/catch.hpp>

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"
#include "watch/os/file_info.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

TEST_CASE("init wires several hosts at once, or none of them") {
  Sandbox box;
  box.env["PATH"] = box.home + "/bin";
  CHECK_THAT(box.run({"init", "--all"}).err, Contains("found no host"));
  box.write(box.home + "/.codex/config.toml", "");
  box.write(box.home + "/.gemini/settings.json", "{}");
  box.write(".gemini/settings.json", "{");
  CHECK(box.run({"init", "--all"}).status == 1);
  CHECK(!box.exists(".codex"));

  box.write(".gemini/settings.json", "{}");
  CHECK(box.json({"init", "--all"})["hosts"].size() == 2);
  CHECK(box.json({"init", "--host", "opencode", "--host", "opencode-v1"})["hosts"].size() == 2);
  CHECK_THAT(box.read(".opencode/plugins/planguard.js"), Contains(R"("hosts":["opencode","opencode-v1"])"));
  box.json({"init", "--host", "claude"});
  CHECK(box.json({"init", "--all"})["hosts"].size() == 5);
  box.json({"init", "--host", "claude", "--remove"});
  CHECK(box.json({"init", "--all", "--remove"})["hosts"].size() == 4);
  CHECK((!box.exists(".codex") && !box.exists(".opencode")));
}

TEST_CASE("eight inits at once keep each other's entries") {
  Sandbox box;
  std::vector<Process> running;
  for (int index = 0; index < 8; ++index) {
    box.cwd = fmt::format("{}/p{}", box.home, index);
    box.write(box.cwd + "/.planguard.yaml", "");
    running.push_back(box.start({"init", "--host", "claude"}));
  }
  for (Process& process : running) {
    CHECK(process.wait().status == 0);
  }
  CHECK(parse_json(box.read(box.home + "/.claude.json"), "state")["projects"].size() == 8);
}

TEST_CASE("init refuses a path that is not UTF-8, and says why") {
  const Sandbox box("caf\xE9");
  const Outcome outcome = box.run({"init", "--host", GENERATE("claude", "opencode")});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("is not UTF-8"));
}

TEST_CASE("init as root leaves a user's files theirs") {
  const Sandbox box;
  box.write(box.home + "/.claude.json", R"({"theme": "dark"})");
  const unsigned owner = box.shell("chown -R 1234 ~").status == 0 ? 1234 : file_info(box.home)->owner;
  box.json({"init", "--host", "claude"});
  CHECK(file_info(box.home + "/.claude.json")->owner == owner);
}

TEST_CASE("init asks git with the user's own configuration whether a file is committed") {
  Sandbox box;
  box.write(".gemini/settings.json", "{}\n");
  REQUIRE(box.shell("git init -q && git add .").status == 0);
  box.env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1";
  CHECK_THAT(box.run({"init", "--host", "gemini"}).err, Contains("git cannot read the repository"));
  box.write(box.home + "/.gitconfig", "[safe]\ndirectory = *\n");
  CHECK_THAT(box.run({"init", "--host", "gemini"}).err, Contains("is committed"));
  CHECK(box.read(".gemini/settings.json") == "{}\n");
}

TEST_CASE("--remove gives back the user's empty objects and lists") {
  const Sandbox box;
  const std::string text = GENERATE("{}\n", "{\n  \"hooks\": {},\n  \"permissions\": {\"allow\": []}\n}\n",
                                    R"({"hooks": {"PreToolUse": []}, "env": {}, "mine": []})");
  box.write(".claude/settings.local.json", text);
  box.json({"init", "--host", "claude"});
  CHECK(box.json({"init", "--host", "claude"})["changes"].empty());
  box.json({"init", "--host", "claude", "--remove"});
  CHECK(box.read(".claude/settings.local.json") == text);
  CHECK(box.shell("find ~ -name 'wiring-*'").out.empty());
}

TEST_CASE("doctor names a variable that has a host skip planguard") {
  const auto [host, variable] = GENERATE(table<std::string, std::string>({
      {"opencode", "OPENCODE_DISABLE_PROJECT_CONFIG"},
      {"opencode", "OPENCODE_CONFIG_PROJECT_DISABLE"},
      {"opencode-v1", "OPENCODE_PURE"},
      {"claude", "CLAUDE_CODE_SAFE_MODE"},
      {"claude", "CLAUDE_CODE_SIMPLE"},
  }));
  Sandbox box;
  box.json({"init", "--host", host});
  box.env[variable] = "0";
  CHECK(box.run({"doctor"}).status == 0);
  box.env[variable] = "true";
  const Outcome doctor = box.run({"doctor"});
  CHECK(doctor.status == 1);
  CHECK_THAT(doctor.out, Contains(variable + " is set"));
}

TEST_CASE("doctor names an administrator's setting that has Claude Code skip planguard") {
  Sandbox box;
  box.env["CLAUDE_CODE_MANAGED_SETTINGS_PATH"] = box.home + "/managed";
  box.json({"init", "--host", "claude"});
  box.write(box.home + "/managed/" + GENERATE("managed-settings.json", "managed-settings.d/10-hooks.json"),
            R"({"allowManagedHooksOnly": true})");
  CHECK_THAT(box.run({"doctor"}).out, Contains("allowManagedHooksOnly in " + box.home));
}

TEST_CASE("doctor runs no binary that a committed plugin names") {
  const Sandbox box;
  REQUIRE(box.shell("git init -q").status == 0);
  box.json({"init", "--host", "opencode"});
  REQUIRE(box.shell("git add -f .opencode").status == 0);
  CHECK_THAT(box.run({"doctor"}).out, Contains("is committed") && !Contains("refused Plan"));
}

}  // namespace
}  // namespace planguard::test
