// Work that git, another plan or another branch could hide, or pass off as this plan's.
#include "cli/work/work.hpp"

namespace planguard::test {
namespace {

const std::string k_edit_a = "---\nchecks: ['true']\n---\n# Plan\n- [ ] Edit `src/a.c`\n";

TEST_CASE_METHOD(Work, "a denied change fails for as long as git holds it, though the file is reverted") {
  const std::string keep = GENERATE("git add db src", "git add db src; git commit -qm two",
                                    "git add db src; git commit -qm two; echo y >> db/migrations/1.sql");
  sh("echo staged >> docs/guide.md; git add docs; echo more >> docs/guide.md");
  hand_off(k_edit_a);
  sh("mkdir -p db/migrations; echo x > db/migrations/1.sql; echo x >> src/b.c; " + keep);
  CHECK_THAT(revert({"--denied", "--unplanned"}).out, Contains("git add -- db/migrations/1.sql src/b.c`"));
  CHECK(verify().status == 2);
  CHECK(verify().json()["lingering"] == Json::array({"db/migrations/1.sql", "src/b.c"}));
  CHECK_THAT(context("s", "build")["context"].text(), Contains("still holds a forbidden change to db/"));
  sh("git add -- db/migrations/1.sql src/b.c; git commit -qm three --allow-empty");
  CHECK(verify({"--session", "s", "--strict"}).status == 0);
}

TEST_CASE_METHOD(Work, "a denied ignored file is seen in a linked worktree, unless it is a copy") {
  write(".env", "KEY=1\n");
  hand_off(k_edit_a);
  sh("git worktree add -q ../w; cp .env ../w; echo x >> ../w/src/a.c");
  CHECK(lists() == "planned: src/a.c");
  sh("echo KEY=2 > ../w/.env");
  CHECK(lists() == "planned: src/a.c; denied: .env");
}

TEST_CASE_METHOD(Work, "another plan's worktree is never taken for this plan's") {
  hand_off(k_edit_a);
  sh("git worktree add -q ../w");
  const auto there = [&](const std::string& agent) {
    return hook(request("context", "q", agent, {{"cwd", home + "/w"}})).json();
  };
  write(there("plan")["plan_file"].text(), "# Other\n- [ ] Edit `src/a.c`\n");
  REQUIRE(there("build")["handoff"] == true);
  sh("echo x >> ../w/src/a.c");
  CHECK(lists() == "untouched: src/a.c");
}

TEST_CASE_METHOD(Work, "a finished plan's work ends where the next plan's begins") {
  hand_off(k_edit_a);
  sh("echo x >> src/a.c; echo x >> src/cache.py; git commit -qam ours");
  write(plan, replace_all(k_edit_a, "[ ]", "[x]"));
  verify({"--session", "s", "--run"});
  write(plan_file("q"), "# Other\n- [ ] Edit `src/b.c`\n");
  REQUIRE(context("q", "build")["handoff"] == true);
  sh("echo y >> src/b.c; echo y >> src/cache.py; git commit -qam theirs; echo y > .env");
  CHECK(lists() == "planned: src/a.c; unplanned: src/cache.py");
  CHECK(verify().json()["checks"][0]["state"] == "stale");
  CHECK(revert({"--all"}).status == 1);
  CHECK(shell("cat src/a.c src/b.c src/cache.py").out == "src/a.c\nsrc/b.c\ny\nsrc/cache.py\nx\ny\n");
}

TEST_CASE_METHOD(Work, "Build's branch is still the work after a forge has squashed or rebased it") {
  const std::string merge = GENERATE("git merge -q --squash origin/feat; git commit -qm squashed",
                                     "git cherry-pick main..origin/feat");
  add_teammate();
  hand_off(k_edit_a);
  sh("git switch -qc feat; echo x >> src/a.c; git commit -qam a; mkdir -p db/migrations; echo x > "
     "db/migrations/1.sql; "
     "git add db; git commit -qm db; git push -q origin feat");
  teammate_pushes("echo x >> src/b.c");
  sh("cd ../mate; " + merge + "; git push -q");
  sh("git switch -q main; git pull -q");
  CHECK(lists() == "planned: src/a.c; denied: db/migrations/1.sql");
}

TEST_CASE_METHOD(Work, "a visit to an older branch is no work, and cannot be reverted") {
  sh("git switch -qc feat; echo x >> src/b.c; git commit -qam earlier");
  hand_off(k_edit_a);
  sh("git switch -q main");
  CHECK(lists() == "untouched: src/a.c");
  CHECK_THAT(revert({"--all"}).err, Contains("ends before the work began"));
}

TEST_CASE_METHOD(Work, "a revert names the files that the work's .gitignore had hidden") {
  hand_off(k_edit_a);
  const std::string before = tree();
  sh("echo gen/ >> .gitignore; mkdir gen; echo x > gen/out");
  CHECK_THAT(revert({"--all"}).out, Contains("such as gen/out"));
  CHECK(revert({"--all"}).json()["notes"].empty());
  CHECK(tree() == before);
}

TEST_CASE_METHOD(Work, "Build hears of a revert that was made during its turn") {
  hand_off(k_edit_a);
  sh("echo x >> src/b.c");
  revert({"--all"});
  for (const bool is_news : {true, false}) {
    hook(request("idle", "s", "build"));
    CHECK(contains(context("s", "build")["context"].text(), "put these files back") == is_news);
  }
}

TEST_CASE_METHOD(Work, "a rejected plan's checks do not run, and a task that is struck out is dropped") {
  hand_off(k_edit_a + "- [ ] Add tests\n");
  write(plan, k_edit_a + "- [x] ~~Add tests~~ (not needed)\n");
  CHECK_THAT(lists(), Contains("dropped_tasks: ~~Add tests~~"));
  run({"plans", "reject", "--session", "s", "No."});
  CHECK_THAT(verify({"--session", "s", "--run"}).err, Contains("only after a new approval"));
  run({"plans", "approve", "--session", "s"});
  CHECK(verify({"--session", "s", "--run"}).status == 0);
}

TEST_CASE_METHOD(Work, "revert spares a teammate's merged lines in a file that was dirty at the handoff") {
  sh("seq 30 > src/b.c; git commit -qam lines");
  add_teammate();
  sh("git switch -qc feat; sed -i 10s/$/mine/ src/b.c");
  hand_off(k_edit_a);
  sh("sed -i 3s/$/agent/ src/b.c; git commit -qam ours");
  teammate_pushes("sed -i '3s/$/bo/; 25s/$/bo/' src/b.c");
  sh("git pull -q --no-rebase origin main || sed -i '/^[<=>]/d' src/b.c; git commit -qa --no-edit");
  CHECK_THAT(revert({"src/b.c"}).out, Contains("from elsewhere"));
  CHECK_THAT(read("src/b.c"), Contains("25bo") && Contains("\n3bo"));
}

TEST_CASE_METHOD(Work, "a teammate's commit that was cherry-picked is not the work") {
  add_teammate();
  hand_off(k_edit_a);
  teammate_pushes("echo x >> src/b.c");
  sh("echo x >> src/a.c; git commit -qam ours; git fetch -q; git cherry-pick origin/main");
  CHECK(lists() == "planned: src/a.c");
}

TEST_CASE_METHOD(Work, "verify and revert say when the worktree has left the work's branch") {
  sh("git switch -qc cache");
  hand_off(k_edit_a);
  sh("git switch -qc hotfix main; echo x > wip.py");
  CHECK_THAT(verify().out, Contains("began on the branch cache, and this is hotfix"));
  CHECK_THAT(revert({"--all", "--dry-run"}).out, Contains("this is hotfix"));
}

}  // namespace
}  // namespace planguard::test
