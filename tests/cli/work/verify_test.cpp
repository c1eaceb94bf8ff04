#include "cli/work/work.hpp"

namespace planguard::test {
namespace {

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
  CHECK_THAT(
      run({"plans", "verify", "--session", "s"}).out,
      Contains("unplanned   docs/manual.md") && Contains("3 changed as planned, 3 unplanned, 2 untouched"));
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

TEST_CASE_METHOD(Work, "drift outlasts a new approval, a new plan text and a new session") {
  project_policy(
      "plans: {directory: docs/plans}\nhandoff: {require: approved, gate: planned}\nagents: {'*': {deny: "
      "[db/]}}");
  plan = plan_file("s");
  write(plan, "# Plan\n- [ ] Change `src/a.c`\n");
  context("s", "build");
  json({"plans", "approve", "--session", "s"});
  context("s", "build");
  sh("echo x >> src/a.c; echo x >> src/b.c; mkdir db; echo x > db/1.sql");
  std::string session = "s";
  SECTION("rejected and approved again") {
    json({"plans", "reject", "--session", "s", "wait"});
    json({"plans", "approve", "--session", "s"});
  }
  SECTION("planned again") {
    context("s", "plan");
    write(plan, "# Plan\nWith care.\n\n- [ ] Change `src/a.c`\n");
    json({"plans", "approve", "--session", "s"});
  }
  SECTION("used in a new session") {
    session = "next";
    context(session, "build");
    json({"plans", "adopt", plan, "--session", session});
  }
  context(session, "build");
  CHECK(lists({"--session", session}) == "planned: src/a.c; unplanned: src/b.c; denied: db/1.sql");
  CHECK(verify({"--session", session, "--strict"}).status == 2);
}

TEST_CASE_METHOD(Work, "what comes from elsewhere is not the plan's work") {
  const auto [branch, arrival] = GENERATE(table<std::string, std::string>({
      {"main", "git pull -q --no-rebase --no-edit"},
      {"main", "git pull -q --rebase"},
      {"topic", "git fetch -q; git merge -q --no-edit origin/main"},
      {"topic", "git fetch -q; git merge -q --no-commit origin/main"},
      {"topic", "git fetch -q; git merge -q --no-commit origin/main; git commit -qm 'Catch up'"},
      {"topic", "git fetch -q origin main:main; git rebase -q main"},
      {"topic", "git fetch -q origin main:main; git rebase -q --exec false main || true"},
  }));
  INFO(arrival);
  sh("seq 20 > src/a.c; git commit -qam long");
  add_teammate();
  sh("git checkout -qB " + branch + "; echo older > older.txt; git add older.txt; git commit -qm older");
  hand_off("# Plan\nChange `src/a.c`\n");
  teammate_pushes(
      "mkdir -p db/migrations; echo x > db/migrations/2.sql; echo x >> src/cache.py; sed -i 1s/.*/theirs/ "
      "src/a.c");
  sh("echo ours >> src/a.c; echo x >> src/b.c; git commit -qam ours; " + arrival);
  if (contains(arrival, "--exec")) {
    CHECK(lists() == "untouched: src/a.c");
    sh("git rebase --continue || true");
  }
  CHECK(lists() == "planned: src/a.c; unplanned: src/b.c");
  CHECK_THAT(verify({"--session", "s", "--diff"}).json()["diff"].text(),
             Contains("+ours") && !Contains("+theirs"));
  CHECK(revert({"--all"}).status == 0);
  CHECK(read("src/a.c") == "theirs\n" + shell("seq 2 20").out);
  CHECK(exists("db/migrations/2.sql"));
  CHECK(exists("older.txt"));
  CHECK(lists() == "untouched: src/a.c");
}

TEST_CASE_METHOD(Work, "the user's own commits to main are not the work of a branch that merges them") {
  sh("git checkout -qb topic");
  hand_off("# Plan\nChange `src/a.c`\n");
  sh("echo x >> src/a.c; git commit -qam ours; git checkout -q main; echo x >> src/b.c; git commit -qam "
     "other; git checkout -q topic");
  sh(GENERATE("git merge -q --no-edit main", "git rebase -q main"));
  CHECK(lists() == "planned: src/a.c");
}

TEST_CASE_METHOD(Work, "Build's branch is still the work on main, merged there or by way of the remote") {
  add_teammate();
  sh("git checkout -qb topic");
  hand_off("# Plan\nChange `src/a.c`\n");
  teammate_pushes("echo x >> src/b.c");
  sh("echo x >> src/a.c; git commit -qam ours; git push -q origin topic; git checkout -q main");
  sh(GENERATE("git merge -q topic",
              "cd ../mate; git fetch -q; git merge -q --no-edit origin/topic; git push -q; cd - >/dev/null; "
              "git pull -q"));
  CHECK(lists() == "planned: src/a.c");
}

TEST_CASE_METHOD(Work, "a merge hides none of Build's changes, and a conflict is left to the person") {
  add_teammate();
  sh("seq 20 > notes; git add notes; git commit -qm notes; git push -q; sed -i 20s/.*/mine/ notes");
  hand_off("# Plan\nChange `src/a.c`\n");
  teammate_pushes("echo theirs > src/a.c; echo x >> src/cache.py; sed -i 1s/.*/theirs/ notes");
  sh("echo ours > src/a.c; git commit -qm ours src/a.c; git stash -q; git pull -q --no-rebase || true");
  CHECK_THAT(lists(), Contains("planned: src/a.c") && !Contains("cache.py"));
  sh("echo both > src/a.c; echo x >> src/b.c; git commit -qa --no-edit; git stash pop -q");
  CHECK(lists() == "planned: src/a.c; unplanned: src/b.c");
  const Outcome outcome = revert({"--all"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.json()["left_alone"][0]["reason"].text(), Contains("from elsewhere"));
  CHECK(read("src/a.c") == "both\n");
  CHECK(read("src/b.c") == "src/b.c\n");
}

TEST_CASE_METHOD(Work, "work in a linked worktree is found from main, and is main's once it is merged") {
  const bool handed_off_there = GENERATE(false, true);
  const std::string side = home + "/side";
  if (handed_off_there) {
    sh("git add -A; git commit -q --allow-empty -m policy; git worktree add -q ../side");
    cwd = side;
  }
  hand_off("# Plan\nChange `src/a.c`\n");
  cwd = project;
  sh("test -d ../side || git worktree add -q ../side; cd ../side; echo x >> src/a.c; echo x >> src/b.c");
  CHECK(lists() == "planned: src/a.c; unplanned: src/b.c");
  CHECK(verify().json()["root"] == side);
  sh("git -C ../side commit -qam ours; git merge -q " + std::string(GENERATE("--ff", "--no-ff")) +
     " --no-edit side; echo x >> src/cache.py");
  CHECK(lists() == "planned: src/a.c; unplanned: src/b.c src/cache.py");
  CHECK(verify().json()["root"] == project);
}

TEST_CASE_METHOD(Work, "background is no licence, and a tick is no proof") {
  sh("mkdir tests; for f in cart.py billing.py tests/test_cart.py; do echo x > $f; done; git add -A; git "
     "commit -qm two");
  const std::string background = "# Plan\nBackground: `billing.py` is fine. Tests live in `tests/`.\n\n";
  hand_off(background + "- [ ] Round totals in `cart.py`\n");
  sh(": > billing.py; rm tests/test_cart.py");
  write(plan, background + "- [x] Round totals in `cart.py`\n");
  CHECK(lists() ==
        "unplanned: billing.py tests/test_cart.py; untouched: cart.py; unproven: Round totals in `cart.py`");
  CHECK(verify({"--session", "s", "--strict"}).status == 2);
}

TEST_CASE_METHOD(Work, "tasks that Build dropped or added are shown, and a remark on one is neither") {
  hand_off("# Plan\n- [ ] Change `src/a.c`\n- [ ] Add tests\n");
  sh("echo x >> src/a.c");
  write(plan, "# Plan\n- [x] Change `src/a.c` (done in one line)\n- [x] Celebrate\n");
  CHECK(lists() == "planned: src/a.c; dropped_tasks: Add tests; added_tasks: Celebrate");
  CHECK_THAT(run({"plans", "verify", "--session", "s"}).out,
             Contains("dropped     Add tests") && Contains("1 task dropped, 1 task added"));
}

TEST_CASE_METHOD(Work, "verify reads a plan as its author meant it") {
  const auto [text, changes, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"Edit `src/a.c`, then `cd docs/ && make` and `go test ./docs/...`", "docs/guide.md",
       "unplanned: docs/guide.md; untouched: src/a.c"},
      {"- [ ] Edit `a.c`. Keep `docs/` in the image", "src/a.c docs/guide.md",
       "planned: src/a.c; unplanned: docs/guide.md"},
      {"- [ ] Edit `a.c`\n- [ ] Must pass unedited: `a_test.c`", "src/a.c a_test.c",
       "planned: src/a.c; unplanned: a_test.c"},
      {"Update README and NavBar", "README.md src/NavBar.tsx src/NavBar.module.css src/b.c",
       "planned: README.md src/NavBar.tsx; related: src/NavBar.module.css; unplanned: src/b.c"},
      {"Edit `project/src/a.c`", "src/a.c src/a.h", "planned: src/a.c; related: src/a.h"},
      {"## Files\n- `src/a.c`: no change to its interface", "src/a.c", "planned: src/a.c"},
      {"- [ ] Edit `a.c`. Follow the pattern in `src/b.c`\n- [ ] Run `python src/cache.py`", "src/a.c",
       "planned: src/a.c"},
      {"- [ ] In `a.c`, add support for files ending in `.agent.md`, as in `x.json`\n```\nout.txt\n```",
       "src/a.c", "planned: src/a.c"},
      {"- [ ] Edit `a.c`\n- [ ] Log in `OrderStore.save()` and `useCart`\n- [ ] Follow `UserStore`\n\nThen "
       "`PriceList`.",
       "src/a.c OrderStore.java useCart.ts UserStore.java PriceList.java",
       "planned: OrderStore.java src/a.c useCart.ts; unplanned: PriceList.java UserStore.java"},
      {"- [ ] Log each call of `OrderStore`", "OrderStore.java src/a.c", "planned: OrderStore.java"},
      {"## Files\n- src/a.c\n### Files to preserve\n- src/b.c", "src/a.c", "planned: src/a.c"},
      {"- [x] Edit `a.c`\n- [x] Reports written to `out/report.json`\n- [x] Try it: `./src/cache.py`",
       "src/a.c", "planned: src/a.c"},
      {"- [ ] `src/new.c`: the parser\n- [ ] Describe it in `docs/new.md`", "src/a.c",
       "unplanned: src/a.c; untouched: docs/new.md src/new.c"},
      {"- [ ] Keep prices for a minute in `src/a.c`", "src/a.c src/b.c",
       "planned: src/a.c; unplanned: src/b.c"},
      {"We could also edit `src/b.c`.\n## Files\n- src/a.c\n## Tasks\n- [ ] Update `docs/guide.md`",
       "src/a.c src/b.c docs/guide.md", "planned: docs/guide.md src/a.c; unplanned: src/b.c"},
  }));
  INFO(text);
  write("../plan.md", "# Plan\n" + text + "\n");
  sh("for f in " + changes + "; do echo x >> $f; done");
  CHECK(lists({"--file", "../plan.md"}) == expected);
}

TEST_CASE_METHOD(Work, "the other files of a plan's folder are no work") {
  write("specs/cache/tasks.md", "- [ ] Change `src/a.c`\n");
  sh("echo x > specs/cache/design.md; echo x > specs/other.md; echo x >> src/a.c");
  CHECK(lists({"--file", "specs/cache/tasks.md"}) == "planned: src/a.c; unplanned: specs/other.md");
  write("specs/cache/tasks.md", "- [ ] Change `src/a.c`\n- [x] Update `design.md`\n");
  CHECK(lists({"--file", "specs/cache"}) == "planned: src/a.c; unplanned: specs/other.md");
}

TEST_CASE_METHOD(Work, "a baseline whose commit was amended and pruned still tells the work") {
  sh("echo x >> src/b.c; git commit -qam two; sleep 0.05");
  hand_off("# Plan\nChange `src/a.c`\n");
  sh("echo x >> src/a.c; git commit -qa --amend --no-edit");
  CHECK(lists() == "planned: src/a.c");
  sh("git reflog expire --expire=now --all; git gc -q --prune=now");
  CHECK(lists() == "planned: src/a.c");
  CHECK_THAT(verify().out, Contains("pruned") && Contains("--base"));
  CHECK_THAT(revert({"--all"}).err, Contains("pruned"));
}

TEST_CASE_METHOD(Work, "a mode is no change where git does not trust modes") {
  sh("git config core.filemode false; chmod +x src/b.c; echo x > loose");
  hand_off("# Plan\nChange `src/a.c`\n");
  sh("echo x >> src/b.c; git commit -qam two; echo src/b.c > src/b.c; chmod +x loose");
  CHECK(lists() == "untouched: src/a.c");
}

TEST_CASE_METHOD(Work, "verify looks into a repository that is new, and knows one that was there") {
  sh("git clone -q . vendor; echo mine >> vendor/src/a.c");
  hand_off("# Plan\nChange `docs/guide.md`\n");
  sh("git init -q tool; echo .env > tool/.gitignore; echo secret > tool/.env; echo x >> vendor/src/b.c; git "
     "-C vendor commit -qam two");
  CHECK(lists() == "unplanned: tool/.gitignore vendor/src/b.c; untouched: docs/guide.md; denied: tool/.env");
  CHECK(revert({"--all"}).status == 0);
  CHECK(read("vendor/src/b.c") == "src/b.c\n");
  CHECK(read("vendor/src/a.c") == "src/a.c\nmine\n");
  CHECK_FALSE(exists("tool/.env"));
}

TEST_CASE_METHOD(Work, "files in LFS are verified without a write into .git, and come back whole") {
  sh("git lfs install --local >/dev/null; git lfs track '*.bin' >/dev/null; echo one > a.bin; echo one > "
     "b.bin; git add -A; git commit -qm two");
  hand_off("# Plan\nChange `src/a.c`\n");
  sh("echo two > b.bin; git commit -qam three; echo six > a.bin; echo ten > b.bin");
  const std::string listing = "find .git -type f -printf '%p %s %T@\\n' | sort";
  const std::string before = shell(listing).out;
  CHECK(lists() == "unplanned: a.bin b.bin; untouched: src/a.c");
  CHECK_THAT(verify({"--session", "s", "--diff"}).json()["diff"].text(),
             Contains("it is binary") && !Contains("git-lfs"));
  CHECK(shell(listing).out == before);
  CHECK(revert({"--all"}).status == 0);
  CHECK(read("a.bin") + read("b.bin") == "one\none\n");
}

TEST_CASE_METHOD(Work,
                 "a baseline grows neither with earlier plans nor with contents that are kept already") {
  project_policy("plans: {directory: docs/plans}");
  write("notes.txt", "mine");
  const auto bytes_after = [&](int first, int last) {
    for (int number = first; number < last; ++number) {
      write(fmt::format("docs/plans/old-{}.md", number), fmt::format("# Plan {}\n", number));
    }
    const std::string session = fmt::format("s{}", last);
    write(plan_file(session), "# Plan\nChange `src/a.c`\n");
    context(session, "build");
    return shell("python3 -c \"import sqlite3; print(sqlite3.connect('" + store() +
                 "').execute('SELECT max(length(snapshot)) FROM work').fetchone()[0])\"; ls "
                 "~/.local/share/planguard/kept | wc -l")
        .out;
  };
  const std::string few = bytes_after(0, 2);
  CHECK_THAT(few, Catch::Matches("[0-9]+\n[1-9]\n"));
  CHECK(bytes_after(2, 50) == few);
}

TEST_CASE_METHOD(Work, "the diff shows each kind of change for what it is, and no ignored contents") {
  sh("seq 30 > moved; printf 'a\\0b' > logo.png; git add -A; git commit -qm two; echo mine >> src/a.c; echo "
     "KEY=old > .env");
  hand_off("# Plan\nChange `src/a.c`\n");
  sh("echo ours >> src/a.c; rm src/b.c; mv moved 'new name'; echo 31 >> 'new name'; chmod +x src/cache.py; "
     "printf 'no end' > \"$(printf 'odd\\nname')\"; ln -s src link");
  const std::string patch = verify({"--session", "s", "--diff"}).json()["diff"].text();
  CHECK_THAT(patch, Contains(" mine\n+ours\n") && Contains("rename from moved\nrename to new name\n") &&
                        Contains("deleted file mode 100644") && Contains("new mode 100755"));
  // Git itself takes it back to the baseline.
  write("../patch", patch);
  sh("cp -a . ../copy; cd ../copy; git apply -R ../patch; test \"$(git status --porcelain -- . "
     "':!.opencode')\" = ' M src/a.c'");

  sh("echo KEY=new > .env; printf 'c\\0d' > logo.png; head -c 5000000 /dev/zero | tr '\\0' x > huge; echo > "
     ".gitignore");
  CHECK_THAT(run({"plans", "verify", "--session", "s", "--diff"}).out,
             Contains("b/.env\nNot shown: git ignores it") && !Contains("KEY=") &&
                 Contains("b/logo.png\nNot shown: it is binary") && Contains("Not shown: it is too large"));
}

TEST_CASE_METHOD(Work, "line ends that git converts are no part of the diff, and a revert keeps them") {
  sh("git config core.autocrlf true; rm src/a.c; git checkout -q src/a.c");
  hand_off("# Plan\nChange `src/a.c`\n");
  sh("printf 'more\\r\\n' >> src/a.c");
  CHECK_THAT(verify({"--session", "s", "--diff"}).json()["diff"].text(), Contains("\n src/a.c\r\n+more\r\n"));
  revert({"--all"});
  CHECK(read("src/a.c") == "src/a.c\r\n");
}

TEST_CASE_METHOD(Work,
                 "an ignored folder that a rule names is watched, and a cache in a denied folder is not") {
  const std::string pattern = GENERATE("secrets/", "secrets/*");
  project_policy("agents: {'*': {deny: [secrets/, db/migrations/]}}");
  sh("printf '" + pattern +
     "\\n__pycache__/\\n' >> .gitignore; mkdir -p secrets/old db/migrations; echo hush1 > secrets/old/key; "
     "echo hush2 > secrets/same; touch db/migrations/1.py; git add -A; git commit -qm two");
  hand_off("# Plan\nChange `src/a.c`\n");
  const std::string before = tree();
  sh("echo hush3 > secrets/old/key; echo hush4 > secrets/new; mkdir db/migrations/__pycache__; touch "
     "db/migrations/__pycache__/1.pyc");
  CHECK(lists() == "untouched: src/a.c; denied: secrets/new secrets/old/key");
  CHECK_THAT(verify({"--session", "s", "--diff"}).out, Contains("may hold secrets") && !Contains("hush"));
  CHECK(revert({"--denied"}).status == 0);
  sh("rm -r db/migrations/__pycache__");
  CHECK(tree() == before);
}

TEST_CASE_METHOD(Work, "the diff does not show an ignored file that Build added by force") {
  hand_off("# Plan\nChange `src/a.c`\n");
  sh("echo hush > .env; git add -f .env; git commit -qm oops");
  CHECK_THAT(verify({"--session", "s", "--diff"}).out, Contains("may hold secrets") && !Contains("hush"));
}

TEST_CASE_METHOD(Work, "moving a finished plan away is no work, and needs no proof") {
  write("notes/cache.md", "- [x] Change `src/a.c`\n- [x] Move `notes/cache.md` to `notes/done/`\n");
  sh("git add -A; git commit -qm plan; mkdir notes/done; mv notes/cache.md notes/done; echo x >> src/a.c");
  CHECK(lists({"--file", "notes/done/cache.md"}) == "planned: src/a.c");
  write("cache.md", "A namesake");
  CHECK(lists({"--file", "notes/done/cache.md"}) == "planned: src/a.c; unplanned: cache.md");
}

TEST_CASE_METHOD(Work, "verify says when a plan's tasks are too vague to tell what is unplanned") {
  const std::string tasks =
      "- [ ] Load\n- [ ] Parse\n- [ ] Cache\n- [ ] Print\n- [ ] Update `docs/guide.md`\n";
  sh("echo x >> src/a.c; echo x >> docs/guide.md");
  write("../plan.md", tasks);
  CHECK_THAT(verify({"--file", "../plan.md"}).out, Contains("Few of the plan's tasks"));
  write("../plan.md", tasks + "## Files\n- docs/guide.md\n");
  CHECK(verify({"--file", "../plan.md"}).json()["notes"].empty());
}

}  // namespace
}  // namespace planguard::test
