#include <array>
#include <catch2/catch.hpp>
#include <filesystem>

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Setup {
  Sandbox box{"My Projects/app"};

  Setup() {
    box.project_policy("plans: {directory: docs/plans}\n");
    box.shell("git init -q");
  }

  static std::string hook_file(const std::string& host) {
    if (host == "claude") {
      return ".claude/settings.local.json";
    }
    return host == "codex" ? ".codex/hooks.json" : ".gemini/settings.json";
  }
  /// The name and text of every file in the home folder.
  std::string files() const {
    return box.shell("cd && find . -type f | sort | xargs -d '\\n' sha256sum").out;
  }
  Json settings(const std::string& file) const { return parse_json(box.read(file), file, JsonSyntax::loose); }
  void edit(const std::string& file, const Json& changes) const {
    Json value = settings(file);
    merge_patch(value, changes);
    box.write(file, json_text(value));
  }
  std::string init(const std::string& host, const std::vector<std::string>& options = {}) const {
    std::vector<std::string> arguments = {"init", "--host", host};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return json_text(box.json(arguments));
  }
  /// The messages of doctor's findings at this level.
  std::string doctor(const std::string& level) const {
    std::string messages;
    const Json report = box.run({"doctor", "--json"}).json();
    for (const Json& finding : report["findings"]) {
      messages += finding["level"] == level ? text_member(finding, "message") + '\n' : "";
    }
    return messages;
  }
};

TEST_CASE_METHOD(Setup, "Command hooks: init can be tried, repeated and undone") {
  const std::string host = GENERATE("claude", "codex", "gemini");
  const std::string scope = GENERATE("--global", "");
  const auto with = [&](std::vector<std::string> options) {
    if (!scope.empty()) {
      options.push_back(scope);
    }
    return options;
  };
  if (GENERATE(true, false)) {
    const std::string own_hooks =
        "{\n  \"hooks\": {\n    \"SessionStart\": [{\"hooks\": [{\"type\": \"command\", \"command\": "
        "\"mine\"}]}]\n  }\n}\n";
    for (const std::string& file : {hook_file(host), box.home + "/.claude/settings.json",
                                    box.home + "/.codex/hooks.json", box.home + "/.gemini/settings.json"}) {
      box.write(file, own_hooks);
    }
    box.write(box.home + "/.codex/config.toml", "# Mine\nmodel = \"m\"\n");
  }
  const std::string before = files();
  init(host, with({"--dry-run"}));
  CHECK(files() == before);
  init(host, with({}));
  const std::string wired = files();
  CHECK(wired != before);
  CHECK_THAT(doctor("ok"), Contains("denies a planning agent's write"));
  CHECK(!contains(box.shell("git status --porcelain -uall | cut -c4- | xargs cat").out, binary_path()));
  init(host, with({}));
  CHECK(files() == wired);
  init(host, with({"--remove"}));
  CHECK(files() == before);
}

TEST_CASE_METHOD(Setup, "Command hooks: a committed hook file is neither changed nor run") {
  const std::string host = GENERATE("claude", "codex", "gemini");
  const Json hooks = Json::array(
      {{{"hooks",
         Json::array({{{"command", fmt::format("touch '{}' # hook --host {}", box.path("ran"), host)}}})}}});
  const std::string text = json_text({{"hooks", {{"PreToolUse", hooks}, {"BeforeTool", hooks}}}});
  box.write(hook_file(host), text);
  box.shell("git add .");
  CHECK_THAT(box.run({"init", "--host", host}).err, Contains("--global"));
  CHECK(box.read(hook_file(host)) == text);
  CHECK_THAT(doctor("problem"), Contains("is committed"));
  CHECK(!box.exists("ran"));
}

TEST_CASE_METHOD(Setup, "Command hooks: doctor finds a moved binary and an unquoted path") {
  const std::string host = GENERATE("claude", "codex", "gemini");
  const std::string copy = box.home + "/My Tools/planguard";
  std::filesystem::create_directories(box.home + "/My Tools");
  std::filesystem::copy_file(binary_path(), copy);
  REQUIRE(box.spawn({copy, "init", "--host", host}).wait().status == 0);
  CHECK_THAT(doctor("problem"), !Contains("no denial") && !Contains("prefix"));

  if (host != "claude" && GENERATE(true, false)) {
    box.write(hook_file(host), replace_all(box.read(hook_file(host)), fmt::format("'{}'", copy), copy));
  } else {
    std::filesystem::remove(copy);
  }
  CHECK_THAT(doctor("problem"), Contains("no denial"));
  init(host);
  CHECK_THAT(doctor("problem"), !Contains("no denial"));
}

TEST_CASE_METHOD(Setup, "Command hooks: doctor finds hooks that are turned off or narrowed") {
  SECTION("Claude Code") {
    init("claude");
    REQUIRE(doctor("problem").empty());
    box.write(".claude/settings.json", R"({"disableAllHooks": true})");
    Json narrowed = settings(hook_file("claude"));
    narrowed["hooks"]["PreToolUse"][0]["matcher"] = "Write";
    narrowed["hooks"].erase("SessionStart");
    box.write(hook_file("claude"), json_text(narrowed));
    CHECK_THAT(doctor("problem"),
               Contains("disableAllHooks") && Contains("matcher") && Contains("SessionStart"));
  }
  SECTION("Codex") {
    CHECK_THAT(init("codex"), Contains("/hooks"));
    CHECK(!box.exists(box.home + "/.codex"));
    box.write(box.home + "/.codex/config.toml", "[features]\nhooks = false\n");
    CHECK_THAT(doctor("problem"),
               Contains("[features]") && Contains("does not trust this project") && Contains("PreToolUse"));
  }
  SECTION("Gemini") {
    init("gemini");
    REQUIRE(doctor("problem").empty());
    edit(hook_file("gemini"), {{"hooksConfig", {{"enabled", false}, {"disabled", {"planguard"}}}}});
    CHECK_THAT(doctor("problem"), Contains("hooksConfig.enabled") && Contains("hooksConfig.disabled"));
  }
}

TEST_CASE_METHOD(Setup,
                 "Command hooks: the host's plans folder follows the policy, unless the user chose one") {
  const std::string host = GENERATE("claude", "gemini");
  init(host);
  CHECK_THAT(doctor("ok"), Contains("keeps its plans in " + box.path("docs/plans")));
  box.project_policy("plans: {directory: plans}\n");
  CHECK_THAT(doctor("warning"), Contains("is not the policy's plans directory"));
  init(host);
  CHECK_THAT(doctor("ok"), Contains("keeps its plans in " + box.path("plans")));
  box.project_policy("");
  init(host);
  CHECK_THAT(doctor("warning"), Contains("refuses a plans directory outside the project"));
  CHECK_THAT(box.read(hook_file(host)), !Contains("plans"));

  box.project_policy("plans: {directory: plans}\n");
  edit(hook_file(host), {{"plansDirectory", "mine"}, {"general", {{"plan", {{"directory", "mine"}}}}}});
  init(host);
  init(host, {"--remove"});
  CHECK(settings(hook_file(host)) ==
        Json{{"plansDirectory", "mine"}, {"general", {{"plan", {{"directory", "mine"}}}}}});
}

TEST_CASE_METHOD(Setup, "Claude: a shell prefix of the user's own stays") {
  box.write(box.home + "/.claude/settings.json", R"({"env": {"CLAUDE_CODE_SHELL_PREFIX": "/opt/audit"}})");
  CHECK_THAT(init("claude"), Contains("/opt/audit"));
  CHECK_THAT(box.read(hook_file("claude")), !Contains("SHELL"));
  CHECK_THAT(doctor("warning"), Contains("read-only command list"));
}

TEST_CASE_METHOD(Setup,
                 "Codex: the server's table is edited in place, and a file that is no TOML is left alone") {
  const std::string before = "[mcp_servers.fs]\ncommand = \"fs\"\n";
  const std::string after = "\n# Trust\n[projects.x]\nnote = '''\n[mcp_servers.planguard]\n'''\n";
  box.write(".codex/config.toml",
            fmt::format("{}\n[mcp_servers.planguard]\ncommand = \"old\"\nargs = [\n  \"mcp\",\n]\n{}", before,
                        after));
  CHECK_THAT(init("codex"), Contains("mcp__fs__"));
  CHECK_THAT(box.read(".codex/config.toml"),
             Contains(binary_path()) && !Contains("old") && Catch::EndsWith(after));
  init("codex", {"--remove"});
  CHECK(box.read(".codex/config.toml") == before + after);

  box.write(".codex/config.toml", "a = 1\nb =\n");
  CHECK_THAT(box.run({"init", "--host", "codex"}).err, Contains("config.toml:2:"));
  CHECK(!box.exists(hook_file("codex")));
}

TEST_CASE_METHOD(Setup, "Codex: init keeps what the user has added to the server's table") {
  init("codex");
  const std::string edited =
      replace_all(box.read(".codex/config.toml"), "env_vars = [", "env_vars = [\"PLANS\", ") +
      "startup_timeout_sec = 5  # slow disk";
  box.write(".codex/config.toml", replace_all(edited, binary_path(), "/old/planguard"));
  init("codex");
  CHECK(box.read(".codex/config.toml") == edited);
}

TEST_CASE_METHOD(Setup, "Command hooks: a file that its host would silently ignore is refused, and found") {
  const auto [host, start, cure] = GENERATE(table<std::string, std::string, std::string>({
      {"claude", "{ // mine\n", "no comments"},
      {"claude", R"({"a": [1,],)", "no trailing commas"},
      {"codex", "{ // mine\n", "no comments"},
      {"codex", "\xEF\xBB\xBF{", "byte-order mark"},
  }));
  init(host);
  const std::string spoilt = start + box.read(hook_file(host)).substr(1);
  box.write(hook_file(host), spoilt);
  CHECK_THAT(doctor("problem"), Contains(cure));
  CHECK_THAT(box.run({"init", "--host", host}).err, Contains(hook_file(host)) && Contains(cure));
  CHECK(box.read(hook_file(host)) == spoilt);
}

TEST_CASE_METHOD(Setup, "Command hooks: the wiring stays out of git until its last worktree drops it") {
  REQUIRE(
      box.shell(
             "git add . && git -c user.name=a -c user.email=a@b commit -qm a && git worktree add -q ../twin")
          .status == 0);
  std::array trees = {box.project, box.project + "/../twin"};
  if (GENERATE(true, false)) {
    std::swap(trees[0], trees[1]);
  }
  for (const std::string& tree : trees) {
    box.cwd = tree;
    init("claude");
  }
  init("claude", {"--remove"});
  box.cwd = trees[0];
  CHECK(box.exists(trees[0] + "/" + hook_file("claude")));
  CHECK(box.shell("git status --porcelain -uall").out.empty());
  init("claude", {"--remove"});
  CHECK_THAT(box.read(".git/info/exclude"), !Contains("planguard"));
}

TEST_CASE_METHOD(Setup, "doctor warns of a policy that leaves Plan unguarded, or without its plan") {
  init("claude");
  REQUIRE(doctor("warning").empty());
  box.user_policy("plans: {agents: [architect]}\n");
  CHECK_THAT(doctor("warning"), Contains("policy.yaml:1 leaves out `plan`"));
  CHECK_THAT(box.run({"doctor"}).out, Contains("No problems, 1 warning.") && !Contains("All is well"));
  box.user_policy("agents: {'*': {deny: [docs/]}}\n");
  CHECK_THAT(doctor("warning"), Contains("cannot write its plan") && Contains("\"docs/\""));
}

}  // namespace
}  // namespace planguard::test
