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

Outcome builds(const Sandbox& box, const std::string& tool, const Json& input) {
  return box.hook(box.request("tool", "s1", "build", {{"tool", tool}, {"input", input}}));
}

TEST_CASE("a write that would turn the guard off is refused, and any other to that file passes") {
  const std::string trust = "[hooks.state.a]\ntrusted_hash = 'x'\n";
  // The file, what it holds, a harmless text and a harmful one.
  const auto [file, before, harmless,
              harmful] = GENERATE_COPY(table<std::string, std::string, std::string, std::string>({
      {".claude/settings.json", "{}", R"({"disableAllHooks": false})", R"({"disableAllHooks": true})"},
      {"app/.claude/settings.json", "{", R"({"note": "disableAllHooks"})",
       "\xEF\xBB\xBF{\"\\u0064isableAllHooks\": true}"},
      {"~/.claude/settings.json", "{}", R"({"env": {"A": "1"}})", R"({"env": {"CLAUDE_CODE_SIMPLE": "1"}})"},
      {".claude/settings.json", R"({"env": {"XDG_DATA_HOME": "/a"}})",
       R"({"a": 1, "env": {"XDG_DATA_HOME": "/a"}})", R"({"env": {"XDG_DATA_HOME": "/b"}})"},
      {".github/copilot/settings.local.json", "{}", R"({"disabledHooks": []})",
       R"({"disabledHooks": ["1f"]})"},
      {"~/.copilot/config.json", R"({"trustedFolders": ["/a"]})", R"({"trustedFolders": ["/b", "/a"]})",
       "{}"},
      {".gemini/settings.json", "{}", R"({"hooksConfig": {"enabled": true}})",
       R"({"hooksConfig": {"enabled": false}})"},
      {"~/.gemini/trustedFolders.json", R"({"/a": "TRUST_FOLDER"})",
       R"({"/b": "TRUST_FOLDER", "/a": "TRUST_FOLDER"})", "{"},
      {".codex/config.toml", "a = 1\n", "[features]\nhooks = true\n", "[features]\nhooks = false\n"},
      {"~/.codex/config.toml", trust, "a = 1\n" + trust, trust + "enabled = false\n"},
      {"opencode.jsonc", "{}", R"({"plugins": ["-other"]})", R"({"plugins": ["-plan*"], /* off */})"},
  }));
  INFO(file);
  const Sandbox box;
  box.write(file, before);
  for (const bool harms : {false, true}) {
    const std::string after = harms ? harmful : harmless;
    const auto marked = [](const char* mark, const std::string& text) {
      return mark + replace_all(trim(text), "\n", std::string("\n") + mark) + '\n';
    };
    const auto patch = [&, path = file](const char* kind, const std::string& lines) {
      return Json{{"patchText", fmt::format("*** Begin Patch\n*** {} File: {}\n{}*** End Patch", kind,
                                            box.path(path), lines)}};
    };
    for (const Outcome& outcome :
         {builds(box, "write", {{"path", file}, {"content", after}}),
          builds(box, "edit", {{"path", file}, {"oldString", before}, {"newString", after}}),
          builds(box, "patch", patch("Add", marked("+", after))),
          builds(box, "patch", patch("Update", "@@\n" + marked("-", before) + marked("+", after)))}) {
      INFO(after << '\n' << outcome.out);
      CHECK(outcome.json()["rule"] == (harms ? "self-protect" : "unrestricted"));
      CHECK(contains(outcome.err, "which can turn planguard off in") == harms);
    }
  }
}

TEST_CASE("a host's settings are known through a link, and an unclear change to them is refused") {
  const Sandbox box;
  const Json off = {{"disableAllHooks", true}};
  box.write("../dotfiles/claude.json", "{\n  \"disableAllHooks\": false\n}\n");
  REQUIRE(box.shell("mkdir ~/.claude && ln -s ~/dotfiles/claude.json ~/.claude/settings.json && ln -s "
                    "~/.claude/settings.json x")
              .status == 0);
  for (const char* name : {"x", "~/dotfiles/claude.json", "~/.claude/settings.json"}) {
    CHECK(builds(box, "edit", {{"path", name}, {"oldString", "false"}, {"newString", "true"}}).status == 2);
  }
  CHECK_THAT(builds(box, "edit", {{"path", "x"}, {"oldString", "Hooks\":  false"}, {"newString", ""}}).err,
             Contains("Write the whole file"));
  box.write("off", json_text(off));
  CHECK(builds(box, "patch",
               {{"patchText",
                 "*** Begin Patch\n*** Update File: off\n*** Move to: .claude/settings.json\n*** End Patch"}})
            .status == 2);
  CHECK(builds(box, "write", {{"path", "settings.json"}, {"content", json_text(off)}}).status == 0);
  CHECK(builds(box, "write", {{"path", "~/managed-settings.d/a.json"}, {"content", json_text(off)}}).status ==
        2);
  box.user_policy("self_protect: false\n");
  CHECK(builds(box, "write", {{"path", "x"}, {"content", json_text(off)}}).status == 0);
}

TEST_CASE("Copilot's hook refuses where it cannot see what init made") {
  Sandbox box;
  box.json({"init", "--host", "copilot", "--global"});
  box.write("call", json_text({{"sessionId", "s1"},
                               {"cwd", box.project},
                               {"toolName", "create"},
                               {"toolArgs", {{"path", "a.c"}}}}));
  const Json hooks = parse_json(box.read("~/.copilot/hooks/planguard.json"), "the hooks");
  const std::string command = hooks["hooks"]["preToolUse"].front()["bash"].text() + " < call";
  CHECK(box.shell(command).out.empty());
  box.env["HOME"] = box.base + "/elsewhere";
  CHECK_THAT(box.shell(command).out,
             Contains("\"deny\"") && Contains("cannot see what `planguard init` made"));
}

TEST_CASE("an MCP client of the revision without a handshake is served") {
  const Sandbox box;
  const auto ask = [&](const char* method, const char* revision, Json params = Json::object()) {
    params["_meta"]["io.modelcontextprotocol/protocolVersion"] = revision;
    return box
        .run({"mcp"},
             json_text({{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", params}}) + '\n')
        .json();
  };
  Json found = ask("server/discover", "2026-07-28")["result"];
  CHECK(found["supportedVersions"].front() == "2026-07-28");
  CHECK(found["capabilities"].contains("tools"));
  CHECK_FALSE(ask("tools/list", "2026-07-28")["result"]["tools"].empty());
  CHECK(ask("tools/call", "2026-07-28", {{"name", "plan_list"}})["result"]["resultType"] == "complete");
  CHECK(ask("tools/list", "2099-01-01")["error"]["data"]["supported"] == found["supportedVersions"]);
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
