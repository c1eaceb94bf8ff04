#include <catch2/catch.hpp>
#include <filesystem>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

/// "allow RULE" or "deny RULE", after checking that the reply, the exit status and standard error agree.
std::string verdict(const Outcome& outcome) {
  INFO(outcome.out << outcome.err);
  const Json reply = outcome.json();
  const bool allowed = reply["decision"] == "allow";
  CHECK(outcome.status == (allowed ? 0 : 2));
  CHECK(outcome.err.empty() == allowed);
  return fmt::format("{} {}", text_member(reply, "decision"), text_member(reply, "rule"));
}

Outcome try_patch(const Sandbox& box, const std::string& agent, const std::string& body,
                  const std::vector<std::string>& words = {"hook"}) {
  const Json input = {{"patchText", fmt::format("*** Begin Patch\n{}\n*** End Patch", body)}};
  return box.run(words, json_text(box.request("tool", "a", agent, {{"tool", "patch"}, {"input", input}})));
}

Outcome try_as_child(const Sandbox& box, const std::string& id, const std::string& parent,
                     const std::string& file) {
  return box.hook(
      box.request("tool", id, "general",
                  {{"session", {{"parent", parent}}}, {"tool", "write"}, {"input", {{"path", file}}}}));
}

struct Repo : Sandbox {
  Repo() {
    project_policy("plans: {directory: docs/plans}");
    write("src/a.c", "source");
  }
};

TEST_CASE_METHOD(Repo, "Plan may write its own plan and nothing else, and nothing is created early") {
  const std::string plan = plan_file("a");
  CHECK(plan == path("docs/plans/1700000000000-a.md"));
  CHECK(verdict(try_write("a", "plan", plan)) == "allow plan-file");
  CHECK(verdict(try_write("a", "PLAN", "src/a.c")) == "deny plan-mode");
  CHECK_THAT(try_write("a", "plan", "src/a.c").err, Contains(plan));
  CHECK(verdict(try_write("a", "plan", "docs\\plans\\1700000000000-a.md")) == "deny plan-mode");
  CHECK(verdict(try_write("a", "build", "src/a.c")) == "allow unrestricted");
  CHECK_FALSE(exists("docs"));
}

TEST_CASE_METHOD(Repo, "a session cannot write another's plan, even where its allow list covers the folder") {
  project_policy("plans: {directory: docs/plans}\nagents: {plan: {allow: [docs/]}}");
  const Outcome outcome = try_write("b", "plan", plan_file("a"));
  CHECK(verdict(outcome) == "deny other-plan");
  CHECK_THAT(outcome.err, Contains(plan_file("b")));
  CHECK(verdict(try_write("b", "plan", "docs/guide.md")) == "allow allow-list");
}

TEST_CASE_METHOD(Repo, "a plan that is a link is refused, and a linked folder is fine") {
  const std::string plan = plan_file("a");
  fs::create_directories(path("docs/plans"));
  fs::create_symlink(path("src/a.c"), plan);
  CHECK(verdict(try_write("a", "plan", plan)) == "deny link");
  fs::remove(plan);
  fs::create_hard_link(path("src/a.c"), plan);
  CHECK(verdict(try_write("a", "plan", plan)) == "deny link");

  fs::remove_all(path("docs/plans"));
  fs::create_directory(path("~/shared"));
  fs::create_directory_symlink(path("~/shared"), path("docs/plans"));
  CHECK(verdict(try_write("a", "plan", plan)) == "allow plan-file");
  CHECK(verdict(try_write("a", "plan", plan_file("a"))) == "allow plan-file");
}

TEST_CASE_METHOD(Repo, "both readings of a path through a link and .. must pass") {
  const std::string name(file_name_of(plan_file("a")));
  fs::create_directories(path("docs/plans"));
  fs::create_directories(path("src/deep"));
  fs::create_directory_symlink(path("src/deep"), path("docs/plans/link"));
  CHECK(verdict(try_write("a", "plan", "docs/plans/link/../" + name)) == "deny plan-mode");
  CHECK(verdict(try_write("a", "plan", "src/../docs/plans/" + name)) == "allow plan-file");
}

TEST_CASE("from a linked home the plan may be spelled absolute, relative or with ~") {
  Sandbox box;
  box.user_policy("plans: {directory: ~/my plans}");
  fs::create_directory_symlink(box.home, box.base + "/link");
  box.cwd = box.env["HOME"] = box.base + "/link";
  CHECK(box.plan_file("a") == box.home + "/my plans/1700000000000-a.md");
  for (const std::string& start : {box.home + '/', box.cwd + '/', std::string(), std::string("~/")}) {
    CHECK(verdict(box.try_write("a", "plan", start + "my plans/1700000000000-a.md")) == "allow plan-file");
  }
}

TEST_CASE_METHOD(Repo, "directory access opens the Markdown under the plans directory only") {
  project_policy("plans: {directory: docs/plans, access: directory}");
  CHECK(verdict(try_write("a", "plan", "docs/plans/sub/x.md")) == "allow plans-directory");
  CHECK(verdict(try_write("a", "plan", "docs/plans-old/x.md")) == "deny plan-mode");
  CHECK(verdict(try_write("a", "plan", "docs/plans/x.sh")) == "deny plan-mode");
  fs::create_directories(path("docs/plans"));
  fs::create_directory_symlink(path("src"), path("docs/plans/out"));
  CHECK(verdict(try_write("a", "plan", "docs/plans/out/x.md")) == "deny plan-mode");
  CHECK(verdict(try_as_child(*this, "kid", "a", "docs/plans/notes.md")) == "allow plans-directory");
  CHECK(verdict(try_as_child(*this, "kid", "a", plan_file("a"))) == "deny subagent");
}

TEST_CASE_METHOD(Repo, "a denied file is denied by every name") {
  user_policy("agents: {'*': {deny: [~/private/, .env]}}");
  write("~/vault/x", "");
  fs::create_directory_symlink("vault", path("~/private"));
  fs::create_symlink(".env", path("innocent"));
  fs::create_symlink("../settings", path("src/.env"));
  for (const char* file : {"../private/x", "../vault/new", "innocent", "src/.env"}) {
    CHECK(verdict(try_write("a", "build", file)) == "deny deny-list");
  }
}

TEST_CASE_METHOD(Repo, "an allow list cannot be left through a link") {
  project_policy("agents: {docs: {allow: [docs/]}}");
  write("docs/a.md", "");
  fs::create_symlink("../src/a.c", path("docs/soft"));
  fs::create_hard_link(path("src/a.c"), path("docs/hard"));
  fs::create_symlink("../docs/a.md", path("src/pointer"));
  CHECK(verdict(try_write("a", "docs", "docs/soft")) == "deny not-listed");
  CHECK(verdict(try_write("a", "docs", "docs/hard")) == "deny link");
  CHECK(verdict(try_patch(*this, "docs", "*** Delete File: src/pointer")) == "deny not-listed");
}

TEST_CASE("no agent may change the guard itself") {
  const Sandbox box;
  fs::create_hard_link(box.path("~/.config/planguard/policy.yaml"), box.path("twin"));
  box.write("~/.gemini/settings.json", R"({"command": "planguard hook --host gemini"})");
  for (const char* file :
       {".planguard.yaml", "src/.planguard.yaml", "~/.config/planguard/policy.yaml", "twin",
        "~/.local/share/planguard/planguard.db-wal", ".opencode/plugins/planguard.js",
        ".claude/settings.local.json", "~/.codex/hooks.json", "~/.gemini/settings.json"}) {
    INFO(file);
    CHECK(verdict(box.try_write("a", "build", file)) == "deny self-protect");
  }
  CHECK_THAT(box.try_write("a", "build", ".planguard.yaml").err, Contains("The user can edit it"));
  CHECK(verdict(box.try_write("a", "build", "opencode.json")) == "allow unrestricted");
  CHECK(verdict(box.try_write("a", "build", "~/.claude/settings.json")) == "allow unrestricted");
  box.user_policy("self_protect: false");
  CHECK(verdict(box.try_write("a", "build", ".planguard.yaml")) == "allow unrestricted");
}

TEST_CASE("the guard's wiring is protected wherever a host's variable has `init` put it") {
  const auto [host, variable, file] = GENERATE(table<std::string, std::string, std::string>({
      {"claude", "CLAUDE_CONFIG_DIR", "settings.json"},
      {"codex", "CODEX_HOME", "hooks.json"},
      {"gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"},
  }));
  const bool relative = GENERATE(false, true);
  CAPTURE(host, relative);
  Sandbox box;
  box.env[variable] = relative ? "elsewhere" : box.path("elsewhere");
  box.json({"init", "--host", host, "--global"});
  REQUIRE(box.exists("elsewhere/" + file));
  CHECK(verdict(box.try_write("a", "build", "elsewhere/" + file)) == "deny self-protect");
  CHECK(verdict(box.try_write("a", "build", "elsewhere/notes.md")) == "allow unrestricted");
}

TEST_CASE_METHOD(Repo, "a patch passes only if every path does, in every dialect that accepts it") {
  const std::string plan = plan_file("a");
  CHECK(verdict(try_patch(*this, "plan", "*** Add File: " + plan + "\n+*** Delete File: a.c")) ==
        "allow plan-file");
  CHECK(
      verdict(try_patch(*this, "plan", "*** Update File: " + plan + "\n*** Move to: src/a.c\n@@\n-a\n+b")) ==
      "deny plan-mode");
  CHECK(
      verdict(try_patch(*this, "plan", "*** Update File: src/a.c\n*** Move to: " + plan + "\n@@\n-a\n+b")) ==
      "deny plan-mode");
  CHECK(verdict(try_patch(*this, "build", "nonsense")) == "deny bad-patch");
  CHECK(verdict(try_patch(*this, "plan", "*** Environment ID: far\n*** Delete File: " + plan)) ==
        "deny remote");

  const std::string indented = "*** Add File: " + plan + "\n+x\n  *** Delete File: src/a.c";
  CHECK(verdict(try_patch(*this, "plan", indented)) == "deny plan-mode");
  CHECK(verdict(try_patch(*this, "plan", indented, {"hook", "--host", "opencode-v1"})) == "allow plan-file");
  const std::string tilde = "*** Add File: ~" + plan.substr(home.size()) + "\n+x";
  CHECK(verdict(try_patch(*this, "plan", tilde, {"hook", "--host=opencode"})) == "allow plan-file");
  CHECK(verdict(try_patch(*this, "plan", tilde, {"hook", "--host", "opencode-v1"})) == "deny plan-mode");
}

TEST_CASE_METHOD(Repo,
                 "subagents plan while their session does, at any depth, and no other limit flows down") {
  project_policy("agents: {docs: {allow: [docs/]}}");
  const std::string plan = plan_file("a");
  CHECK(verdict(try_as_child(*this, "kid", "a", "src/a.c")) == "deny plan-mode");
  CHECK(verdict(try_as_child(*this, "grandkid", "kid", "src/a.c")) == "deny plan-mode");
  CHECK(verdict(try_as_child(*this, "grandkid", "kid", plan)) == "deny subagent");
  CHECK(verdict(try_write("kid", "general", "src/a.c")) == "deny plan-mode");
  context("a", "docs");
  CHECK(verdict(try_as_child(*this, "grandkid", "kid", "src/a.c")) == "allow unrestricted");
}

TEST_CASE_METHOD(Repo, "a planner's other tools are refused unless they are known to read") {
  const auto call = [&](const std::string& agent, const std::string& tool,
                        const Json& more = Json::object()) {
    Json payload = request("tool", "a", agent, more);
    payload["tool"] = tool;
    return hook(payload);
  };
  CHECK(verdict(call("plan", "read")) == "allow harmless");
  CHECK(verdict(call("plan", "subagent")) == "allow subagent");
  CHECK(verdict(call("plan", "opencode_session_move")) == "deny tool");
  CHECK(verdict(call("build", "fs_save")) == "allow unrestricted");
  CHECK(verdict(call("plan", "shell", {{"input", {{"command", "git status"}}}})) == "allow shell-list");
  CHECK(verdict(call("plan", "shell", {{"input", {{"command", "echo x > a"}}}})) == "deny shell-list");
  CHECK(call("build", "shell", {{"can_confine", true}}).json()["confine"] == false);
  CHECK_THAT(call("plan", "fs_save").err, Contains("tools.read_only") && Contains("\"fs_save\""));
  project_policy("tools: {read_only: [\"fs_*\"]}");
  CHECK(verdict(call("plan", "fs_save")) == "allow read-only-tool");
}

TEST_CASE_METHOD(Repo, "large or ill-formed content changes no verdict") {
  const std::string plan = plan_file("a");
  const std::string content = GENERATE(as<std::string>(), std::string(6000000, 'x'), "\\ud83d", "\xFF\xFE");
  for (const auto& [file, expected] : {std::pair{plan, "allow plan-file"}, {"src/a.c", "deny plan-mode"}}) {
    const Json payload =
        request("tool", "a", "plan", {{"tool", "write"}, {"input", {{"content", "HERE"}, {"path", file}}}});
    CHECK(verdict(run({"hook"}, replace_all(json_text(payload), "HERE", content))) == expected);
  }
}

TEST_CASE_METHOD(Repo, "input that cannot be understood is denied") {
  const auto changed = [&](const Json& change) {
    Json payload = request("tool", "a", "build", {{"tool", "write"}, {"input", {{"path", "x"}}}});
    merge_patch(payload, change);
    return json_text(payload);
  };
  for (const std::string& input :
       {std::string(), std::string("{"), std::string("[]"), changed({{"event", "future"}}),
        changed({{"session", nullptr}}), changed({{"agent", 5}}), changed({{"session", {{"parent", 7}}}}),
        changed({{"tool", nullptr}}), changed({{"input", "x"}}), changed({{"input", {{"path", 5}}}}),
        changed({{"input", {{"path", std::string("a\0b", 3)}}}})}) {
    INFO(input);
    CHECK_THAT(verdict(run({"hook"}, input)), Catch::StartsWith("deny"));
  }
  CHECK(run({"hook", "--host", "nope"}, changed(Json::object())).status == 2);
  CHECK(run({"hook", "--oops"}, changed(Json::object())).status == 2);
}

TEST_CASE_METHOD(Repo, "an edit to the policy counts at once, whatever has been cached") {
  for (const char* denied : {"a.c", "b.c", "a.c"}) {
    project_policy(fmt::format("agents: {{build: {{deny: [{}]}}}}", denied));
    for (const std::string file : {"a.c", "b.c"}) {
      CHECK(try_write("a", "build", file).status == (file == denied ? 2 : 0));
    }
  }
  const char* damage = GENERATE("sed -i 's/a[.]c$/b.c/' *", "truncate -s -3 *");
  REQUIRE(shell(fmt::format("cd ~/.local/share/planguard/policy-cache && {}", damage)).status == 0);
  CHECK(verdict(try_write("a", "build", "a.c")) == "deny deny-list");
}

TEST_CASE_METHOD(Repo, "a broken policy stops writes, but not reads or the conversation") {
  project_policy("plans_directory: docs");
  const Outcome outcome = try_write("a", "build", "src/a.c");
  CHECK(verdict(outcome) == "deny invalid-policy");
  CHECK_THAT(outcome.err, Contains(".planguard.yaml:1:1") && Contains("plans.directory"));
  CHECK(verdict(hook(request("tool", "a", "plan", {{"tool", "read"}}))) == "allow harmless");
  CHECK(verdict(
            hook(request("tool", "a", "architect", {{"tool", "shell"}, {"input", {{"command", "rm x"}}}}))) ==
        "deny invalid-policy");
  CHECK_THAT(text_member(context("a", "plan"), "context"), Contains(".planguard.yaml:1:1"));
  project_policy("");
  CHECK(verdict(try_write("a", "plan", plan_file("a"))) == "allow plan-file");
}

}  // namespace
}  // namespace planguard::test
