#include <catch2/catch.hpp>
#include <filesystem>

#include "cli/shell/machine.hpp"

using namespace planguard::test;

namespace {

/// Whether a script that `planguard-shell` runs can make a file in the project.
bool writes(const Sandbox& box, const Machine& machine = {}, const std::string& tail = "") {
  machine.run(box, {shell_link(), "touch made" + tail});
  return std::remove(box.path("made").c_str()) == 0;
}

}  // namespace

TEST_CASE("exec and planguard-shell refuse what they do not know", "[shell]") {
  const Sandbox box;
  for (const auto& argv :
       std::vector<std::vector<std::string>>{{binary_path(), "exec", "--"},
                                             {binary_path(), "exec", "--writable=.", "--", "touch", "made"},
                                             {shell_link()},
                                             {shell_link(), "-c"},
                                             {shell_link(), "touch", "made"}}) {
    const Outcome outcome = box.spawn(argv).wait();
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err,
               Catch::Contains(argv[0] == shell_link() ? "Write it as in" : "planguard exec --help"));
  }
  CHECK_FALSE(box.exists("made"));
  CHECK_THAT(box.run({"exec", "--help"}).out, Catch::Contains("planguard exec -- git status"));
}

TEST_CASE("planguard-shell runs a script in the user's shell, never in itself", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  Sandbox box;
  const auto shell_used = [&] { return box.spawn({shell_link(), "-c", "echo $0"}).wait().out; };
  box.env["SHELL"] = shell_link();
  CHECK(shell_used() == "/bin/sh\n");
  box.env["SHELL"] = "/bin/bash";
  box.env["PLANGUARD_REAL_SHELL"] = binary_path();
  CHECK(shell_used() == "/bin/bash\n");
  box.env["PLANGUARD_REAL_SHELL"] = "/bin/sh";
  CHECK(shell_used() == "/bin/sh\n");
  CHECK(box.spawn({shell_link(), "-c", "echo $0 $1", "name", "one"}).wait().out == "name one\n");
  CHECK_FALSE(writes(box));
}

TEST_CASE("as Claude Code's prefix it confines only the commands of a planning session", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  Sandbox box;
  box.env["TMPDIR"] = box.base;
  box.env["PLANGUARD_SHELL_MODE"] = "session";
  box.env["CLAUDE_CODE_SESSION_ID"] = "s1";
  CHECK(writes(box));
  box.context("s1", "plan");
  CHECK_FALSE(writes(box));

  SECTION("Build is left alone, unless an inner host asks") {
    box.context("s1", "build");
    CHECK(writes(box));
    box.env["PLANGUARD_SHELL_MODE"] = "confine";
    CHECK_FALSE(writes(box));
  }
  SECTION("a store that cannot be read confines, and says why") {
    const bool damaged = GENERATE(true, false);
    std::filesystem::remove(box.store() + "-wal");
    std::filesystem::remove(box.store());
    damaged ? box.write(box.store(), std::string(8192, 'x')) : box.write(box.store() + "/folder", "");
    const Outcome outcome = box.spawn({shell_link(), "echo ran; touch made"}).wait();
    CHECK(outcome.out == "ran\n");
    CHECK_THAT(outcome.err,
               Catch::StartsWith("planguard: this command runs read-only, as the session may be"));
    CHECK_FALSE(box.exists("made"));
  }
  SECTION("hook calls beside it never let a command through") {
    box.write("request.json", planguard::json_text(box.request("context", "other", "plan")));
    const Process calls =
        box.spawn({"/bin/sh", "-c", "while :; do \"$0\" hook <request.json; done", binary_path()});
    box.spawn({"/bin/sh", "-c", "for n in $(seq 40); do \"$0\" 'touch made'; done", shell_link()}).wait();
    CHECK_FALSE(box.exists("made"));
  }
  SECTION("shell.confine: off") {
    box.user_policy("shell: {confine: off}\n");
    CHECK(writes(box));
  }
  SECTION("hooks and MCP servers are left alone") {
    box.env["CLAUDE_PROJECT_DIR"] = box.project;
    CHECK(writes(box));
    CHECK_FALSE(writes(box, {}, " && pwd -P >| /dev/null"));
    box.env["AI_AGENT"] = "claude-code_agent";
    CHECK_FALSE(writes(box));
  }
  SECTION("the final directory is reported although the project lies in the temp directory") {
    box.write("src/a.c", "");
    CHECK(box.spawn({shell_link(), "cd src && pwd -P >| " + box.base + "/claude-1a2b-cwd"}).wait().status ==
          0);
    CHECK(box.read(box.base + "/claude-1a2b-cwd") == box.path("src") + "\n");
    box.spawn({shell_link(), "pwd -P >| " + box.path("claude-1a2b-cwd")}).wait();
    CHECK_FALSE(box.exists("claude-1a2b-cwd"));
  }
}

TEST_CASE("without Landlock, shell.confine decides", "[shell]") {
  const Sandbox box;
  const Machine machine = machine_without_landlock();
  box.write("a.c", "text\n");
  const auto cat = [&] { return machine.run(box, {binary_path(), "exec", "--", "cat", "a.c"}); };
  const auto ask_hook = [&](const std::string& command) {
    const auto request = box.request(
        "tool", "s1", "plan", {{"tool", "shell"}, {"input", {{"command", command}}}, {"can_confine", true}});
    return machine.run(box, {binary_path(), "hook"}, planguard::json_text(request)).json();
  };

  SECTION("auto permits the list") {
    CHECK(cat().out == "text\n");
    CHECK(machine.run(box, {shell_link(), "-c", "cat a.c | wc -l"}).out == "1\n");
    const Outcome refused = machine.confined(box, "touch made");
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, Catch::Contains("no Landlock") && Catch::Contains("`bash` is not on the list"));
    CHECK_FALSE(writes(box, machine));
    CHECK(ask_hook("git log")["decision"] == "allow");
    CHECK(ask_hook("git log")["confine"] == false);
    CHECK(ask_hook("echo x > a.c")["decision"] == "deny");
    CHECK_THAT(machine.run(box, {binary_path(), "doctor"}).out,
               Catch::Contains("short list of read-only commands"));
  }
  SECTION("require refuses") {
    box.user_policy("shell: {confine: require}\n");
    CHECK(cat().status == 2);
    CHECK(ask_hook("git log")["decision"] == "deny");
  }
  SECTION("off leaves it alone") {
    box.user_policy("shell: {confine: off}\n");
    CHECK(writes(box, machine));
    CHECK(ask_hook("echo x > a.c")["decision"] == "allow");
  }
}
