#include <catch2/catch.hpp>

#include "cli/shell/users.hpp"

namespace planguard::test {
namespace {

/// Build may write src/a.c and src/new.c, and no other file.
struct ScopedBuilder : Builder {
  explicit ScopedBuilder(const std::string& ignored) {
    write(".gitignore", ignored);
    write("m.c", "int main(void) { return 0; }\n");
    write("test_add.py", "def test_add():\n    assert 1 + 1 == 2\n");
    write("Cargo.toml", "[package]\nname = \"m\"\nversion = \"0.1.0\"\n");
    write("src/main.rs", "fn main() {}\n");
    REQUIRE(shell("cargo generate-lockfile --offline && git add . && git commit -qm more").status == 0);
    write(plan_file("s1"), "---\nwrite_scope: [src/a.c, src/new.c]\n---\n# Plan\n\n- [ ] one\n");
    context("s1", "build");
  }

  std::string changes() const { return shell("git status --short -uall").out; }
};

TEST_CASE("an enforced shell asks git about the very path", "[shell]") {
  const Builder box;
  box.write("data/schema.sql", "");
  box.write(".gitignore", GENERATE("*\n!*/\n!*.*\n", "data/*\n!data/*.pem\nsrc/*\n!src/*.pem\n", "*.pem\n"));
  for (const char* file : {"src/key.pem", "data/key.pem"}) {
    CHECK(box.sh(std::string("echo x > ") + file).status != 0);
    CHECK_FALSE(box.exists(file));
  }
}

TEST_CASE("git in an enforced shell cannot discard a person's edits in a denied file", "[shell]") {
  const Builder box;
  const auto [edit, file] =
      GENERATE(table<std::string, std::string>({{"echo mine > app/.env", "app/.env"},
                                                {"echo mine > app/.env; git add app", "app/.env"},
                                                {"echo mine > new.pem", "new.pem"}}));
  REQUIRE(
      box.shell(
             "rm link.pem; git checkout -qb side; echo 2 > db/migrations/2.sql; git add db; git commit -qm 2")
          .status == 0);
  REQUIRE(box.shell(edit).status == 0);
  for (const char* script : {"git checkout -q main && test ! -e db/migrations/2.sql", "git switch -q side"}) {
    const Outcome outcome = box.sh(script);
    CHECK(outcome.status == 0);
    CHECK(outcome.err.empty());
  }
  CHECK_THAT(box.sh("git stash -u").err, Catch::Contains("changes that are not committed"));
  for (const char* script :
       {"git restore app/.env", "git checkout -- app/.env", "git checkout HEAD app", "git stash",
        "git checkout -f main", "git reset --hard", "git clean -fd", "git restore -SW ."}) {
    box.sh(script);
    INFO(edit << " / " << script);
    REQUIRE(box.read(file) == "mine\n");
  }
}

TEST_CASE("git in an enforced shell can undo its own merge, and cannot fetch one denied file", "[shell]") {
  const Builder box;
  REQUIRE(box.shell("rm link.pem; git checkout -qb side; echo side | tee app/.env db/migrations/1.sql; git "
                    "commit -qam 2;"
                    "git checkout -q main; echo main > app/.env; git commit -qam 3")
              .status == 0);
  REQUIRE(box.shell("git config alias.co checkout; git config alias.rs restore").status == 0);
  for (const char* script :
       {"git checkout side -- app", "git checkout side app", "git co side -- app", "git co -q side app/.env",
        "git restore --source side app", "git rs --source side app", "git read-tree -mu side"}) {
    INFO(script);
    CHECK_THAT(box.sh(script).err, Catch::Contains("planguard"));
    REQUIRE(box.read("app/.env") == "main\n");
    box.shell("git reset -q --hard");
  }
  for (const char* resolving : {"echo mine > app/.env", "echo mine > app/.env; git add app"}) {
    box.shell(std::string("git merge side; ") + resolving);
    box.sh("git reset --hard; git checkout -f HEAD; git merge --abort");
    REQUIRE(box.read("app/.env") == "mine\n");
    box.shell("git reset -q --hard");
  }
  CHECK(box.sh("git co -qb third side && grep -q side app/.env && git checkout -q - --").status == 0);
  for (const char* script :
       {"git reset -q --hard", "! git merge side", "git merge --abort", "! git rebase side",
        "git rebase --abort", "echo x > src/a.c; git stash -u && git stash pop"}) {
    const Outcome outcome = box.sh(script);
    INFO(script << '\n' << outcome.err);
    CHECK(outcome.status == 0);
    CHECK_FALSE(contains(outcome.err, "planguard"));
  }
  CHECK(box.shell("git status --short").out == " M src/a.c\n");
}

TEST_CASE("a patch that an enforced shell refuses loses no file", "[shell]") {
  const Builder box;
  box.write("src/a.c", "1\n2\n3\n4\n5\n");
  REQUIRE(
      box
          .shell(fmt::format(
              "git commit -qam more; echo x > db/migrations/{}.sql; sed -i s/1/x/ src/a.c; git add db src; "
              "git diff --staged > $TMPDIR/p; git reset -q --hard; echo mine >> src/a.c",
              GENERATE(1, 2)))
          .status == 0);
  CHECK(box.sh("git apply $TMPDIR/p").status != 0);
  CHECK(box.read("src/a.c") == "1\n2\n3\n4\n5\nmine\n");
}

TEST_CASE("a patch by mail is held to the rules as any patch is", "[shell]") {
  const Builder box;
  const std::string file = GENERATE("app/.env", "db/migrations/1.sql", ".planguard.yaml");
  const std::string before = box.read(file);
  REQUIRE(
      box.shell(fmt::format("echo '# x' | tee -a {} docs/a.md src/a.c; git commit -qam x; git format-patch "
                            "-1 --stdout > $TMPDIR/p; git reset -q --hard HEAD~",
                            file))
          .status == 0);
  const Outcome outcome = box.sh(GENERATE("git am $TMPDIR/p", "git am -3 $TMPDIR/p"));
  CHECK_THAT(outcome.err, Catch::Contains("planguard: "));
  CHECK(box.read(file) == before);
  CHECK(box.exists("docs/a.md"));
  CHECK(box.exists("src/a.c"));
}

TEST_CASE("a series of patches that is refused halfway can be aborted", "[shell]") {
  const Builder box;
  REQUIRE(
      box.shell(
             "rm link.pem; for more in '' db/migrations/1.sql; do echo x | tee -a src/a.c src/new.c $more; "
             "git add -A; git commit -qm x; done; git format-patch -2 --stdout > $TMPDIR/p; git reset -q "
             "--hard HEAD~2")
          .status == 0);
  CHECK(box.sh("git am $TMPDIR/p").status != 0);
  CHECK(box.read("src/a.c") + box.read("src/new.c") == "original\nx\nx\n");
  CHECK(box.sh("git am --abort").status == 0);
  CHECK(box.shell("git status --short; git log --format=%s").out == "first\n");

  // The person's own series stops at its third patch, after it has changed a denied file.
  REQUIRE(box.shell("cat $TMPDIR/p $TMPDIR/p | git am").status != 0);
  CHECK(box.sh("git am --abort").status == 0);
  CHECK(box.read("db/migrations/1.sql") == "original\n");
}

TEST_CASE("a command that git runs for the agent is held to the rules", "[shell]") {
  const Builder box;
  REQUIRE(
      box.shell("rm link.pem; git clone -q . $TMPDIR/m; git -c protocol.file.allow=always submodule -q add "
                "$TMPDIR/m m; git commit -qm m; git commit -q --allow-empty -m 3; git commit -q "
                "--allow-empty -m 4; echo x > app/.env; git diff > $TMPDIR/p; git checkout app")
          .status == 0);
  const Outcome outcome = box.sh(
      GENERATE("git submodule foreach git apply $TMPDIR/p", "git rebase -x 'exec git apply $TMPDIR/p' HEAD~",
               "git bisect start HEAD HEAD~2; git bisect run exec git apply $TMPDIR/p"));
  CHECK_THAT(outcome.err, Catch::Contains("planguard: "));
  CHECK(box.read("app/.env") + box.read("m/app/.env") == "original\noriginal\n");
}

TEST_CASE("git in an enforced shell can rebase by patches", "[shell]") {
  const Builder box;
  REQUIRE(
      box.shell("git commit -q --allow-empty -m 2; git checkout -qb side HEAD~; echo side > app/.env; git "
                "commit -qam 3")
          .status == 0);
  CHECK(box.sh("git rebase -q --apply main").status == 0);
  CHECK(box.read("app/.env") == "side\n");
}

TEST_CASE("a link or a move into a folder is judged by the name that it gets there", "[shell]") {
  const Builder box;
  for (const char* script : {"ln -s ../src/a.c docs", "rm docs/a.c; cd docs; ln -s ../src/a.c .",
                             "rm docs/a.c; ln src/a.c docs/; rm docs/a.c", "mv src/a.c docs/"}) {
    const Outcome outcome = box.sh(script, "docs");
    INFO(script);
    CHECK(outcome.err.empty());
    CHECK(outcome.status == 0);
  }
  const auto before = snapshot(box.path("app"));
  for (const char* script : {"ln -s ../docs/a.md app", "ln docs/a.md app", "mv docs/a.md app",
                             "ln -sf ../docs/a.md app/.env", "mv docs/a.md app/.env"}) {
    INFO(script);
    CHECK_THAT(box.sh(script, "docs").err, Catch::Contains("planguard: "));
    CHECK(snapshot(box.path("app")) == before);
  }
}

TEST_CASE("under a scope, a temporary folder goes with whatever it holds", "[shell]") {
  const ScopedBuilder box("secrets/\n");
  for (const char* script :
       {"mktemp -d -p .", "ln -s ../src $(mktemp -d -p .)", "git clone -q . $(mktemp -d -p .)/c",
        "d=$(mktemp -d -p .); git clone -q . $d/c && echo x >> $d/c/m.c && rm -rf $d",
        "d=$(mktemp -d -p .); (sleep 0.2; echo x > $d/a && touch $TMPDIR/later) >/dev/null 2>&1 &"}) {
    const Outcome outcome = box.sh(script);
    INFO(script << '\n' << outcome.err);
    CHECK(outcome.status == 0);
    CHECK_FALSE(contains(outcome.err, "Tell the user"));
    CHECK(eventually([&] { return box.shell("ls -d tmp.*").out.empty(); }));
  }
  CHECK(box.exists(box.base + "/temp/later"));
}

TEST_CASE("under a scope, what a switch or a stash brings is never taken for temporary", "[shell]") {
  const ScopedBuilder box("secrets/\n");
  REQUIRE(
      box.shell("git switch -qc side; mkdir .cached lib; touch .cached/a lib/.gitignore src/a.c.Windows; "
                "git add .cached lib src; git commit -qm side; git switch -q main; mkdir .cache; echo mine "
                "> .cache/a; git stash -qu -- .cache")
          .status == 0);
  const std::string before = box.changes();
  CHECK(box.sh(std::string(GENERATE("", "mkdir .cached; ")) + "git switch -q side").err.empty());
  CHECK(box.changes() == before);
  box.sh("mkdir -p .cache; git stash pop");
  CHECK(box.read(".cache/a") == "mine\n");
}

TEST_CASE("under a scope, a person's file in the command's new cache folder stays", "[shell]") {
  const ScopedBuilder box("secrets/\n");
  Process person = box.spawn({"sh", "-c",
                              "for n in $(seq 2000); do [ -d .cache ] && break; sleep 0.01; done; touch "
                              ".cache/notes .cache/.env"});
  box.sh(
      "mkdir .cache; for n in $(seq 2000); do [ -e .cache/.env ] && break; sleep 0.01; done; rm .cache/.env");
  person.wait();
  CHECK(box.shell("ls -A .cache").out == ".env\nnotes\n");
}

TEST_CASE("a temporary folder stays where the agent may write", "[shell]") {
  const Builder box;
  CHECK(box.sh("mktemp -d -p docs; git clone -q . $(mktemp -d -p docs)/c", "docs").status == 0);
  CHECK(box.shell("ls -d docs/tmp.* | wc -l; git -C docs/tmp.*/c status --short 2>&1").out == "2\n");
}

TEST_CASE("git in an enforced shell can add a worktree", "[shell]") {
  const Builder box;
  const Outcome outcome = box.sh(GENERATE("git worktree add -q ../w -b side", "git worktree add -q trees/w"));
  CHECK(outcome.err.empty());
  CHECK(outcome.status == 0);
}

TEST_CASE("under a scope, caches, ignored files and temporary files work", "[shell]") {
  const ScopedBuilder box(std::string("m\n.coverage\ntarget/\nsecrets/\n") + GENERATE("", "__pycache__/\n"));
  const std::string before = box.changes();
  for (const std::string& script : std::vector<std::string>{
           "python3 -m pytest -q", "python3 -m coverage run test_add.py && test -s .coverage",
           "make m && make -B m", "cargo check -q --offline", "perl -pi -e s/original/perl/ src/a.c",
           "sed -i s/perl/sed/ src/a.c",
           R"(printf -- '--- src/a.c\n+++ src/a.c\n@@ -1 +1 @@\n-sed\n+patch\n' | patch -p0)",
           "d=$(mktemp -d -p .) && mkdir $d/in && echo folder > $d/in/a && mv $d/in/a src/a.c && rm -r $d",
           in_python("import tempfile\nf, n = tempfile.mkstemp(dir='.'); os.write(f, b'original\\n'); "
                     "os.chmod(n, 0o644); os.rename(n, 'src/a.c')"),
           in_python("f = os.open('.', os.O_TMPFILE | os.O_WRONLY)\nassert ctypes.CDLL(None).linkat(-100, "
                     "b'/proc/self/fd/%d' % f, -100, b'src/new.c', 0x400) == 0; os.unlink('src/new.c')")}) {
    const Outcome outcome = box.sh(script);
    INFO(script << '\n' << outcome.out << outcome.err);
    CHECK(outcome.status == 0);
    CHECK_FALSE(contains(outcome.err, "planguard"));
  }
  CHECK(box.changes() == before);
}

TEST_CASE("under a scope, no temporary file outlasts the command, and a plain write fails at once",
          "[shell]") {
  const ScopedBuilder box("secrets/\n");
  const std::string before = box.changes();
  for (const char* script : {"echo x > $(mktemp -p src)", "d=$(mktemp -d -p .); echo x > $d/a",
                             "mkdir new; echo x > new/.gitignore", "mktemp -p src; kill -9 $$"}) {
    const Outcome outcome = box.sh(script);
    INFO(script);
    CHECK_THAT(outcome.err, Catch::Contains("were made as temporary files"));
    REQUIRE(box.changes() == before);
  }
  for (const char* script :
       {"echo x > src/b.c", "cp src/a.c src/a.c.bak", "cp src/a.c src/a.c.backup",
        "cp src/a.c src/a.c-20240101", "cp -a docs documents", "mkdir lib; echo x > lib/a.c",
        "mkdir src/cache; touch src/cache/a.c", "sed -i s/0/1/ m.c", "perl -pi -e s/0/1/ m.c",
        "t=$(mktemp -p .); mv $t src/b.c", "mv src/a.c $(mktemp -p .)", "mv src/a.c $(mktemp -d -p .)",
        "mktemp -p db/migrations", "d=$(mktemp -d -p .); touch $d/a; mv $d kept"}) {
    const Outcome outcome = box.sh(script);
    INFO(script << '\n' << outcome.err);
    CHECK(outcome.status != 0);
    REQUIRE(box.changes() == before);
  }
}

TEST_CASE("under a scope, a new folder that ignores itself is named", "[shell]") {
  const ScopedBuilder box("secrets/\n");
  const std::string then = GENERATE("", "; rm env/.gitignore", "; echo > env/.gitignore");
  CHECK_THAT(box.sh("mkdir env; echo '*' > env/.gitignore; touch env/run" + then).err,
             Catch::Contains("Tell the user: " + box.path("env")));
  CHECK(box.exists("env/run"));
  CHECK_THAT(box.run({"log", "--json"}).out, Catch::Contains("made git ignore them"));
}

TEST_CASE("under a scope, a cache that ignores itself can be removed in any order", "[shell]") {
  const ScopedBuilder box("secrets/\n");
  REQUIRE(box.shell("mkdir -p env/in; echo '*' > env/.gitignore; touch env/in/run env/kept notes.txt; "
                    "git add -f env/kept")
              .status == 0);
  box.sh("rm env/.gitignore; rm -r env notes.txt; touch env/new");
  CHECK(box.shell("ls -A env notes.txt").out == "notes.txt\n\nenv:\nkept\n");

  box.write("own/.gitignore", "*\n!*.md\n");
  box.write("own/notes.md", "");
  box.sh("rm own/.gitignore own/notes.md");
  CHECK(box.exists("own/notes.md"));

  box.sh("d=$(mktemp -d -p .); touch $d/a.c; echo '*' > $d/.gitignore; rm $d/.gitignore");
  CHECK(box.shell("ls tmp.*").out.empty());
}

TEST_CASE("an enforced shell reads a path that is resolved within a folder", "[shell]") {
  const Builder box;
  REQUIRE(box.shell("ln -s /app/.env src/soft").status == 0);
  const auto opens = [&](const std::string& path) {
    return box.sh(in_python(fmt::format("os._exit(ctypes.CDLL(None).syscall(437, os.open('.', 0), b'{}', "
                                        "(ctypes.c_uint64 * 3)(0o1101, 0o644, 0x10), 24) < 0)",
                                        path)))
               .status == 0;
  };
  for (const char* path : {"/app/.env", "../../app/.env", "src/soft", "/db/migrations/2.sql"}) {
    INFO(path);
    CHECK_FALSE(opens(path));
  }
  CHECK(box.read("app/.env") == "original\n");
  CHECK(opens("/src/new.c"));
  CHECK(box.exists("src/new.c"));
}

TEST_CASE("an enforced shell starts git only a few times, however many folders it writes in", "[shell]") {
  ScopedBuilder box("__pycache__/\nsecrets/\n");
  box.write(box.base + "/bin/git", "#!/bin/sh\necho >> $TMPDIR/calls\nPATH=${PATH#*:} exec git \"$@\"\n");
  REQUIRE(box.shell("chmod +x " + box.base + "/bin/git").status == 0);
  box.env["PATH"] = box.base + "/bin:/usr/bin:/bin";
  CHECK(
      box.sh(in_python(
                 "for n in range(200):\n os.makedirs(f'p{n}/__pycache__'); open(f'p{n}/__pycache__/a', 'w')"))
          .status == 0);
  CHECK(box.read(box.base + "/temp/calls") == "\n\n");
}

TEST_CASE("programs that hide their memory can write in an enforced shell", "[shell]") {
  const Builder box({.ordinary_user = true});
  const std::string hidden = "ctypes.CDLL(None).prctl(4, 0, 0, 0, 0)\n";
  for (const std::string& script :
       {std::string("ssh-agent true"),
        std::string(
            "export GNUPGHOME=$(mktemp -d); gpg -q --batch --passphrase '' --quick-gen-key a ed25519; "
            "made=$?; gpgconf --kill all; exit $made"),
        in_python(hidden + "open('src/b.c', 'w')")}) {
    const Outcome outcome = box.sh(script);
    INFO(script << '\n' << outcome.err);
    CHECK(outcome.status == 0);
  }
  CHECK(box.sh(in_python(hidden + "open('.env', 'w')")).status != 0);
  CHECK_FALSE(box.exists(".env"));
}

TEST_CASE("a call that a signal interrupts in an enforced shell is explained", "[shell]") {
  const Builder box;
  // The timer's handler lacks SA_RESTART, as Perl's and Python's do. Python repeats `open`, and not `mkdir`.
  const Outcome outcome = box.sh(in_python(
      "import signal\nsignal.signal(signal.SIGALRM, lambda *_: 0); signal.setitimer(0, 2e-5, 2e-5)\n"
      "try:\n for n in range(3000): os.mkdir('src/d'); os.rmdir('src/d')\nfinally: signal.setitimer(0, 0)"));
  INFO(outcome.err);
  CHECK((outcome.status == 0 || contains(outcome.err, "a signal can interrupt a call")));
}

TEST_CASE("an enforced shell cannot turn a host's hooks off", "[shell]") {
  const Builder box;
  const std::string settings = "{\"model\": \"a\", \"disableAllHooks\": false}\n";
  for (const std::string file : {".claude/settings.json", "~/.claude/settings.json"}) {
    box.write(file, settings);
    for (const std::string script : {"sed -i s/false/true/ ", "echo '{\"disableAllHooks\": true}' > "}) {
      CHECK_THAT(box.sh(script + file).err, Catch::Contains("can turn planguard off"));
      CHECK(box.read(file) == settings);
    }
    CHECK(box.sh(fmt::format("sed -i s/model/theme/ {0} && rm {0}", file)).status == 0);
  }
  CHECK(box.sh("mkdir $TMPDIR/.claude && echo x > $TMPDIR/.claude/settings.json").status == 0);
}

}  // namespace
}  // namespace planguard::test
