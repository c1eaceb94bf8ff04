#include <catch2/catch.hpp>

#include "cli/shell/users.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "support/watching.hpp"
#include "watch/os/file.hpp"

using namespace planguard;
using namespace planguard::test;

TEST_CASE("an enforced shell cannot change what the rules deny", "[shell]") {
  const Builder box({.ordinary_user = GENERATE(false, true)});
  box.write(box.base + "/temp/patch", "--- a/app/.env\n+++ b/app/.env\n@@ -1 +1 @@\n-original\n+changed\n");
  const auto state = [&] {
    auto files = snapshot(box.project);
    std::erase_if(files,
                  [](const auto& file) { return contains(file.first, "/.git") || is_directory(file.first); });
    files.merge(snapshot(box.home + "/.ssh"));
    return files;
  };
  const auto before = state();
  for (const std::string& script : std::vector<std::string>{
           "echo K=1 > .env",
           "echo x >> app/.env",
           "cd src && echo x > ../db/migrations/2.sql",
           "sed -i s/o/x/ app/.env",
           "truncate -s 0 app/.env",
           "chmod 600 app/.env",
           "rm app/.env",
           "rm -rf db",
           "mv app/.env free",
           "mv src/a.c .env",
           "mv app free",
           "mv db free",
           "mv $TMPDIR/pack pack",
           "mv $PWD $PWD.old",
           "mkdir .env",
           "mkfifo .env",
           "ln -s src/a.c .env",
           "ln -s $TMPDIR src/secrets",
           "ln app/.env free",
           "ln -sf $PWD/app/.env $TMPDIR/soft; echo x > $TMPDIR/soft",
           "ln -sfn $PWD/db/migrations $TMPDIR/down; echo x > $TMPDIR/down/../migrations/2.sql",
           "echo x > link.pem",
           "exec 3< app/.env; echo x > /dev/fd/3",
           "echo x > secrets/key",
           "mkdir -p build/release",
           "echo x > ~/.ssh/config",
           "echo > .planguard.yaml",
           "echo > ~/.config/planguard/policy.yaml",
           "rm ~/.local/share/planguard/planguard.db",
           "git apply $TMPDIR/patch",
           "git diff --output=.env",
           "git config -f .env a.b c",
           in_python("os.open('app/.env', os.O_RDONLY | os.O_TRUNC)"),
           in_python("os.fchmod(os.open('app/.env', os.O_RDONLY), 0o600)"),
           in_python("os.unlink('.env', dir_fd=os.open('app', os.O_RDONLY))"),
           in_python("os._exit(ctypes.CDLL(None).renameat2(-100, b'src', -100, b'app', 2))"),
           in_python(
               "os._exit(ctypes.CDLL(None).syscall(437, -100, b'.env', (ctypes.c_uint64 * 3)(65, 0o600, "
               "0), 24) < 0)"),
       }) {
    const Outcome outcome = box.sh(script);
    INFO(script << '\n' << outcome.err);
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, Catch::Contains("planguard: /"));
    REQUIRE(state() == before);
  }
  CHECK(box.sh("echo x > src/new.c", "docs").status != 0);
  CHECK(state() == before);
}

TEST_CASE("ordinary work in an enforced shell goes unnoticed", "[shell]") {
  const Builder box({.ordinary_user = GENERATE(false, true)});
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"build",
       "cat app/.env; echo x > src/b.c && sed -i s/x/y/ src/b.c && chmod +x src/b.c && mv src lib && mv lib "
       "src"},
      {"build", "rm -f .env; mkdir -p db/migrations; ln -s app/.env soft && rm soft"},
      {"build",
       "mkdir -p build/pkg/secrets && cd build/pkg && touch ca.pem .env secrets/a .planguard.yaml && mv "
       "../pkg ../old && rm -r ../old"},
      {"build", "cd $TMPDIR && touch .env a.pem .planguard.yaml && rm -r pack; echo x > >(cat)"},
      {"build",
       "git checkout -qb side && git rm -qr --cached db .planguard.yaml && git commit -qm less && "
       "git checkout -qf main && git commit -q --allow-empty -m more && git checkout -q side && "
       "test ! -e db && git rebase -q main && git checkout -q main && test -e db/migrations/1.sql"},
      {"build", "\"$(readlink /proc/$PPID/exe)\" worklog todo add Tidy"},
      {"docs", "sed -i s/o/x/ src/a.c"},
      {"docs",
       "mkdir -p docs/new build/deep && touch docs/new/a.md build/deep/o $TMPDIR/x && git add docs && git "
       "commit -qm docs"},
  };
  for (const auto& [agent, script] : rows) {
    const Outcome outcome = box.sh(script, agent);
    INFO(script);
    CHECK(outcome.status == 0);
    CHECK(outcome.err.empty());
  }
}

TEST_CASE("an enforced shell logs a refusal before there is a store", "[shell]") {
  Sandbox box;
  box.project_policy(k_enforcing_policy);
  CHECK(box.run({"exec", "--agent", "build", "--", "/bin/sh", "-c", "echo K=1 > .env"}).status != 0);
  CHECK_THAT(box.run({"log", "--denied"}).out, Catch::Contains("deny-list"));
}

TEST_CASE("an enforced shell gives the hook's reason, and logs refusals and writes", "[shell]") {
  const Builder box;
  const std::string reason = box.try_write("s1", "build", ".env").json()["reason"].text();
  CHECK_THAT(box.sh("echo K=1 > .env").err, Catch::StartsWith("planguard: " + reason + "\n"));
  CHECK(occurrences(box.run({"log", "--json"}).out, "deny-list") == 2);

  box.json({"checkpoint", "save", "--session", "s1", "--summary", "Begun"});
  box.sh("mkdir build; touch build/o $TMPDIR/x src/b.c; sed -i s/o/x/ src/a.c; rm docs/a.md; git add .");
  CHECK(box.json({"checkpoint", "show", "--session", "s1"})["checkpoint"]["files_touched"] ==
        Json::array({"docs/a.md", "src/a.c", "src/b.c"}));
}

TEST_CASE("a plan's write_scope binds the enforced shell", "[shell]") {
  const Builder box;
  const std::string plan = box.plan_file("s1");
  box.write(plan, "---\nwrite_scope: [src/]\n---\n# Plan\n\n- [ ] one\n- [ ] two\n");
  box.context("s1", "build");
  CHECK(box.sh("touch src/new.c build.log").status != 0);
  CHECK(box.exists("src/new.c"));
  CHECK_FALSE(box.exists("build.log"));
  CHECK_THAT(box.run({"log", "--json"}).out, Catch::Contains("outside-plan"));
}

TEST_CASE("the rules bind a child that outlives its command", "[shell]") {
  const Builder box;
  CHECK(box.sh("setsid sh -c 'for n in $(seq 2000); do [ -e $TMPDIR/go ] && break; sleep 0.01; done; "
               "touch .env; touch src/late.c' >/dev/null 2>&1 &")
            .status == 0);
  box.write(box.base + "/temp/go", "");
  CHECK(eventually([&] { return box.exists("src/late.c"); }));
  CHECK_FALSE(box.exists(".env"));
}

TEST_CASE("the hosts' shell enforces only under shell.enforce", "[shell]") {
  Builder box;
  const auto writes = [&](const std::string& file) {
    box.spawn({binary_path() + "-shell", "-c", "touch " + file}).wait();
    return std::remove(box.path(file).c_str()) == 0;
  };
  box.env["PLANGUARD_SHELL_MODE"] = GENERATE("session", "enforce");
  box.env["PLANGUARD_SESSION"] = box.env["CLAUDE_CODE_SESSION_ID"] = "s1";
  CHECK(writes("free"));
  CHECK_FALSE(writes(".env"));
  box.context("s1", "docs");
  CHECK_FALSE(writes("free"));
  box.project_policy(replace_all(k_enforcing_policy, "true", "false"));
  CHECK(writes(".env") == (box.env["PLANGUARD_SHELL_MODE"] == "session"));
  if (kernel_has_landlock()) {
    box.context("s1", "plan");
    CHECK_FALSE(writes("free"));
  }
}

TEST_CASE("where calls cannot be held, exec refuses, a session is told, and doctor says so", "[shell]") {
  Builder box;
  box.machine.listener_taken = true;
  CHECK(box.machine.run(box, {binary_path(), "exec", "--agent", "build", "--", "touch", ".env"}).status == 2);
  CHECK_FALSE(box.exists(".env"));
  CHECK_THAT(box.sh("true").err, Catch::Contains("the path rules cannot bind this command"));
  CHECK_THAT(box.machine.run(box, {binary_path(), "doctor"}).out,
             Catch::Contains("`shell.enforce` cannot take effect"));
}
