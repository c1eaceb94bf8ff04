// What a planner's shell may do to plans that are folders.
#include "cli/shell/users.hpp"

namespace planguard::test {
namespace {

struct FolderPlanner : Planner {
  explicit FolderPlanner(const Machine& kind, const std::string& more_policy = "") : Planner(kind) {
    project_policy("plans: {directory: specs, layout: folder}\nagents: {'*': {deny: ['*.pem']}}\n" +
                   more_policy);
    write(".specify/template.md", "# Template\n");
    context("s1", "plan");
  }

  /// As a host does: the hook hears of the command, and of the next request.
  Outcome command(const std::string& script) const {
    hook(request("tool", "s1", "plan",
                 {{"tool", "shell"}, {"input", {{"command", script}}}, {"can_confine", true}}));
    Outcome outcome = sh(script);
    context("s1", "plan");
    return outcome;
  }
  std::string files() const { return shell("find specs .specify -type f -o -type l | sort | xargs").out; }
};

TEST_CASE("a planner's command starts one folder, and then changes only that one", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const FolderPlanner box({});
  CHECK(box.command("mkdir -p specs/001-cache/contracts").err.empty());
  CHECK(box.exists("specs/001-cache/contracts"));
  box.write("specs/other/spec.md", "original\n");
  REQUIRE(box.shell("git add -A; git commit -qm other").status == 0);
  const Outcome start = box.command(
      "cd specs/001-cache && cp ../../.specify/template.md spec.md && echo a > contracts/a.yaml && echo b > "
      "old.md "
      "&& echo '{}' > ../../.specify/feature.json && mkdir ../002-second && echo b > ../002-second/spec.md");
  CHECK(start.err.ends_with("These were dropped: specs/002-second/spec.md\n"));
  CHECK(box.json({"plans", "get", "--session", "s1"})["plan"]["name"] == "001-cache");

  CHECK(box.command("cd specs/001-cache && mv old.md plan.md && rm -r contracts && mkdir contracts && echo c "
                    "> contracts/c.yaml")
            .err.empty());
  const std::string kept =
      ".specify/feature.json .specify/template.md specs/001-cache/contracts/c.yaml specs/001-cache/plan.md "
      "specs/001-cache/spec.md specs/other/spec.md\n";
  CHECK(box.files() == kept);

  for (const char* script :
       {"echo x > specs/other/spec.md", "rm -r specs/other", "mv specs/001-cache specs/renamed",
        "echo x > specs/001-cache/key.pem", "ln -s ../../src/a.c specs/001-cache/a.md",
        "mkdir specs/.planguard-reviews; echo x > specs/.planguard-reviews/yes", "rm -r specs",
        "echo x > .specify/template.md"}) {
    INFO(script);
    CHECK_THAT(box.command(script).err, Catch::Contains("These were dropped"));
    CHECK(box.files() == kept);
  }
  CHECK(box.read("specs/other/spec.md") + box.read(".specify/template.md") == "original\n# Template\n");
}

TEST_CASE("a command that only reads a plan does not bring back its folder", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const FolderPlanner box({});
  box.command("mkdir -p specs/cache; echo a > specs/cache/spec.md");
  Process reader = box.start_sh("cat specs/cache/spec.md > $TMPDIR/copy; " + Planner::await("moved"));
  REQUIRE(eventually([&] { return box.exists(box.base + "/temp/copy"); }));
  REQUIRE(box.shell("mv specs/cache specs/renamed").status == 0);
  box.signal("moved");
  CHECK(reader.wait().err.empty());
  CHECK_FALSE(box.exists("specs/cache"));
}

TEST_CASE("a command may write its plan, build, and leave a child running", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const FolderPlanner box({});
  box.command("mkdir -p specs/cache; echo a > specs/cache/spec.md");
  CHECK(box.command("echo b > specs/cache/spec.md; mkdir build; echo out > build/a; (" +
                    Planner::await("go") + ") &")
            .err.empty());
  CHECK(box.read("specs/cache/spec.md") == "b\n");
  box.write("specs/cache/spec.md", "c\n");
  CHECK(box.sh("cat build/a specs/cache/spec.md").out == "out\nc\n");
  box.signal("go");
  CHECK(eventually([&] { return box.layer_count() == 1; }));
}

TEST_CASE("what the person saves in a plan while a planner's command runs stays", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const FolderPlanner box({});
  box.write(".gitignore", GENERATE("", "specs/\n"));
  box.write("specs/other/spec.md", "original\n");
  REQUIRE(box.try_write("s1", "plan", "specs/cache/tasks.md").status == 0);
  box.write("specs/cache/tasks.md", "first\n");
  const std::string edit =
      GENERATE("echo agent >> specs/cache/tasks.md", "rm -r specs/cache; mkdir specs/cache");
  Process command = box.start_sh(edit + "; touch $TMPDIR/begun; " + Planner::await("saved"));
  REQUIRE(eventually([&] { return box.exists(box.base + "/temp/begun"); }));
  box.write("specs/cache/tasks.md", "person\n");
  box.signal("saved");
  CHECK_THAT(command.wait().err, Catch::Contains("their text stays"));
  CHECK(box.read("specs/cache/tasks.md") == "person\n");

  CHECK_THAT(box.sh("echo x > specs/other/spec.md").err, Catch::Contains("in your own folder"));
  CHECK(box.sh("cat specs/other/spec.md specs/cache/tasks.md").out == "original\nperson\n");
  box.sh("echo plan > specs/cache/plan.md; (" + Planner::await("seen") + ") >/dev/null 2>&1 &");
  CHECK(box.read("specs/cache/plan.md") == "plan\n");
  box.signal("seen");
  CHECK(eventually([&] { return box.layer_count() == 1; }));
}

TEST_CASE("without a scratch layer, a planner's command can still write the folder that it has", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  const bool has_namespaces = GENERATE(false, true);
  const FolderPlanner box({.namespaces = has_namespaces}, has_namespaces ? "shell: {scratch: false}\n" : "");
  box.write("specs/other/spec.md", "original\n");
  REQUIRE(box.try_write("s1", "plan", "specs/cache/spec.md").status == 0);
  box.write("specs/cache/spec.md", "# Cache\n");
  CHECK(box.sh("cp .specify/template.md specs/cache/plan.md").status == 0);
  CHECK(box.read("specs/cache/plan.md") == "# Template\n");
  CHECK(box.sh("echo x > specs/other/spec.md || mkdir specs/new").status != 0);
}

}  // namespace
}  // namespace planguard::test
