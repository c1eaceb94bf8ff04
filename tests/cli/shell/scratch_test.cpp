#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>

#include "cli/shell/users.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "support/watching.hpp"

using namespace planguard;
using namespace planguard::test;

TEST_CASE("a planner's changes are dropped and named, and those in ignored folders last", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Planner box({.ordinary_user = GENERATE(false, true)});
  const auto before = std::pair(snapshot(box.project), snapshot(box.home + "/.cache"));

  const Outcome edits = box.sh(
      "mkdir new && for f in src/a.c out/.keep .env new/o; do echo made > $f; done && cat src/a.c && printf "
      "open >&2");
  CHECK(edits.out == "made\n");
  CHECK(edits.err ==
        "open\nplanguard: while planning, changes to the project do not last. These were dropped: "
        ".env, new/o, out/.keep, src/a.c\n");
  const Outcome build = box.sh(
      "mkdir -p build/deep src/__pycache__ .mypy_cache && echo '*' > .mypy_cache/.gitignore && "
      "for f in build/deep/o src/__pycache__/o .mypy_cache/o out/o ~/.cache/o; do echo made > $f; done && "
      "chmod 500 build/deep && : <> src/?.c");
  CHECK(build.status == 0);
  CHECK(build.err.empty());
  const Outcome second = box.sh(
      "cat build/deep/o src/__pycache__/o .mypy_cache/o out/o ~/.cache/o ~/.cache/old src/a.c out/.keep .env "
      "| "
      "xargs; ls -d new 2>/dev/null; git status --short");
  CHECK(second.out == "made made made made made old original original original\n");
  CHECK(second.err.empty());
  CHECK(box.sh("test -e build", "s2").status == 1);

  CHECK(box.sh("rm -r .mypy_cache build/deep/o ~/.cache/old && echo again > build/p").err.empty());
  CHECK(box.sh("find build .mypy_cache ~/.cache/ -mindepth 1 -printf '%f ' 2>/dev/null | xargs -n1 | sort | "
               "xargs")
            .out == "deep o p\n");
  CHECK_THAT(box.sh("rm -r src; mv out/.keep kept").err, Catch::EndsWith("dropped: kept, out/.keep, src\n"));
  CHECK(std::pair(snapshot(box.project), snapshot(box.home + "/.cache")) == before);
  CHECK(box.layer_count() == 2);
}

TEST_CASE("a stash that git fails to make without a word is explained", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Planner box;
  box.write("src/a.c", "edited\n");
  const Outcome tried = box.script("git stash; cat src/a.c; git stash pop; true");
  CHECK(tried.out == "edited\n");
  CHECK_THAT(tried.err, Catch::Contains("`git stash` does nothing"));
  CHECK(box.script("git stash list").err.empty());
  CHECK(box.script("git clone -q . $TMPDIR/c && cd $TMPDIR/c && echo > src/a.c && git stash -q").err.empty());
  CHECK(box.script("cd $TMPDIR/c && echo > src/a.c && git stash").err.empty());
}

TEST_CASE("on the layer, git, the plans, the guard and the rest of home fail loudly", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Planner box({.ordinary_user = GENERATE(false, true)});
  REQUIRE(box.machine
              .run(box, {"/bin/sh", "-c",
                         "git worktree add -q build/tree && mkdir .codex && touch .codex/hooks.json"})
              .status == 0);
  const auto before = snapshot(box.project);
  for (const char* script :
       {"git commit --allow-empty -m x", "echo x > plans/other.md", "echo x > plans/new.md",
        "echo >> .planguard.yaml", "echo x > .codex/hooks.json", "echo x > build/tree/src/a.c",
        "echo x > ~/.profile", "echo x > ~/.cargo/credentials.toml",
        "touch ~/.local/state/planguard/scratch/x", "touch ~/.local/share/planguard/planguard.db"}) {
    const Outcome outcome = box.sh(script);
    INFO(script << '\n' << outcome.err);
    CHECK(outcome.status != 0);
    CHECK(occurrences(outcome.err, "planguard: ") == 1);
    CHECK_THAT(outcome.err, Catch::Contains("planguard: while planning, .git, the plans"));
  }
  CHECK(box.sh("grep -q absent src/a.c").err.empty());
  CHECK(box.sh("echo Read-only file system").err.empty());
  CHECK(snapshot(box.project) == before);

  REQUIRE(
      box.shell(
             "git clone -q --bare . $TMPDIR/remote; for d in lib build/dep; do git clone -q "
             "$TMPDIR/remote $d; done; chmod -R a+rwX $TMPDIR/remote; chown -R --reference=. lib build/dep")
          .status == 0);
  for (const char* folder : {"lib", "build/dep"}) {
    box.sh(fmt::format("cd {} && git commit --allow-empty -m x; git push", folder));
    box.sh(fmt::format("git -C {} commit --allow-empty -m x", folder));
    box.sh(fmt::format("git -C {} push", folder));
    CHECK(box.shell("git -C $TMPDIR/remote log --format=%s").out == "first\n");
  }
  REQUIRE(box.sh("rm -rf build/dep").status == 0);
  CHECK(box.sh("git push; git log -1 --format=%s").out == "first\n");
}

TEST_CASE("a planner's commands run in parallel and in the background", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Planner box;
  box.sh("mkdir build && echo 0 > build/zero");
  SECTION("each sees what was kept, and none the other's edits") {
    Process slow = box.start_sh("echo 1 > build/one; echo edit > src/a.c; echo up; " + Planner::await("go") +
                                "; cat src/a.c");
    Process builder = box.start_sh("echo 3 > build/three; " + Planner::await("go"));
    REQUIRE(eventually([&] { return slow.output().out == "up\n"; }));
    CHECK(box.sh("cat build/zero src/a.c; echo 2 > build/two").out == "0\noriginal\n");
    box.signal("go");
    CHECK(slow.wait().out == "up\nedit\n");
    CHECK(builder.wait().status == 0);
    CHECK(box.sh("cat build/*").out == "3\n2\n0\n");
  }
  SECTION("a child that outlives its command keeps its layer") {
    CHECK(box.sh("echo 1 > build/one; (" + Planner::await("go") + "; echo 2 > build/two) &").status == 0);
    CHECK(box.sh("cat build/*").out == "1\n0\n");
    box.signal("go");
    CHECK(eventually([&] { return box.layer_count() == 1; }));
    CHECK(box.sh("cat build/* src/a.c").out == "1\n2\n0\noriginal\n");
  }
  SECTION("a command that is killed leaves no edit behind") {
    Process doomed = box.start_sh("echo edit > src/a.c; echo up; exec sleep 20");
    REQUIRE(eventually([&] { return doomed.output().out == "up\n"; }));
    doomed.stop(SIGKILL);
    CHECK(box.sh("cat src/a.c").out == "original\n");
    CHECK(eventually([&] { return box.layer_count() == 1; }));
  }
  CHECK(box.read("src/a.c") == "original\n");
}

TEST_CASE("the layers are bounded, measured and removed", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Planner box;
  box.sh(
      "mkdir build && cd build && touch $(seq 200) && head -c 3M /dev/zero > big && truncate -s 9G sparse");
  CHECK_THAT(box.run({"doctor"}).out, Catch::Contains("scratch layers of 1 session take 3.0 MiB"));
  SECTION("when idle") {
    box.shell("touch -d '2 days ago' " + shell_quoted(box.layers()) + "/*");
    box.run({"doctor"});
  }
  SECTION("when the session leaves Plan") {
    box.context("s1", "build");
  }
  CHECK(eventually([&] { return box.layer_count() == 0; }));
  CHECK(box.sh("test -e build").status == 1);
}

TEST_CASE("without a layer the project is read-only, and the tools' caches are in the temp folder",
          "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  const bool namespaces = GENERATE(false, true);
  const Planner box({.namespaces = namespaces, .ordinary_user = true});
  if (namespaces) {
    box.project_policy("shell: {scratch: false}\n");
  }
  const auto before = snapshot(box.project);
  const Outcome refused = box.sh("mkdir build");
  CHECK(refused.status == 1);
  CHECK_THAT(refused.err, Catch::Contains("this shell is read-only, but for " + box.base + "/temp"));
  CHECK(box.sh("mkdir -p \"${CARGO_TARGET_DIR:?}\" \"${MYPY_CACHE_DIR:?}\" \"${GOCACHE:?}\" && touch "
               "\"${COVERAGE_FILE:?}\"")
            .status == 0);
  CHECK(snapshot(box.project) == before);
  CHECK(contains(box.machine.run(box, {binary_path(), "doctor"}).out,
                 "no scratch layer, as this system gives no") == !namespaces);
}

TEST_CASE("a cache that a fresh home lacks is pointed at the temp folder", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Planner box;
  std::filesystem::remove_all(box.home + "/.cache");
  CHECK(box.sh("mkdir -p \"${XDG_CACHE_HOME:?}/go-build\" \"${GOPATH:?}/pkg\" && test -z \"$CARGO_HOME\"")
            .status == 0);
  CHECK_FALSE(box.exists(box.home + "/.cache"));
}

TEST_CASE("a closed WAL database can be read on the layer", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Planner box;
  const std::string python =
      "python3 -c \"import sqlite3; c = sqlite3.connect('file:app.db?mode={}', uri=True); {}\"";
  REQUIRE(box.shell(fmt::format(
                        fmt::runtime(python), "rwc",
                        "c.executescript('pragma journal_mode=wal; create table t as select 7'); c.close()"))
              .status == 0);
  CHECK(box.sh(fmt::format(fmt::runtime(python), "ro", "print(*c.execute('select * from t'))")).out ==
        "(7,)\n");
}

TEST_CASE("shell.network: false leaves a loopback of the command's own", "[shell]") {
  if (!can_layer()) {
    return;
  }
  Planner box({.ordinary_user = GENERATE(false, true)});
  box.project_policy("shell: {network: false}\n");
  const Outcome inside = box.sh("readlink /proc/self/ns/net");
  CHECK(inside.status == 0);
  CHECK(inside.out != box.shell("readlink /proc/self/ns/net").out);
  // The server is the test's own, and so is the port that it has just left.
  const Outcome outcome = box.sh(
      "python3 -c \"import socket as s; l = s.create_server(('127.0.0.1', 0)); a = l.getsockname(); "
      "s.create_connection(a); print('served'); l.close(); s.create_connection(a)\"");
  CHECK(outcome.out == "served\n");
  CHECK_THAT(outcome.err, Catch::Contains("planguard: this shell has no network"));

  box.machine.namespaces = false;
  CHECK(box.sh("true").status == 2);
  const Json push = box.request(
      "tool", "s1", "plan", {{"tool", "shell"}, {"input", {{"command", "git push"}}}, {"can_confine", true}});
  CHECK(box.machine.run(box, {binary_path(), "hook"}, json_text(push)).json()["decision"] == "deny");
  CHECK(box.machine.run(box, {binary_path(), "exec", "--scratch", "--", "cat", "src/a.c"}).out ==
        "original\n");
  CHECK_THAT(box.machine.run(box, {binary_path(), "doctor"}).out,
             Catch::Contains("needs a network namespace"));
}
