#include <catch2/catch.hpp>

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

/// A repository with a few committed files, and the session "s".
struct Work : Sandbox {
  std::string plan;

  Work() {
    write(home + "/.gitconfig", "[user]\nname=t\nemail=t@example.org\n[protocol \"file\"]\nallow=always\n");
    project_policy("agents: {'*': {deny: [.env, db/migrations/]}}");
    write(".gitignore", ".env\n*.log\nbuild/\n");
    sh("git init -qb main; mkdir src docs; for f in src/a.c src/b.c src/cache.py docs/guide.md; do echo $f > "
       "$f; done; git add -A; git commit -qm one");
  }

  void sh(const std::string& script) const {
    const Outcome outcome = shell("set -e; " + script);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
  }
  void hand_off(const std::string& text) {
    plan = plan_file("s");
    write(plan, text);
    REQUIRE(context("s", "build")["handoff"] == true);
  }
  Outcome verify(std::vector<std::string> arguments = {"--session", "s"}) const {
    arguments.insert(arguments.begin(), {"plans", "verify", "--json"});
    return run(arguments);
  }
  /// Such as "planned: a b; denied: c", without the empty lists.
  std::string lists(const std::vector<std::string>& arguments = {"--session", "s"}) const {
    const Outcome outcome = verify(arguments);
    INFO(outcome.err);
    REQUIRE(outcome.status != 1);
    const Json report = outcome.json();
    std::vector<std::string> parts;
    for (const char* key : {"planned", "related", "unplanned", "untouched", "denied"}) {
      std::string part = fmt::format("{}:", key);
      for (const Json& file : report[key]) {
        part += ' ' + std::string(file.text());
      }
      if (!report[key].empty()) {
        parts.push_back(part);
      }
    }
    return join(parts, "; ");
  }
};

TEST_CASE_METHOD(Work, "verify sorts the work, by whatever route it was done") {
  hand_off(
      "# Plan\n- [ ] Change `src/a.c` and `b.c`\n- [ ] Create `src/new.c`, `src/never.c`\n- [ ] Edit "
      "`cache.py`\n");
  sh("echo x >> src/a.c; git commit -qam two; echo x > src/new.c; git add src/new.c; git mv docs/guide.md "
     "docs/manual.md; rm src/b.c; echo x > 'odd \"é\" name'");
  CHECK(lists() ==
        "planned: src/a.c src/b.c src/new.c; unplanned: docs/guide.md docs/manual.md odd \"é\" name; "
        "untouched: src/cache.py src/never.c");
  CHECK(verify().status == 0);
  CHECK(verify({"--session", "s", "--strict"}).status == 2);
  CHECK_THAT(run({"plans", "verify", "--session", "s"}).out,
             Contains("unplanned  docs/manual.md") && Contains("3 planned, 3 unplanned, 2 untouched"));
}

TEST_CASE_METHOD(Work, "what was dirty at the handoff counts only if it changes again") {
  sh("for f in src/a.c src/b.c src/cache.py kept dropped .env; do echo mine >> $f; done; rm docs/guide.md");
  hand_off("# Plan\nCreate `src/new.c`\n");
  CHECK(lists() == "untouched: src/new.c");
  sh("touch kept .env; git commit -qm two src/a.c; echo more >> src/b.c; git checkout -q src/cache.py; rm "
     "dropped");
  CHECK(lists() == "unplanned: dropped src/b.c src/cache.py; untouched: src/new.c");
}

TEST_CASE_METHOD(Work, "a change that was taken back is none") {
  hand_off("# Plan\nCreate `src/new.c`\n");
  sh("echo x >> src/a.c; echo x >> src/b.c; echo x > tmp; git add -A; git commit -qm two; echo src/a.c > "
     "src/a.c; rm tmp; echo y >> src/b.c; git rm -q --cached docs/guide.md; chmod +x src/cache.py");
  CHECK(lists() == "unplanned: src/b.c src/cache.py; untouched: src/new.c");
}

TEST_CASE_METHOD(Work, "what the policy or the scope denies fails, even where git ignores it") {
  hand_off(
      "---\nwrite_scope: [src/, db/, 'app/[id]/page.tsx']\n---\n# Plan\nChange `src/a.c`, "
      "`app/[id]/page.tsx` and `docs/guide.md`\n");
  sh("mkdir -p db/migrations build 'app/[id]'; for f in src/a.c docs/guide.md db/migrations/1.sql .env "
     "run.log build/.env 'app/[id]/page.tsx'; do echo x >> \"$f\"; done");
  CHECK(lists() == "planned: app/[id]/page.tsx src/a.c; denied: .env db/migrations/1.sql docs/guide.md");
  const Outcome outcome = verify();
  CHECK(outcome.status == 2);
  CHECK(outcome.json()["denials"][2]["rule"] == "outside-plan");
}

TEST_CASE_METHOD(Work,
                 "the scope binds the hook and check in every worktree, and stays as it was handed off") {
  sh("git worktree add -q ../side");
  hand_off("---\nwrite_scope: [src/]\n---\n# Plan\n- [ ] a\n");
  CHECK(try_write("s", "build", plan).status == 0);
  write(plan, "---\nwrite_scope: ['**']\n---\n# Plan\n- [ ] a\n");
  context("s", "build");
  for (const char* file : {"docs/guide.md", "../side/docs/guide.md"}) {
    CHECK(try_write("s", "build", file).json()["rule"] == "outside-plan");
    CHECK(run({"check", "--json", "--session", "s", file}).json()["verdicts"][0]["rule"] == "outside-plan");
    CHECK(try_write("other", "build", file).status == 0);
  }
  for (const char* file : {"src/a.c", "../side/src/a.c", "../notes.txt"}) {
    CHECK(try_write("s", "build", file).status == 0);
  }
}

TEST_CASE_METHOD(Work, "Build cannot make its work planned by editing the plan, and a plan is no work") {
  project_policy("plans: {directory: docs/plans}");
  hand_off("# Plan\n- [ ] Change `src/a.c`\n");
  write(plan, "# Plan\n- [x] Change `src/a.c` and `src/b.c`\n");
  sh("echo x >> src/a.c; echo x >> src/b.c");
  CHECK(lists() == "planned: src/a.c; unplanned: src/b.c");
}

TEST_CASE_METHOD(Work, "tests and lock files of planned files are shown apart") {
  hand_off(
      "# Plan\nChange `src/cache.py`, `web/package.json` and `src/UserStore.java`. Do not modify "
      "`src/b.c`.\n");
  sh("mkdir tests web; for f in src/cache.py web/package.json src/UserStore.java src/b.c "
     "tests/test_cache_expiry.py tests/UserStoreTest.java tests/test_other.py pnpm-lock.yaml Cargo.lock "
     "src/cache.c; do echo x >> $f; done");
  CHECK(lists() ==
        "planned: src/UserStore.java src/cache.py web/package.json; related: pnpm-lock.yaml "
        "tests/UserStoreTest.java tests/test_cache_expiry.py; unplanned: Cargo.lock src/b.c src/cache.c "
        "tests/test_other.py");
}

TEST_CASE_METHOD(Work, "a plan that names no files says so and flags nothing") {
  hand_off("# Plan\nMake it faster and/or smaller.\n");
  sh("echo x >> src/a.c");
  CHECK(lists().empty());
  const Outcome outcome = run({"plans", "verify", "--session", "s", "--strict"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, Contains("1 changed") && Contains("names no files"));
}

TEST_CASE_METHOD(Work, "in CI verify needs no store, and compares with the merge base") {
  sh("git checkout -qb work; printf '\\357\\273\\277# Plan\\r\\nChange `src/a.c`\\r\\n' > plan.md; echo x >> "
     "src/a.c; echo x > extra; git add -A; git commit -qm two; "
     "git checkout -q main; echo x >> src/b.c; git commit -qam three; git checkout -q work");
  cwd = path("src");
  CHECK(lists({"--file", "../plan.md", "--base", "main"}) == "planned: src/a.c; unplanned: extra");
  CHECK(lists({"--file", "../plan.md"}) == "untouched: src/a.c");
  CHECK_FALSE(exists(home + "/.local"));
  CHECK_THAT(verify({"--file", "../plan.md", "--base=--output=x"}).err, Contains("knows no commit"));
  CHECK_THAT(verify({"--file", "none.md"}).err, Contains("no plan file"));
  CHECK_THAT(verify({"--file", "../plan.md", "--session", "s"}).err, Contains("in one way"));
  sh("rm -rf ../.git");
  CHECK_THAT(verify({"--file", "../plan.md"}).err, Contains("no git repository"));
}

TEST_CASE_METHOD(Work, "neither the handoff nor verify writes into .git") {
  sh("echo x >> src/b.c; git commit -qam two; echo y >> src/b.c; touch -d 2001-01-01 src/a.c");
  const std::string listing = "find .git -printf '%p %s %T@ %i\\n' | sort";
  const std::string before = shell(listing).out;
  hand_off("# Plan\nChange `a.c`\n");
  CHECK(lists() == "untouched: src/a.c");
  CHECK(lists({"--session", "s", "--base", "HEAD~"}) == "unplanned: src/b.c; untouched: src/a.c");
  CHECK(shell(listing).out == before);
}

TEST_CASE_METHOD(Work, "verify looks into submodules, and at the worktree that it is run in") {
  sh("git clone -q . ../lib; git submodule -q add ../lib lib; git commit -qm two");
  hand_off("# Plan\nChange `docs/new.md`\n");
  sh("echo x >> lib/src/b.c; git worktree add -q .claude/worktrees/w; echo x > "
     ".claude/worktrees/w/docs/new.md");
  CHECK(lists() == "unplanned: lib/src/b.c; untouched: docs/new.md");
  cwd = path(".claude/worktrees/w");
  CHECK(lists() == "planned: docs/new.md");
}

TEST_CASE_METHOD(Work, "a handoff before the first commit is verified too") {
  sh("rm -rf .git; git init -q");
  hand_off("# Plan\nChange `src/a.c`\n");
  sh("echo x >> src/a.c; git add -A; git commit -qm one");
  CHECK(lists() == "planned: src/a.c");
}

TEST_CASE_METHOD(Work, "where git could not be asked at the handoff, times decide") {
  sh("echo mine >> src/b.c; sleep 0.05");
  const std::string programs = std::exchange(env["PATH"], "/nowhere");
  hand_off("# Plan\nChange `src/a.c`\n");
  env["PATH"] = programs;
  sh("echo x >> src/a.c");
  CHECK(lists() == "planned: src/a.c");
  CHECK_THAT(verify().out, Contains("No snapshot"));
}

TEST_CASE_METHOD(Work, "an approval at the terminal is the handoff that verify compares with") {
  project_policy("handoff: {require: approved}");
  write(plan_file("s"), "# Plan\nChange `src/a.c`\n");
  context("s", "build");
  json({"plans", "approve", "--session", "s"});
  sh("echo x >> src/a.c");
  CHECK(lists() == "planned: src/a.c");
  CHECK(verify().json()["notes"].empty());
}

}  // namespace
}  // namespace planguard::test
