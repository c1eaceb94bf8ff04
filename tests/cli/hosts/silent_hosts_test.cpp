#include <catch2/catch.hpp>

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

TEST_CASE("doctor fails on each setting that keeps a host's hooks from working") {
  const auto [host, file, text, named] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"copilot", ".claude/settings.json", R"({"disableAllHooks": true})", "disableAllHooks in"},
      {"copilot", ".claude/settings.local.json", R"({"disableAllHooks": true})", "disableAllHooks in"},
      {"copilot", "../managed.json", R"({"allowManagedHooksOnly": true})", "allowManagedHooksOnly in"},
      {"copilot", "../managed.json", R"({"strictPluginOnlyCustomization": ["hooks"]})", "strictPluginOnly"},
      {"copilot", "../.copilot/settings.json", R"({"sandbox": {"enabled": true}})", "readwritePaths"},
      {"gemini", "../.gemini/settings.json", R"({"tools": {"sandbox": "docker"}})", "tools.sandbox in"},
      {"gemini", "../.gemini/settings.json", R"({"tools": {"sandbox": {"enabled": true}}})",
       "tools.sandbox in"},
  }));
  Sandbox box;
  box.env["COPILOT_TEST_MANAGED_SETTINGS_FILE_PATH"] = box.home + "/managed.json";
  box.write("../.copilot/config.json", json_text({{"trustedFolders", Json::array({box.project})}}));
  box.write("../.copilot/settings.json", R"({"disabledHooks": ["another's"]})");
  REQUIRE(box.shell("git init -q").status == 0);
  box.json({"init", "--host", host});
  CHECK(box.run({"doctor"}).status == 0);
  box.write(file, text);
  const Outcome doctor = box.run({"doctor"});
  CHECK(doctor.status == 1);
  CHECK_THAT(doctor.out, Contains(named));
}

TEST_CASE("init takes several hosts after one --host") {
  const Sandbox box;
  CHECK(box.json({"init", "--host", "claude", "opencode"})["hosts"].size() == 2);
  CHECK((box.exists(".claude/settings.local.json") && box.exists(".opencode/plugins/planguard.js")));
  CHECK_THAT(box.run({"init", "--host", "claude", "opencod"}).err, Contains("Did you mean `opencode`?"));
}

TEST_CASE("init --remove names what stays wired, and --everywhere unwires that") {
  Sandbox box;
  box.write("../.gitconfig", "[user]\nname = a\nemail = a@example.invalid\n");
  REQUIRE(
      box.shell(
             "git init -q . && git init -q ../second && cd ../second && git commit -q --allow-empty -m a && "
             "git worktree add -q ../side && git init -q ../old")
          .status == 0);
  const auto wiring = [&] { return box.shell("cd && grep -rl --exclude-dir=.local planguard .").out; };
  const std::string before = wiring();
  for (const char* folder : {"/old", "/second", "/side", "/project"}) {
    box.cwd = box.home + folder;
    box.json({"init", "--host", "claude", "opencode"});
    if (box.cwd.ends_with("/old")) {  // As an earlier release left it: known to the store alone.
      box.hook(box.request("context", "s1", "plan", {{"cwd", box.cwd}}));
      box.shell("rm ~/.local/share/planguard/wired.json");
    }
  }
  box.json({"init", "--host", "gemini", "--global"});
  CHECK_THAT(box.run({"init", "--all", "--remove"}).out,
             Contains(box.home + "/second (opencode, claude)") && Contains(box.home + "/old") &&
                 Contains("global (gemini)") && Contains("--remove --everywhere") &&
                 Contains("stays in " + box.home + "/.local/share/planguard"));
  const std::string wired = wiring();
  box.json({"init", "--remove", "--everywhere", "--dry-run"});
  CHECK(wiring() == wired);
  CHECK(box.json({"init", "--remove", "--everywhere"})["still_wired"].empty());
  CHECK(wiring() == before);
  CHECK(box.run({"init", "--everywhere"}).status == 1);
}

}  // namespace
}  // namespace planguard::test
