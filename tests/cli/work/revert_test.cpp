#include <random>

#include "cli/store/rigs.hpp"
#include "cli/work/work.hpp"

namespace planguard::test {
namespace {

/// The person has edits of their own, and Build has strayed.
struct Strayed : Work {
  std::string baseline;
  std::string later;

  Strayed() {
    sh("echo mine >> src/b.c; echo draft > notes; chmod 600 notes; echo KEY=1 > .env; ln -s src/a.c link; "
       "echo old > run.log");
    hand_off("# Plan\n- [ ] Change `src/a.c`\n");
    baseline = tree();
    sh("echo x >> src/a.c; echo x > src/b.c; rm notes; echo KEY=2 > .env; ln -sfn docs link; mkdir -p "
       "new/deep; echo x > new/deep/file; chmod +x src/cache.py");
    later = tree();
  }
};

TEST_CASE_METHOD(Strayed, "revert puts back what was chosen, and each undo takes back one revert") {
  CHECK(revert({"--all", "--dry-run"}).json()["files"].size() == 7);
  CHECK(tree() == later);
  CHECK(revert({"--denied"}).json()["files"] == Json::array({{{"path", ".env"}, {"action", "restore"}}}));
  CHECK(read(".env") == "KEY=1\n");
  cwd = path("src");
  CHECK(revert({"b.c", "../new"}).status == 0);
  cwd = project;
  CHECK(read("src/b.c") == "src/b.c\nmine\n");
  CHECK_FALSE(exists("new"));
  CHECK(revert({"--unplanned"}).status == 0);
  CHECK(lists() == "planned: src/a.c");
  CHECK_THAT(run({"plans", "revert", plan, "--all"}).out,
             Contains("restore   src/a.c") && Contains("--undo"));
  CHECK(tree() == baseline);
  for (int step = 0; step < 4; ++step) {
    CHECK(revert({"--undo"}).status == 0);
  }
  CHECK(tree() == later);
  CHECK_THAT(revert({"--undo"}).err, Contains("no revert"));
}

TEST_CASE_METHOD(Strayed, "revert changes no commit and no index, and refuses what it cannot mean") {
  sh("git add src; git commit -qm ours; git add new");
  const std::string listing = "find .git -type f -printf '%p %s %T@\\n' | sort";
  const std::string before = shell(listing).out;
  CHECK_THAT(revert({}).err, Contains("say what to revert"));
  CHECK_THAT(revert({"--all", "--undo"}).err, Contains("say what to revert"));
  CHECK_THAT(revert({"docs/guide.md"}).err, Contains("has not changed"));
  CHECK_THAT(revert({"../.gitconfig"}).err, Contains("lies outside"));
  CHECK(run({"exec", "--", binary_path(), "plans", "revert", "--session", "s", "--all"}).status != 0);
  CHECK(tree() == later);
  CHECK_THAT(revert({"--all"}).out, Contains("last commit still holds"));
  CHECK(tree() == baseline);
  CHECK(shell(listing).out == before);
}

TEST_CASE_METHOD(Strayed, "revert asks a person at a terminal first") {
  const auto answer = [&](const std::string& word) {
    return spawn({"script", "-qec", binary_path() + " plans revert --session s --all", "/dev/null"},
                 word + "\n")
        .wait()
        .out;
  };
  CHECK_THAT(answer("n"), Contains("notes") && Contains("Change 7 files") && Contains("Nothing was changed"));
  CHECK(tree() == later);
  CHECK_THAT(answer("y"), Contains("Reverted 7 files"));
  CHECK(tree() == baseline);
}

TEST_CASE_METHOD(Strayed, "undo leaves a file that has changed since, until it is moved away") {
  revert({"--all"});
  write("src/a.c", "newer");
  const Outcome outcome = revert({"--undo"});
  CHECK(outcome.status == 1);
  CHECK(outcome.json()["left_alone"][0]["path"] == "src/a.c");
  CHECK(read("src/a.c") == "newer");
  sh("rm src/a.c");
  CHECK(revert({"--undo"}).status == 0);
  CHECK(tree() == later);
}

TEST_CASE_METHOD(Work, "revert never removes a file whose earlier contents it did not keep") {
  sh("mkdir build; echo made > build/out; echo old > run.log; truncate -s 20M data");
  hand_off("# Plan\nChange `src/a.c`\n");
  sh("echo .env > .gitignore; echo more >> run.log; echo x >> data; truncate -s 300M giant");
  CHECK(lists() == "unplanned: .gitignore data giant run.log; untouched: src/a.c");
  const Outcome outcome = revert({"--all"});
  CHECK(outcome.status == 1);
  CHECK(outcome.json()["left_alone"].size() == 3);
  CHECK(read("run.log") + read("build/out") == "old\nmore\nmade\n");
  CHECK(shell("stat -c %s data giant").out == "20971522\n314572800\n");
}

TEST_CASE_METHOD(Work, "revert writes through no link, and sorts out files that became folders") {
  hand_off("# Plan\nChange `src/new.c`\n");
  const std::string baseline = tree();
  sh("mkdir ../outside; echo theirs > ../outside/guide.md; rm -r docs; ln -s ../outside docs; rm src/b.c; "
     "mkdir src/b.c; echo x > src/b.c/inner; "
     "echo shared > ../twin; ln -f ../twin src/a.c");
  const std::string later = tree();
  CHECK_THAT(revert({"docs/guide.md"}).json()["left_alone"][0]["reason"].text(), Contains("link"));
  CHECK(revert({"--all"}).status == 0);
  CHECK(tree() == baseline);
  CHECK(revert({"--undo"}).status == 0);
  CHECK(tree() == later);
  CHECK(read("../outside/guide.md") + read("../twin") == "theirs\nshared\n");
}

TEST_CASE_METHOD(Strayed, "a revert that is killed at any step loses nothing") {
  const std::string call = GENERATE(as<std::string>(), k_rename, k_free_rename, "fsync");
  int kills = 0;
  for (int nth = 1; was_killed_at(*this, call, nth, {"plans", "revert", "--session", "s", "--all"});
       nth += 3) {
    ++kills;
    revert({"--undo"});
    REQUIRE(tree() == later);
  }
  CHECK(kills > 1);
  CHECK(tree() == baseline);
}

TEST_CASE_METHOD(Strayed, "a file that is written while it is being reverted stays") {
  // The pause comes once all is kept, before the first file is touched.
  Process process = start_with_fault(*this, k_rename, "delay_enter=1500000",
                                     {"plans", "revert", "--session", "s", "src/b.c"}, "src/b.c");
  REQUIRE(eventually([&] { return contains(traced_calls(*this), "rename"); }));
  write("src/b.c", "just now");
  const Outcome outcome = process.wait();
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, Contains("changed meanwhile"));
  CHECK(read("src/b.c") == "just now");
}

TEST_CASE_METHOD(Work, "on a full disk a file that cannot be kept, or written, stays as it is") {
  const bool fails_in_keeping = GENERATE(true, false);
  const std::string noise = "head -c 3000000 /dev/urandom > src/b.c";
  sh(fails_in_keeping ? "true" : "head -c 3000000 /dev/zero > src/b.c");
  hand_off("# Plan\nChange `src/a.c`\n");
  sh("echo x >> src/a.c; " + (fails_in_keeping ? noise : "echo x > src/b.c"));
  const std::string later = tree();
  const Outcome outcome =
      shell("trap '' XFSZ; ulimit -f 2000; " + binary_path() + " plans revert --session s --all");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, Contains("restore   src/a.c") && Contains("src/b.c: cannot write"));
  CHECK(revert({"--undo"}).status == 0);
  CHECK(tree() == later);
}

TEST_CASE_METHOD(Strayed, "kept contents go a month after the plan is done, and not before") {
  const auto kept_after = [&](const std::string& days) {
    sh("touch -d '2 days ago' ~/.local/share/planguard/kept/*; python3 -c \"import sqlite3; db = "
       "sqlite3.connect('" +
       store() +
       "'); db.execute('''UPDATE work SET state = json_set(state, '\\$.handed_off', 1, '\\$.reverted', "
       "1)'''); "
       "db.execute('''UPDATE plans SET state = json_set(state, '\\$.updated', (strftime('%s') - " +
       days + " * 86400) * 1000)'''); db.commit()\"");
    verify();
    return revert({"notes", "--dry-run"}).status == 0;
  };
  CHECK(kept_after("31"));
  write(plan, "# Plan\n- [x] Change `src/a.c`\n");
  verify();
  CHECK(kept_after("29"));
  CHECK_FALSE(kept_after("31"));
  CHECK(shell("ls ~/.local/share/planguard/kept").out == "swept\n");
}

/// Changes by a file tool, a shell, commits and merges. A teammate's files lie in `team/`.
class RandomWork {
 public:
  RandomWork(Work& work, unsigned seed) : m_work(work), m_random(seed) {}

  void edit() {
    const std::string file = any_file();
    const std::string text = std::to_string(m_random());
    const std::string clear = fmt::format("rm -rf '{0}'; mkdir -p \"$(dirname '{0}')\"; ", file);
    switch (m_random() % 7) {
      case 0:
        m_work.sh(clear);
        return m_work.write(file, text + std::string("\0\r\n\xff", m_random() % 5));
      case 1:
        return m_work.sh(fmt::format("rm -rf '{}'", file));
      case 2:
        return m_work.sh(fmt::format("{}ln -s {} '{}'", clear, text, file));
      case 3:
        return m_work.sh(fmt::format("{0}mkdir '{1}'; echo {2} > '{1}/inner'", clear, file, text));
      case 4:
        return m_work.sh(fmt::format("if test -f '{0}'; then chmod a+x '{0}'; fi", file));
      case 5:
        return m_work.sh(
            fmt::format("{0}if test -f src/cache.py; then mv src/cache.py '{1}'; fi", clear, file));
      default:
        return m_work.sh(fmt::format("test -f '{1}' || {{ {0}}}; echo {2} >> '{1}'", clear, file, text));
    }
  }

  void step() {
    const std::string commit =
        "git add -A; git commit -q --allow-empty -m ours" + std::to_string(m_random()) + "; ";
    switch (m_random() % 9) {
      case 0:
        return m_work.sh("git add -A");
      case 1:
        return m_work.sh(commit);
      case 2:
        m_work.sh(commit + "git checkout -qB side");
        edit();
        return m_work.sh(commit + "git checkout -q main; git merge -q --no-ff --no-edit side");
      case 3:
        m_work.teammate_pushes(fmt::format("mkdir -p team; echo {0} > team/{0}", ++teammates_files));
        return m_work.sh(commit + "git pull -q --no-edit " +
                         (m_random() % 2 == 0 ? "--rebase" : "--no-rebase"));
      default:
        return edit();
    }
  }

  int teammates_files = 0;

 private:
  std::string any_file() {
    constexpr std::array k_files{"src/a.c", "src/b.c",       "docs/guide.md",      "docs/é x.md",
                                 "top",     "new/deep/file", "db/migrations/1.sql"};
    return k_files.at(m_random() % k_files.size());
  }

  Work& m_work;
  std::mt19937 m_random;
};

TEST_CASE_METHOD(Work, "after any work, revert --all gives the baseline's bytes and --undo the later ones") {
  const unsigned seed = GENERATE(range(1U, 13U));
  INFO("seed " << seed);
  const auto without_team = [&] {
    std::string rest;
    const std::string all = tree();
    for (const std::string_view line : split_lines(all)) {
      rest += line.starts_with("./team/") ? "" : std::string(line) + '\n';
    }
    return rest;
  };
  sh("echo .opencode/ >> .git/info/exclude");
  add_teammate();
  RandomWork random(*this, seed);
  for (int step = 0; step < 3; ++step) {
    random.edit();
  }
  write(".env", "old");
  hand_off("# Plan\nChange `src/a.c`\n");
  const std::string baseline = tree();
  for (int step = 0; step < 14; ++step) {
    random.step();
  }
  write(".env", "new");
  const std::string later = tree();
  const Outcome outcome = revert({"--all"});
  INFO(outcome.out << outcome.err << shell("git reflog").out);
  CHECK(outcome.status == 0);
  CHECK(without_team() == baseline);
  CHECK(shell("ls team | wc -l").out == fmt::format("{}\n", random.teammates_files));
  CHECK(verify().json()["changed"] == Json::array());
  CHECK(revert({"--undo"}).status == 0);
  CHECK(tree() == later);
}

}  // namespace
}  // namespace planguard::test
