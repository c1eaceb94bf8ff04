#include <unistd.h>

#include <catch2/catch.hpp>
#include <filesystem>

#include "cli/shell/machine.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"

using namespace planguard;
using namespace planguard::test;

namespace {

/// Tries to append to each file in one confined command, and returns those that changed on the disk.
std::vector<std::string> writable_among(const Sandbox& sandbox, const std::vector<std::string>& files) {
  std::string script;
  std::map<std::string, std::string> before;
  for (const std::string& file : files) {
    before[file] = sandbox.read(file);
    script += fmt::format("echo '#' >> {}\n", shell_quoted(sandbox.path(file)));
  }
  REQUIRE(Machine{}.confined(sandbox, script + "echo finished").out == "finished\n");
  std::vector<std::string> changed;
  std::ranges::copy_if(files, std::back_inserter(changed),
                       [&](const auto& file) { return sandbox.read(file) != before[file]; });
  return changed;
}

using Files = std::vector<std::string>;

}  // namespace

TEST_CASE("the boundary of a confined shell", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  Sandbox box;
  const std::string temp = box.base + "/temp";
  const std::string private_name = fmt::format("/planguard-tmp-{}", geteuid());
  const std::string user_policy = box.home + "/.config/planguard/policy.yaml";
  box.env["TMPDIR"] = temp;
  for (const std::string& file : Files{"src/a.c", "build/a.o", "docs/plans/p.md", "docs/guide.md",
                                       temp + "/x", box.home + "/.cache/x"}) {
    box.write(file, "");
  }
  const auto temp_inside = [&] {
    return Machine{}.confined(box, "touch $TMPDIR/made && printf %s $TMPDIR").out;
  };

  SECTION("a temp directory apart from everything stays as it is") {
    CHECK(temp_inside() == temp);
    CHECK(writable_among(box, {temp + "/x", "build/a.o", box.home + "/.cache/x"}) == Files{temp + "/x"});
  }

  SECTION("a temp directory that holds the project gives way to one private folder") {
    box.env["TMPDIR"] = box.base;
    CHECK(temp_inside() == box.base + private_name);
    CHECK(temp_inside() == box.base + private_name);
    CHECK(std::filesystem::status(box.base + private_name).permissions() ==
          std::filesystem::perms::owner_all);
    CHECK(writable_among(box, {"src/a.c", user_policy, temp + "/x"}).empty());
  }

  SECTION("so does one that holds the plans or the store") {
    const bool plans = GENERATE(true, false);
    box.user_policy(plans ? "plans: {directory: " + temp + "/kept}\n" : "");
    box.env["XDG_DATA_HOME"] = plans ? box.home + "/data" : temp + "/kept";
    box.write(temp + "/kept/planguard/x", "");
    CHECK(temp_inside() == temp + private_name);
    CHECK(writable_among(box, {temp + "/kept/planguard/x"}).empty());
  }

  SECTION("a temp directory inside the project is not opened") {
    box.env["TMPDIR"] = box.path("src");
    CHECK(writable_among(box, {"src/a.c"}).empty());
    CHECK_FALSE(box.exists("src" + private_name));
  }

  SECTION("a link in the private folder's place is not followed") {
    box.env["TMPDIR"] = box.base;
    std::filesystem::create_directory_symlink(box.project, box.base + private_name);
    CHECK(writable_among(box, {"src/a.c"}).empty());
  }

  SECTION("shell.writable opens what it names, a missing entry aside") {
    box.project_policy("shell: {writable: [build/, missing]}\n");
    CHECK(writable_among(box, {"build/a.o", "build/new.o", "src/a.c"}) == Files{"build/a.o", "build/new.o"});
    box.cwd = box.path("build");
    CHECK(Machine{}.confined(box, "touch here && chmod 600 here").status == 0);
  }

  SECTION("an entry that holds something guarded opens only the rest") {
    box.user_policy("plans: {directory: docs/plans}\nshell: {writable: ['~/', ./, docs, docs/plans/p.md]}\n");
    box.plan_file("s1");
    CHECK(writable_among(box, {"src/a.c", ".planguard.yaml", "docs/plans/p.md", "docs/guide.md", user_policy,
                               box.store(), box.home + "/.cache/x"}) ==
          Files{"docs/guide.md", box.home + "/.cache/x"});
  }

  SECTION("an entry does not open what loads planguard") {
    box.project_policy("shell: {writable: [.claude, .opencode, .codex]}\n");
    box.json({"init", "--host", "claude"});
    box.json({"init", "--host", "opencode"});
    box.write(".claude/notes", "");
    box.write(".codex/notes", "");
    CHECK(writable_among(box, {".claude/settings.local.json", ".opencode/plugins/planguard.js",
                               ".codex/hooks.json", ".claude/notes"}) == Files{".claude/notes"});
  }

  SECTION("a project cannot open the outside through a link") {
    std::filesystem::create_directory_symlink(box.home + "/.cache", box.path("out"));
    box.project_policy("shell: {writable: [out]}\n");
    CHECK(writable_among(box, {box.home + "/.cache/x"}).empty());
  }

  SECTION("a broken policy leaves only a private temp folder") {
    box.project_policy("shell: {writable: [build]}\nnonsense: 1\n");
    CHECK(temp_inside() == temp + private_name);
    CHECK(writable_among(box, {"build/a.o", "src/a.c", temp + "/x"}).empty());
  }

  SECTION("the session's project is guarded wherever the command starts") {
    const std::string far = temp + "/far";
    box.write(far + "/.planguard.yaml", "");
    box.hook(box.request("context", "s1", "plan", {{"cwd", far}}));
    const bool by_store = GENERATE(true, false);
    box.env[by_store ? "PLANGUARD_SESSION" : "PLANGUARD_PROJECT"] = by_store ? "s1" : far;
    CHECK(writable_among(box, {far + "/.planguard.yaml", far + "/new", "src/a.c"}).empty());
  }

  SECTION("a session's command that starts in the temp directory may write there") {
    box.env["PLANGUARD_PROJECT"] = box.project;
    box.cwd = temp;
    std::filesystem::create_directory(temp + "/.git");
    CHECK(writable_among(box, {temp + "/x", "src/a.c"}) == Files{temp + "/x"});
  }

  SECTION("so may one that starts in a folder from mktemp, even in a copy of the project") {
    box.env["PLANGUARD_PROJECT"] = box.project;
    const std::string made = Machine{}.confined(box, "d=$(mktemp -d) && printf %s $d").out;
    box.cwd = made + GENERATE("", "/copy");
    box.write(box.cwd + GENERATE("/note", "/.planguard.yaml", "/.git/HEAD"), "");
    CHECK(writable_among(box, {box.cwd + "/a.c", "src/a.c"}) == Files{box.cwd + "/a.c"});
  }

  SECTION("but another project in which it starts is guarded too") {
    box.env["PLANGUARD_PROJECT"] = box.project;
    box.cwd = temp + "/other";
    box.write(box.cwd + "/.git/HEAD", "ref: refs/heads/main\n");
    CHECK(writable_among(box, {box.cwd + "/a.c", "src/a.c"}).empty());
  }
}

TEST_CASE("a confined shell writes in no worktree of its repository", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  Sandbox box;
  const std::string temp = box.base + "/temp";
  box.env["TMPDIR"] = temp;
  box.write(temp + "/x", "");
  box.user_policy("shell: {writable: ['~/trees', build]}\n");
  REQUIRE(
      box.shell("rm -rf .git; git init -q && git -c user.name=t -c user.email=t@example.invalid commit -qm "
                "first --allow-empty && git worktree add -q $TMPDIR/one && git worktree add -q ~/trees/two "
                "&& git worktree add -q build/three && touch ~/trees/x")
          .status == 0);
  box.cwd = GENERATE(true, false) ? box.project : temp + "/one";
  CHECK(writable_among(box, {temp + "/one/a.c", box.home + "/trees/two/a.c", "build/three/a.c", "a.c",
                             ".git/config", box.home + "/trees/x"}) == Files{box.home + "/trees/x"});
}
