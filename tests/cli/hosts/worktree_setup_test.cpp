#include <catch2/catch.hpp>

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"
#include "watch/project/worktree.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

constexpr const char* k_git_hook = ".git/hooks/post-index-change";

struct Repository {
  Sandbox box{"My Projects/it's"};
  const std::string side = box.home + "/side";

  Repository() {
    box.write(box.home + "/.gitconfig", "[user]\nname = a\nemail = a@example.invalid\n");
    box.project_policy("plans: {directory: docs/plans}\n");
    sh("git init -q && git add . && git commit -qm first");
  }

  std::string sh(const std::string& script) const {
    const Outcome outcome = box.shell(script);
    INFO(script << '\n' << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out + outcome.err;
  }
  std::string init(const std::string& host) const { return json_text(box.json({"init", "--host", host})); }
  std::string doctor_in(const std::string& folder) {
    const std::string before = std::exchange(box.cwd, folder);
    std::string report = box.run({"doctor"}).out;
    box.cwd = before;
    return report;
  }
  /// Every name outside git's folder, and the hooks and lists inside it.
  std::string wiring_files() const {
    return sh(
        "cat .git/info/exclude; ls .git/hooks; ls .git | grep planguard; cd && find . -name .git -prune "
        "-o -type f -print | sort");
  }

  static std::string loader_of(const std::string& host) {
    const std::map<std::string, std::string> files = {{"claude", ".claude/settings.local.json"},
                                                      {"codex", ".codex/config.toml"},
                                                      {"gemini", ".gemini/settings.json"},
                                                      {"copilot", ".github/hooks/planguard.json"}};
    return files.contains(host) ? files.at(host) : ".opencode/plugins/planguard.js";
  }
};

TEST_CASE_METHOD(Repository, "init wires present and future worktrees, and --remove unwires them all") {
  const std::string host = GENERATE("opencode", "opencode-v1", "claude", "codex", "gemini", "copilot");
  sh("git worktree add -q ~/side");
  const std::string before = wiring_files();
  init(host);
  sh("git worktree add -q ~/later && git worktree add -q --no-checkout ~/empty && git -C ~/empty reset -q "
     "--hard");
  for (const std::string& tree : {side, box.home + "/later", box.home + "/empty"}) {
    CHECK_THAT(box.read(tree + "/" + loader_of(host)), Contains(binary_path()));
    CHECK(sh(fmt::format("git -C '{}' status --porcelain -uall", tree)).empty());
  }
  CHECK_THAT(doctor_in(box.home + "/later"),
             !Contains("not guarded") && !Contains("not be guarded") && !Contains("would write it"));

  box.cwd = GENERATE(true, false) ? box.project : box.home + "/later";
  box.json({"init", "--host", host, "--remove"});
  box.cwd = box.project;
  sh("git worktree add -q ~/last && for tree in later empty last; do git worktree remove ~/$tree; done");
  CHECK(wiring_files() == before);
}

TEST_CASE_METHOD(Repository, "doctor names a worktree that git's hook missed, wherever it is asked") {
  const std::string host = GENERATE("opencode", "opencode-v1", "codex", "gemini", "copilot");
  init(host);
  sh("git -c core.hooksPath=/dev/null worktree add -q ~/side");
  for (const std::string& folder : {box.project, side}) {
    CHECK_THAT(doctor_in(folder), Contains("is not guarded in the worktree " + side) &&
                                      Contains("&& planguard init --host " + host) &&
                                      !Contains("All is well") && !Contains("nothing is guarded"));
  }
  box.cwd = side;
  box.json({"init", "--inherit"});
  CHECK_THAT(doctor_in(box.project), !Contains("not guarded"));
}

TEST_CASE_METHOD(Repository, "doctor knows where a host finds the wiring without help") {
  SECTION("Claude Code, in the main checkout") {
    init("claude");
    sh("git -c core.hooksPath=/dev/null worktree add -q ~/side");
    CHECK_THAT(doctor_in(side), Contains("applies here") && Contains("All is well"));
  }
  SECTION("OpenCode v2, in any folder above") {
    init("opencode");
    sh("git -c core.hooksPath=/dev/null worktree add -q .trees/inner");
    box.write("packages/api/.planguard.yaml", "");
    CHECK_THAT(doctor_in(box.path(".trees/inner")), Contains("All is well"));
    CHECK_THAT(doctor_in(box.path("packages/api")), Contains("All is well"));
  }
  SECTION("any host, in the user's settings") {
    init("opencode-v1");
    box.json({"init", "--host", "opencode-v1", "--global"});
    sh("git -c core.hooksPath=/dev/null worktree add -q ~/side");
    CHECK_THAT(doctor_in(side), Contains("All is well"));
  }
}

TEST_CASE_METHOD(Repository, "git hooks of the user's own stay, and init and doctor say what to add") {
  const bool elsewhere = GENERATE(true, false);
  const std::string hook = elsewhere ? box.home + "/hooks/post-index-change" : k_git_hook;
  box.write(hook, "#!/bin/sh\n");
  sh(fmt::format("chmod +x {}{}", hook, elsewhere ? " && git config --global core.hooksPath '~/hooks'" : ""));
  const std::string note = box.json({"init", "--host", "opencode"})["notes"].front().text();
  CHECK_THAT(note, Contains("will not be guarded in a new worktree"));
  CHECK_THAT(doctor_in(box.project), Contains("will not be guarded") && !Contains("All is well"));
  CHECK(box.read(hook) == "#!/bin/sh\n");

  const std::string extended = fmt::format("#!/bin/sh\n{}\n", split_lines(note).back());
  box.write(hook, extended);
  sh("git worktree add -q ~/side");
  CHECK_THAT(doctor_in(side), Contains("All is well"));
  box.json({"init", "--host", "opencode", "--remove"});
  CHECK(box.read(hook) == extended);
}

TEST_CASE_METHOD(Repository, "a branch cannot have a new worktree's wiring written where it likes") {
  box.write(box.home + "/.profile", "mine\n");
  sh(fmt::format(
      "git checkout -qb theirs && mkdir -p .opencode/plugins && {} .opencode/plugins/planguard.js && "
      "git add . && git commit -qm second && git checkout -q -",
      GENERATE("ln -s ~/.profile", "echo mine >")));
  init("opencode");
  CHECK_THAT(sh("git worktree add -q ~/side theirs"), Contains("did not wire opencode"));
  CHECK_THAT(init("opencode"), Contains("was not wired in the worktree"));
  box.json({"init", "--host", "opencode", "--remove"});
  CHECK(box.read(side + "/.opencode/plugins/planguard.js") == "mine\n");
}

TEST_CASE_METHOD(Repository,
                 "a package's wiring reaches the same package in a new worktree, also after a move") {
  box.write("packages/api/.planguard.yaml", "");
  sh("git add . && git commit -qm package");
  box.cwd = box.path("packages/api");
  init("gemini");
  box.cwd = box.home;
  sh("mv My*/it* shop && git -C shop worktree add -q ~/side");
  CHECK(box.exists(side + "/packages/api/.gemini/settings.json"));
  CHECK(!box.exists(side + "/.gemini"));
}

TEST_CASE_METHOD(Repository, "Codex: init in a linked worktree puts the hooks where Codex reads them") {
  sh("git worktree add -q ~/side");
  box.cwd = side;
  init("codex");
  CHECK_THAT(box.read(".codex/hooks.json"), Contains("hook --host codex"));
  CHECK(box.exists(side + "/.codex"));
}

TEST_CASE_METHOD(Repository,
                 "Claude: the tools of a bare repository's worktree are filed under the bare folder") {
  sh("git clone -q --bare . ~/shop.git && git -C ~/shop.git worktree add -q ~/side");
  box.cwd = side;
  init("claude");
  const Json state = parse_json(box.read(box.home + "/.claude.json"), "state");
  CHECK(state["projects"][box.home + "/shop.git"]["mcpServers"].contains("planguard"));
}

TEST_CASE_METHOD(Repository, "a /planguard command of the user's own stays") {
  const auto [host, file] = GENERATE(table<std::string, std::string>(
      {{"claude", ".claude/commands/planguard.md"}, {"gemini", ".gemini/commands/planguard.toml"}}));
  box.write(file, "mine\n");
  CHECK_THAT(init(host), Contains("is your own"));
  box.json({"init", "--host", host, "--remove"});
  CHECK(box.read(file) == "mine\n");
}

TEST_CASE_METHOD(Repository, "doctor takes the first release's plugin for sound, and advises init") {
  init("opencode");
  const std::string plugin = box.read(loader_of("opencode"));
  const size_t start = plugin.find("const INSTALLED = ");
  box.write(loader_of("opencode"),
            replace_all(box.read(source_path("tests/fixtures/opencode/first-release-plugin.txt")),
                        "const INSTALLED = ;", plugin.substr(start, plugin.find('\n', start) - start)));
  CHECK_THAT(doctor_in(box.project), Contains("refused Plan a write") && Contains("No problems, 1 warning."));
}

TEST_CASE_METHOD(Repository, "the git hook wires a worktree once, and its branch is known") {
  init("opencode");
  sh("git worktree add -q ~/side -b topic");
  const std::string plugin = side + "/" + loader_of("opencode");
  REQUIRE(box.exists(plugin));
  sh(
      fmt::format("cd ~/side && rm '{}' && git rm -q .planguard.yaml && git commit -qm less && "
                  "git checkout -q HEAD~ && git checkout -q topic",
                  plugin));
  CHECK_FALSE(box.exists(plugin));
  CHECK(branch_of(worktree_at(side).value()) == "topic");
  sh("git -C ~/side checkout -q --detach");
  CHECK(branch_of(worktree_at(side).value()).empty());
}

TEST_CASE_METHOD(Repository, "a bare repository is no worktree, even after a sparse checkout") {
  sh("git clone -q --bare . ~/bare/.git && git -C ~/bare worktree add -q ~/side && git -C ~/side "
     "sparse-checkout set src");
  box.cwd = side;
  init("opencode");
  CHECK_FALSE(box.exists(box.home + "/bare/.opencode"));
  CHECK_THAT(doctor_in(side), !Contains("not guarded"));
}

TEST_CASE_METHOD(Repository, "init and doctor say that Jujutsu's workspaces are not wired") {
  box.write(".jj/.gitignore", "/*\n");
  CHECK_THAT(init("claude"), Contains("jj workspace add"));
  CHECK_THAT(doctor_in(box.project), Contains("jj workspace add"));
  box.json({"init", "--host", "claude", "--global"});
  CHECK_THAT(doctor_in(box.project), !Contains("jj workspace add"));
}

}  // namespace
}  // namespace planguard::test
