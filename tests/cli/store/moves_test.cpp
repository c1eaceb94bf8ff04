// What is stored of a plan follows it through renames, merges, removed worktrees and moves.
#include <catch2/catch.hpp>

#include "policy/base/text.hpp"
#include "support/watching.hpp"
#include "watch/plans/comments.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/sessions.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

constexpr const char* k_cache_plan = "# Cache\n- [ ] one\n- [ ] two\n";

struct Travelling : Watched {
  Travelling() {
    write("~/.gitconfig", "[user]\nname = A\nemail = a@example.com\n");
    project_policy("plans: {directory: docs/plans}\nhandoff: {require: approved}\n");
    sh("git init -q -b main && git add -A && git commit -qm start");
  }

  void sh(const std::string& script) const {
    const Outcome outcome = shell(script);
    INFO(script << "\n" << outcome.err);
    REQUIRE(outcome.status == 0);
  }
  void go(const std::string& folder) { cwd = path(folder); }

  /// In the working folder, the session `s` writes two versions, is approved, and starts building.
  std::string plan_and_hand_off() const {
    std::string file = plan_file("s");
    write(file, "# Draft\n");
    context("s", "plan");
    write(file, k_cache_plan);
    json({"plans", "approve", "--session", "s"});
    REQUIRE(context("s", "build")["handoff"] == true);
    Database database = connect();
    add_comment(database, *find_plan(database, file), {.text = "why?", .line = 2});
    sh("git add -A && git commit -qm plan");
    return file;
  }

  Json plan(const std::string& name = "1700000000000-s") const {
    return json({"plans", "get", name})["plan"];
  }
  Json listed() const { return json({"plans", "list"})["plans"]; }

  void check_is_the_plan(const std::string& file, int version = 2) const {
    const Json plans = listed();
    REQUIRE(plans.size() == 1);
    CHECK(plans[0]["path"] == path(file));
    CHECK(plans[0]["status"] == "approved");
    CHECK(plans[0]["version"] == version);
    CHECK(plans[0]["session"] == "s");
    CHECK(revisions(file).at(0) == "# Draft\n");
    Database database = connect();
    CHECK(comments_of(database, *find_plan(database, path(file))).at(0).line == 2);
  }

  std::string session_plan() const {
    Database database = connect();
    return require_session(database, "s").plan_path;
  }
};

TEST_CASE_METHOD(Travelling, "a renamed plan is the same plan") {
  const std::string file = plan_and_hand_off();
  const std::string renamed = path("docs/plans/cache.md");
  int version = 2;
  SECTION("by git mv") {
    sh("git mv docs/plans/*.md docs/plans/cache.md");
  }
  SECTION("by a copy, after it was seen to be gone") {
    sh("cp docs/plans/*.md ../kept && rm docs/plans/*.md");
    CHECK(listed().empty());
    sh("cp ../kept docs/plans/cache.md");
  }
  SECTION("and ticked before anyone looked") {
    sh("git mv docs/plans/*.md docs/plans/cache.md && sed -i '2s/\\[ \\]/[x]/' docs/plans/cache.md");
    version = 3;
  }
  check_is_the_plan(renamed, version);
  CHECK(session_plan() == renamed);
  CHECK_THAT(text_member(context("s", "build"), "context"), Contains(renamed) && !Contains(file));
  CHECK(events("handoff").size() == 1);
}

TEST_CASE_METHOD(Travelling, "a plan that is renamed and edited keeps its history, and loses its approval") {
  plan_and_hand_off();
  sh("git mv docs/plans/*.md docs/plans/cache.md && echo more >> docs/plans/cache.md");
  CHECK(plan("cache")["version"] == 3);
  CHECK(plan("cache")["status"] == "draft");
  CHECK(plan("cache")["approved_version"] == 2);
}

TEST_CASE_METHOD(Travelling, "Build's next call finds its plan, with no watcher and no command before it") {
  const bool in_worktree = GENERATE(false, true);
  if (in_worktree) {
    sh("git worktree add -q -b side ../side");
    go("~/side");
  }
  plan_and_hand_off();
  std::string file = "docs/plans/1700000000000-s.md";
  if (in_worktree) {
    cwd = project;
    sh("git merge -q side && git worktree remove ../side");
  } else {
    SECTION("renamed") {
      sh("mkdir docs/plans/now && git mv docs/plans/*.md docs/plans/now/cache.md");
      file = "docs/plans/now/cache.md";
    }
    SECTION("in a project that moved") {
      sh("mv ~/project ~/moved");
      go("~/moved");
      file = "~/moved/" + file;
    }
  }
  const Json answer = context("s", "build");
  CHECK(answer["handoff"] == true);
  CHECK_THAT(text_member(answer, "context"), Contains(path(file)));
  check_is_the_plan(file);
  CHECK(events("handoff").size() == 1);
}

TEST_CASE_METHOD(Travelling, "the watcher follows a rename") {
  plan_and_hand_off();
  const Process watcher = start_watcher();
  sh("git mv docs/plans/*.md docs/plans/cache.md");
  CHECK(records("docs/plans/cache.md", {"# Draft\n", k_cache_plan}));
  CHECK(session_plan() == path("docs/plans/cache.md"));
}

TEST_CASE_METHOD(Travelling, "a copy of a plan is a new one, and no agent inherits an approval") {
  const std::string file = plan_and_hand_off();
  write("docs/plans/copy.md", k_cache_plan);
  CHECK(plan("copy")["status"] == "draft");
  CHECK(plan("copy")["version"] == 1);

  const std::string own = plan_file("thief");
  sh(fmt::format("mv {} {}", file, own));
  CHECK(context("thief", "build")["handoff"] == false);
  CHECK(plan("1700000000000-thief")["status"] == "draft");
}

TEST_CASE_METHOD(Travelling, "a plan that goes and returns unchanged is no new version") {
  sh("git branch away");
  const std::string file = plan_and_hand_off();
  for (int round = 0; round < 2; ++round) {
    sh("git checkout -q away");
    CHECK(listed().empty());
    sh("git checkout -q main");
    check_is_the_plan(file);
  }
  CHECK(events("plan.changed").size() == 2);
  CHECK(events().back()["status"] == "approved");
  CHECK(context("s", "build")["handoff"] == true);
}

TEST_CASE_METHOD(Travelling, "a plan that is merged from a worktree is the same plan") {
  const std::string side = GENERATE("~/side", ".claude/worktrees/side");
  sh("git worktree add -q -b side " + path(side));
  go(side);
  const std::string theirs = plan_and_hand_off();
  const std::string ours = path("docs/plans/1700000000000-s.md");
  cwd = project;
  check_is_the_plan(theirs);

  SECTION("while the worktree stays") {
    sh("git merge -q side");
    check_is_the_plan(ours);
    CHECK(session_plan() == theirs);
    sh("git worktree remove " + path(side));
    check_is_the_plan(ours);
    CHECK(session_plan() == ours);
  }
  SECTION("with a tick that nobody saw there") {
    sh(fmt::format(
        "cd {0} && sed -i '2s/\\[ \\]/[x]/' {1} && git commit -qam tick && cd {2} && git merge -q side "
        "&& git worktree remove {0}",
        path(side), theirs, project));
    check_is_the_plan(ours, 3);
    CHECK(session_plan() == ours);
    CHECK(context("s", "build")["handoff"] == true);
  }
  CHECK(events("handoff").size() == 1);
}

TEST_CASE_METHOD(Travelling, "copies in two worktrees share an approval only while they share the text") {
  json({"plans", "create", "cache", "--file", "-"}, k_cache_plan);
  sh("git add -A && git commit -qm plan && git worktree add -q ../side");
  go("~/side");
  CHECK(plan("cache")["path"] == path("~/side/docs/plans/cache.md"));
  json({"plans", "approve", "cache", "--expected-version", "1"});
  write("~/side/docs/plans/cache.md", "# Other\n");
  CHECK(plan("cache")["status"] == "draft");
  json({"plans", "approve", "cache", "--expected-version", "2"});

  cwd = project;
  CHECK(plan("cache")["status"] == "approved");
  CHECK(plan("cache")["version"] == 1);
  CHECK(listed().size() == 2);
  sh("git -C ../side commit -qam other && git merge -q side");
  CHECK(plan("cache")["status"] == "approved");
  CHECK(plan("cache")["version"] == 2);
  CHECK(listed().size() == 1);
}

TEST_CASE_METHOD(Travelling, "unrelated plans with one name in two worktrees stay apart") {
  sh("git worktree add -q ../side");
  json({"plans", "create", "next", "--file", "-"}, "# Plan\nours\n");
  write("~/side/docs/plans/next.md", "# Plan\ntheirs\n");
  go("~/side");
  CHECK(json({"plans", "history", "next"})["revisions"].size() == 1);
}

TEST_CASE_METHOD(Travelling, "the plan of a removed worktree keeps its history, and can be restored here") {
  sh("git worktree add -q ../side");
  go("~/side");
  plan_and_hand_off();
  cwd = project;
  sh("git worktree remove ../side");
  CHECK(run({"plans", "get", "1700000000000-s", "--version", "1"}).out == "# Draft\n");
  json({"plans", "restore", "1700000000000-s", "--version", "2"});
  check_is_the_plan("docs/plans/1700000000000-s.md", 3);
  CHECK_FALSE(exists("~/side"));
}

TEST_CASE_METHOD(Travelling, "what is stored follows a project that moves") {
  plan_and_hand_off();
  const std::string target = path("~/elsewhere/caf\xE9 %_");
  env["TO"] = target;
  sh("mkdir ../elsewhere");
  SECTION("by a rename") {
    sh("mv ~/project \"$TO\"");
  }
  SECTION("without git") {
    sh("rm -rf .git && mv ~/project \"$TO\"");
  }
  SECTION("with a link left behind") {
    sh("mv ~/project \"$TO\" && ln -s \"$TO\" ~/project");
  }
  SECTION("to another disk") {
    sh("cp -a ~/project \"$TO\" && cd && rm -rf ~/project");
  }
  cwd = target;
  const std::string file = target + "/docs/plans/1700000000000-s.md";
  CHECK(plan()["status"] == "approved");
  CHECK(revisions(file).size() == 2);
  CHECK(session_plan() == file);

  Database database = connect();
  CHECK(require_session(database, "s").root == target);
  const auto roots = roots_of_repository(database, find_repository(database, target));
  REQUIRE(roots.size() == 2);
  CHECK(roots[1].root == project);
  CHECK(roots[1].present == target);
  CHECK(roots[1].until > 0);
}

TEST_CASE_METHOD(Travelling, "what is stored follows a worktree that moves") {
  sh("git worktree add -q ../side");
  go("~/side");
  plan_and_hand_off();
  cwd = project;
  sh("git worktree move ../side ../moved");
  if (GENERATE(false, true)) {
    go("~/moved");
  }
  check_is_the_plan("~/moved/docs/plans/1700000000000-s.md");
}

TEST_CASE_METHOD(Travelling, "a copy or a clone is another repository") {
  const std::string file = plan_and_hand_off();
  sh(GENERATE("cp -a . ../other", "git clone -q . ../other"));
  go("~/other");
  CHECK(plan()["status"] == "draft");
  CHECK(plan()["version"] == 1);
  cwd = project;
  check_is_the_plan(file);
}

TEST_CASE_METHOD(Travelling, "a clone in the place of a renamed project takes nothing from it") {
  plan_and_hand_off();
  sh("cd && mv project old && git clone -q old project");
  CHECK(plan()["status"] == "draft");
  go("~/old");
  check_is_the_plan("~/old/docs/plans/1700000000000-s.md");
}

TEST_CASE_METHOD(Travelling, "two projects that swap their names keep their own plans") {
  plan_and_hand_off();
  sh("git clone -q . ../other");
  go("~/other");
  json({"plans", "status", "1700000000000-s", "ready"});
  sh("cd && mv project swap && mv other project && mv swap other");
  check_is_the_plan("~/other/docs/plans/1700000000000-s.md");
  cwd = project;
  CHECK(plan()["status"] == "ready");
}

TEST_CASE_METHOD(Travelling, "a project that is restored from a backup to its place is the same") {
  const std::string file = plan_and_hand_off();
  sh("cd && cp -r project backup && rm -rf project && mv backup project");
  check_is_the_plan(file);
}

}  // namespace
}  // namespace planguard::test
