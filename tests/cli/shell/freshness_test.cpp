#include <catch2/catch.hpp>
#include <random>
#include <thread>

#include "cli/shell/users.hpp"

namespace planguard::test {
namespace {

/// Builds by file times, as real tools do: build/all is the sources joined.
constexpr const char* k_makefile =
    "build/all: $(patsubst src/%,build/%.o,$(sort $(wildcard src/*)))\n\t@cat $^ > $@; echo linked >&2\n"
    "build/%.o: src/%\n\t@mkdir -p build; cp $< $@\n";

struct Maker : Planner {
  explicit Maker(Machine kind = {}) : Planner(std::move(kind)) {
    write("Makefile", k_makefile);
    write("src/b.c", "second\n");
    REQUIRE(shell("git add . && git commit -qm make").status == 0);
  }

  /// File times tick coarsely, and make takes an equal time for no change.
  std::string person(const std::string& script) const {
    std::this_thread::sleep_for(std::chrono::milliseconds(12));
    const Outcome outcome = shell(script);
    INFO(script << '\n' << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }

  /// To more sources than every command can look at.
  void grow() const {
    person("mkdir many && cd many && touch $(seq 401) && git add . && git commit -qm many");
  }
};

TEST_CASE("what a dropped edit built is never run again", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  if (GENERATE(false, true)) {
    REQUIRE(box.sh("make -s").err == "linked\n");
  }
  for (const char* trial : {"sed -i s/original/trial/ src/a.c && make -s && cp build/all ~/.cache/",
                            "echo trial > src/c.c && make -s"}) {
    CHECK_THAT(box.sh(trial).err, Catch::Contains("was dropped too"));
    CHECK(box.sh("make -s && cat build/all ~/.cache/a*").out == "original\nsecond\n");
    CHECK(box.sh("make -s").err.empty());
  }
  CHECK_THAT(box.sh("echo trial > src/probe.c; make -s; rm src/probe.c").err,
             Catch::Contains("and put it back (src/probe.c)"));
  CHECK(box.sh("make -s && cat build/all").out == "original\nsecond\n");
}

TEST_CASE("an edit that is undone in the same command takes its output with it", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.person("sed -i s/original/trial/ src/a.c && git diff > $TMPDIR/p && git checkout -q src");
  const std::string trial = GENERATE(
      "sed -i s/original/trial/ src/a.c; make -s; sed -i s/trial/original/ src/a.c",
      "sed -i.old s/original/trial/ src/*.c; make -s; for f in src/*.old; do mv $f ${f%.old}; done; : a.c",
      "cp -p src/a.c $TMPDIR/; echo trial > src/a.c; make -s; cp -p $TMPDIR/a.c src/",
      "cp -a src $TMPDIR/b; sed -i s/original/trial/ src/*.c; make -s; cp -a $TMPDIR/b/. src/",
      "perl -pi -e s/original/trial/ src/*.c && make -s && perl -pi -e s/trial/original/ src/*.c",
      "flock . truncate -s +1 src/a.c && make -s && flock . truncate -s -1 src/a.c",
      "git apply $TMPDIR/p; make -s; git apply -R $TMPDIR/p",
      "echo trial > .env; mkdir build; cp .env build/all; echo original > .env");
  INFO(trial);
  CHECK_THAT(box.sh(trial).err, Catch::Contains("and put it back"));
  CHECK(box.sh("cat build/all").out.empty());
}

TEST_CASE("a trial that may have built in the temp folder is told that this lasts", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  CHECK_THAT(box.sh("echo trial > src/a.c; tar cf $TMPDIR/all src").err,
             Catch::Contains("may hold its changes"));
  CHECK(box.sh("tar cf $TMPDIR/all src").err.empty());
  box.write("../../temp/try.sh", "echo trial > src/a.c");
  CHECK_THAT(box.sh("sh $TMPDIR/try.sh").err, Catch::EndsWith("dropped: src/a.c\n"));
  CHECK_THAT(box.sh("b=$(mktemp); cp src/a.c $b; echo trial > src/a.c; make -s; mv $b src/a.c").err,
             !Catch::Contains("may hold its changes"));
}

TEST_CASE("a trial file that comes and goes beside the output takes that output with it", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.write(".gitignore", ".env\nbuild/\n*.out\n");
  box.person("touch a.graphql; git add a.graphql");
  box.write("../../temp/try.py",
            "import os, shutil\nopen('p.c', 'w').close()\nshutil.copy('p.c', 'a.out')\nos.remove('p.c')\n");
  const std::string trial = GENERATE(
      "echo trial > probe.c; cat probe.c > a.out; rm -f probe.c",
      "cd src && echo trial > probe.c && cat probe.c > a.out && mv probe.c $TMPDIR/",
      "trap 'rm -r try' EXIT; mkdir try; echo trial > try/a.c; cat try/a.c > a.out",
      "f=$(mktemp -p . --suffix .c); cp $f a.out; rm $f; touch later.out",
      "n=p; echo trial > $n.c; cp $n.c a.out; mkdir build; mv $n.c build/",
      "n=p; echo trial > $n.graphql; cp $n.graphql a.out; rm $n.graphql",
      "echo trial > probe.c; cp probe.c a.out; git clean -fq",
      "echo trial > local.out; cp local.out a.out; rm local.out",
      "echo trial > probe.c; cp probe.c a.out; mv probe.c probe.c.out", "python3 $TMPDIR/try.py",
      R"py(python3 -c "import os; open('src/p', 'w'); open('src/a.out', 'w'); os.remove('src/p')")py");
  INFO(trial);
  CHECK_THAT(box.sh(trial).err, Catch::Contains("and put it back"));
  CHECK(box.sh("find . -name '*.out'").out.empty());
}

TEST_CASE("the files that a build makes and removes for itself do not cost it its output", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.write(".gitignore", "build/\n*.out\n");
  box.write("app-lock.json", "");
  box.write("tool.mk",
            "include Makefile\n.PHONY: src/b.c\nsrc/b.c:\n\t@echo second > $@\n"
            "modes.out:\n\t@chmod u+r src/a.c; touch $@; echo linked >&2\n"
            "probes.out:\n\t@touch probe.c; cp probe.c $@; rm probe.c; echo linked >&2\n"
            "packs.out:\n\t@ar rc $@ src/a.c; f=$$(mktemp stXXXXXX); rm $$f; echo linked >&2\n"
            "stages.out:\n\t@touch step.c x.out app-lock.json; mv step.c $@; rm x.out; echo linked >&2\n"
            "build:\n\t@d=$$(mktemp -dp .); mv $$d $@; touch $@/x.c; rm $@/x.c; echo linked >&2\n");
  const auto [first, second] = GENERATE(table<std::string, std::string>(
      {{"cd src && make -C .. -sf tool.mk probes.out && ls | head", "make -sf tool.mk probes.out"},
       {"make -sf tool.mk -j$(nproc) packs.out > $TMPDIR/log; ls src", "make -sf tool.mk packs.out"},
       {"make -sf tool.mk -j$(nproc) stages.out", "make -sf tool.mk stages.out"},
       {"make -sf tool.mk -j$(nproc) build", "make -sf tool.mk build"},
       {"make -sf tool.mk modes.out && cp modes.out $TMPDIR/ && cp -a modes.out $TMPDIR/",
        "make -sf tool.mk modes.out"},
       {"make -sf tool.mk src/b.c build/all", "make -s"},
       {"find . -name a.c -exec chmod u+r {} + && make -s", "make -s"},
       {"rm -rf build* dist *.out; touch $TMPDIR/x; rm $TMPDIR/x; mkdir build; make -s", "make -s"}}));
  INFO(first);
  // Hosts come by either way.
  CHECK((GENERATE(false, true) ? box.script(first) : box.sh(first)).err == "linked\n");
  CHECK(box.sh(second).err.empty());
}

TEST_CASE("watching the folders that a script names changes neither them nor the real ones", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.person("mkdir -p src/in other/in && chmod 750 src && touch -d yesterday src src/in");
  const std::string look = "stat -c '%a %u %y' src src/in $nothing; ls -A src";
  const Outcome seen = box.sh(look);
  CHECK(seen.out + seen.err == box.shell(look).out);
  box.sh("ls src/in; rm -r src; ln -s \"$PWD/other\" src");
  CHECK(box.exists("other/in"));

  Process reader = box.start_sh("ls other > $TMPDIR/list; echo up; " + Planner::await("go"));
  REQUIRE(eventually([&] { return reader.output().out == "up\n"; }));
  box.person("rm -r other");
  box.signal("go");
  CHECK(reader.wait().err.empty());
}

TEST_CASE("a trial is not missed while the watch on its folder is late", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.write(".gitignore", GENERATE("*.out\n", "*\n!*/\n!*.c\n"));
  // The command's parent is the keeper, and the script does not name the folder.
  CHECK_THAT(
      box.sh("kill -STOP $PPID; cd sr?; echo trial > p.c; sleep 0.03; cp p.c a.out; rm p.c; kill -CONT $PPID")
          .err,
      Catch::Contains("and put it back (src/)"));
  CHECK(box.sh("ls src").out == "a.c\nb.c\n");
}

TEST_CASE("a source that is replaced by an older one is built again", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  if (GENERATE(false, true)) {
    box.grow();
  }
  box.person("cp -r src ../older && echo older > ../older/a.c && touch -d yesterday ../older/*");
  REQUIRE(box.sh("make -s").err == "linked\n");
  box.person(GENERATE("cp -p ../older/a.c src/a.c", "mv src ../newer && mv ../older src"));
  CHECK(box.sh("cd src && V=1 timeout 60 make -sC .. && cat ../build/all").out == "older\nsecond\n");
}

TEST_CASE("a link that leads to another source is built again", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.person("echo one > one; echo two > two; ln -s ../one src/c.c");
  REQUIRE(box.sh("make -s").err == "linked\n");
  box.person("rm src/c.c; ln -s ../two src/c.c");
  CHECK(box.sh("make -s && cat build/all").out == "original\nsecond\ntwo\n");
}

TEST_CASE("a source that is a link out of the project is built again when its file is replaced", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.person("echo old > ../old; echo new > ../shared; ln -s ../../shared src/c.c");
  REQUIRE(box.sh("sleep 0.012; make -s").err == "linked\n");
  CHECK(box.sh("make -s").err.empty());
  box.person("mv ../old ../shared");
  CHECK(box.sh("make -s && cat build/all").out == "original\nsecond\nold\n");
}

TEST_CASE("real output that one command removed stays away when another makes its folder", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.person("mkdir -p build/in; touch build/old build/in/old");
  const std::string folder = GENERATE("build", "build/in");
  box.sh("rm -r " + folder);
  box.sh(fmt::format("mkdir {0}; touch {0}/new; {1}", folder, GENERATE("true", "sleep 0.1 &")));
  CHECK(box.sh("ls " + folder).out == "new\n");
  CHECK(eventually([&] { return box.layer_count() == 1; }));
  CHECK(box.sh("ls " + folder).out == "new\n");
}

TEST_CASE("a child that outlives its command adds only its own changes", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  const auto start = [&](const std::string& script, const std::string& child) {
    REQUIRE(box.sh(fmt::format("{}; ({}; {}) &", script, Planner::await("go"), child)).status == 0);
  };
  const auto after_child = [&](const std::string& script) {
    box.signal("go");
    REQUIRE(eventually([&] { return box.layer_count() == 1; }));
    const Outcome outcome = box.sh(script);
    return outcome.err + outcome.out;
  };
  SECTION("and undoes no later command") {
    start("mkdir -p build/in; echo 1 > build/v; touch build/gone build/in/gone", "true");
    box.sh("rm -r build; mkdir build; echo 2 > build/v");
    CHECK(after_child("ls build; cat build/v") == "v\n2\n");
  }
  SECTION("even where its command replaced a real folder") {
    box.person("mkdir build; touch build/old");
    start("rm -r build; mkdir build; touch build/first", "touch build/child");
    box.sh("touch build/later");
    CHECK(after_child("ls build") == "child\nfirst\nlater\n");
  }
  SECTION("which may be removals") {
    start("mkdir -p build/in; touch build/lock build/in/a build/out", "rm -r build/lock build/in");
    CHECK(after_child("ls build") == "out\n");
  }
  SECTION("and costs no later build") {
    start("make -s", "true");
    box.person("echo edited > src/b.c");
    REQUIRE(box.sh("make -s").err == "linked\n");
    CHECK(after_child("make -s; cat build/all") == "original\nedited\n");
  }
  SECTION("and none to a layer that has been dropped") {
    start("mkdir build; touch build/first", "touch build/child");
    box.person("rm src/b.c");
    box.sh("true");
    CHECK(after_child("test -e build || echo none") == "none\n");
  }
}

TEST_CASE("an ordinary user's child that closes a folder undoes no later command", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Planner box({.name = "an ordinary user", .ordinary_user = true});
  box.sh("mkdir build; echo 1 > build/v; (" + Planner::await("go") + "; chmod 555 build) &");
  box.sh("echo 2 > build/v");
  box.signal("go");
  REQUIRE(eventually([&] { return box.layer_count() == 1; }));
  CHECK(box.sh("cat build/v").out == "2\n");
}

TEST_CASE("an ignored input that changes during a build is built again", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.write(".gitignore", "build/\na.h\n");
  box.person("echo old > src/a.h");
  Process build = box.start_sh("make -s; echo up; " + Planner::await("go") + "; touch build/*");
  REQUIRE(eventually([&] { return build.output().out == "up\n"; }));
  box.person("echo new > src/a.h; sleep 0.012");
  box.signal("go");
  CHECK_THAT(build.wait().err, Catch::Contains("the project changed while this command ran"));
  CHECK(box.sh("make -s && cat build/all").out == "original\nnew\nsecond\n");
}

TEST_CASE("the layer outlasts what the person's own programs write", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.write(".gitignore", ".env*\nbuild/\n__pycache__/\n*.log\n*.db\n");
  box.person("echo 0 > dev.log; printf '\\0' > dev.db");
  Process build = box.start_sh("echo up; " + Planner::await("go") + "; sleep 0.012; make -s");
  REQUIRE(eventually([&] { return build.output().out == "up\n"; }));
  box.person("echo 1 >> dev.log; echo 1 >> dev.db");
  box.signal("go");
  REQUIRE(build.wait().err == "linked\n");
  box.person(
      "mkdir __pycache__ own; echo '*' > own/.gitignore; mv dev.log old.log; printf '\\0' > "
      "new.db");
  CHECK(box.sh("make -s").err.empty());
  box.person(GENERATE("echo A=1 > .env.local", "echo c > notes.txt", "printf '\\0' > picture"));
  CHECK(box.sh("make -s").err == "linked\n");
}

TEST_CASE("in a large project, a command with no known build tool is told if it met such output", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.grow();
  REQUIRE(box.sh("sleep 0.012; make -s").err == "linked\n");
  box.person("echo older > src/a.c && touch -d yesterday src/a.c");
  Process beside = box.start_sh("echo up; while ! test -e $TMPDIR/go; do sleep 0.01; done; cat build/all");
  REQUIRE(eventually([&] { return beside.output().out == "up\n"; }));
  const Outcome met = box.sh(GENERATE("tool=make; $tool -s", "test -e build/all", "cat build/all"));
  box.signal("go");
  CHECK_THAT(met.err, Catch::Contains("Run it again"));
  CHECK_THAT(beside.wait().err, Catch::Contains("Run it again"));
  CHECK(box.sh("make -s && cat build/all").out == "older\nsecond\n");
}

TEST_CASE("cargo does not run a dropped edit either", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Sandbox box;  // Cargo cannot work in a folder with a name like the planner's.
  const auto planner = [&](const char* script) {
    return box.run({"exec", "--scratch", "--", "sh", "-c", script}).out;
  };
  box.write("Cargo.toml", "[package]\nname = \"m\"\nversion = \"0.1.0\"\n");
  box.write("src/main.rs", "fn main() { print!(\"original\"); }\n");
  REQUIRE(box.shell("git init -q && echo target/ > .gitignore && cargo generate-lockfile --offline").status ==
          0);
  CHECK(planner("sed -i s/original/trial/ src/main.rs && cargo run -q --offline") == "trial");
  CHECK(planner("cargo run -q --offline") == "original");
}

TEST_CASE("the layer hides no real file that has changed", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.write("../.m2/repository/lib/a.jar", "old\n");
  box.person("mkdir -p build/deep/er && cd build && touch $(seq 1100) && echo old > deep/er/z");
  using Row = std::tuple<std::string, std::string, std::string>;
  const auto [planner, person, file] =
      GENERATE(Row("echo layer > build/deep/er/z", "echo new > build/deep/er/z", "build/deep/er/z"),
               Row("echo layer > build/later", "echo new > build/later", "build/later"),
               Row("rm -r build; mkdir build", "echo new > build/deep/er/z", "build/deep/er/z"),
               Row("rm -r build", "echo new > build/deep/added", "build/deep/added"),
               Row("cd build; touch $(seq 1100); echo layer > deep/er/z", "echo new > build/deep/er/z",
                   "build/deep/er/z"),
               Row("echo layer > build/own", "rm -r build; mkdir build; echo new > build/other", "build/o*"),
               Row("echo layer > ~/.m2/repository/lib/a.jar", "echo new > ~/.m2/repository/lib/a.jar",
                   "~/.m2/repository/lib/a.jar"),
               Row("echo layer > build/own", "echo new > build/other; echo > .gitignore", "build/o*"));
  INFO(planner << " / " << person);
  SECTION("after the command") {
    CHECK(box.sh(planner).err.empty());
    CHECK(box.sh("cat " + file).out != "old\n");
    box.person(person);
    CHECK(box.sh("true").err.empty());
    CHECK_THAT(box.sh("false").err, Catch::Contains("the real files have changed"));
    CHECK(box.sh("false").err.empty());
  }
  SECTION("while it runs") {
    Process running = box.start_sh(planner + "; echo up; " + Planner::await("go"));
    REQUIRE(eventually([&] { return running.output().out == "up\n"; }));
    box.person(person);
    box.signal("go");
    running.wait();
  }
  CHECK(box.sh("cat " + file).out == "new\n");
}

TEST_CASE("the layer outlasts what cannot have changed a build", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.person("rm -r plans; mkdir build");
  box.project_policy("plans: {directory: docs/plans}\n");
  REQUIRE(box.sh("make -s").err == "linked\n");
  box.person(GENERATE("echo edited > src/b.c", "echo edited > src/.new; sleep 0.012; mv src/.new src/b.c"));
  CHECK(box.sh("make build/a.c.o").out == "make: 'build/a.c.o' is up to date.\n");
  REQUIRE(box.sh("make -s").err == "linked\n");
  box.write("docs/plans/new.md", "# Plan\n");
  box.person(
      "touch src/.swap; rm src/.swap; git commit -q --allow-empty -m more; "
      "touch build/log ~/.cache/new src/.a.c.swp .DS_Store");
  CHECK(box.sh("make -s").err.empty());
}

TEST_CASE("a build among the sources lasts, also over the person's own", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.write(".gitignore", ".env\napp\n*.d\n*.log\n");
  box.write("Makefile", "app: src/a.c\n\t@printf '\\0' | cat $< - > $@; cp $< src/a.d; echo linked >&2\n");
  box.person("make -s; echo old > make.log; echo make -s > run; chmod +x run");
  box.person("echo edited > src/a.c");
  CHECK(box.sh(GENERATE("make -s", "make -s > make.log", "chmod +x run && sh run")).err == "linked\n");
  const Outcome second = box.sh("make -s; head -1 app");
  CHECK(second.err + second.out == "edited\n");
  CHECK_THAT(box.sh("echo mine > src/a.d").err, Catch::EndsWith("dropped: src/a.d\n"));
}

TEST_CASE("an ignored library that is unpacked anew is built again", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.write(".gitignore", ".env\nbuild/\nvendor/\n");
  box.write("Makefile", "build/all: vendor/v\n\t@mkdir -p build; cp $< $@\n");
  box.person("mkdir vendor; echo one > vendor/v");
  REQUIRE(box.sh("make -s; cat build/all").out == "one\n");
  box.person("rm -r vendor; mkdir vendor; echo two > vendor/v; touch -d yesterday vendor/v");
  CHECK(box.sh("make -s; cat build/all").out == "two\n");
}

TEST_CASE("a running command keeps its files when the layer beneath it is dropped", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Maker box;
  box.sh("make -s");
  Process running = box.start_sh("echo up; " + Planner::await("go") + "; cat build/b.c.o; touch build/late");
  REQUIRE(eventually([&] { return running.output().out == "up\n"; }));
  box.person("rm src/b.c");
  CHECK(box.sh("test -e build").status == 1);
  box.signal("go");
  CHECK(running.wait().out == "up\nsecond\n");
  CHECK(box.sh("test -e build").status == 1);
  CHECK(box.layer_count() == 1);
}

TEST_CASE("a new file lasts on the layer only if git ignores that very path", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Planner box;
  box.write("data/schema.sql", "");
  box.write(".gitignore", GENERATE("*\n!*/\n!*.*\n", "data/*\n!data/*.sql\n"));
  CHECK_THAT(box.sh("touch data/new.sql").err, Catch::EndsWith("dropped: data/new.sql\n"));
  CHECK_THAT(box.sh("rm -r data").err, Catch::EndsWith("dropped: data\n"));
  CHECK(box.sh("touch data/dump").err.empty());
  CHECK(box.sh("ls data").out == "dump\nschema.sql\n");
}

TEST_CASE("whatever a planner and a person do in turn, a build gives what a fresh copy would", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const unsigned seed = GENERATE(1, 2, 3);
  const Maker box;
  if (seed == 3) {
    box.grow();
  }
  box.person(
      "git branch -M one && git checkout -qb two && echo other > src/d.c && git add . && git commit -qm two");
  // Each has `{0}` for a source's letter and `{1}` for a new word. No build of the person's is itself stale.
  const std::vector<std::string> planners = {
      "make -s",
      "make -s build/a.c.o",
      "echo {1} > src/{0}.c; make -s",
      "rm -f src/b.c; make -sB",
      "echo {1} > src/probe.c; make -s; rm src/probe.c",
      "echo {1} > src/probe.c; make -s; git clean -fq src/probe.c",
      "cp -p src/a.c $TMPDIR/a; echo {1} > src/a.c; make -s; sleep 0.012; cp -p $TMPDIR/a src/a.c",
      "rm -rf build; make -s",
      "rm -rf build",
      "make -s; echo {1} > .env"};
  const std::vector<std::string> persons = {
      "echo {1} >> src/{0}.c",
      "echo {1} > ../new && touch -d yesterday ../new && mv ../new src/{0}.c && rm -rf build",
      "echo {1} > src/{0}.c && touch -d yesterday src/{0}.c && if test -d build; then make -sB; fi",
      "rm -f src/[b-d].c && rm -rf build",
      "rm -rf build && make -s",
      "make -sB",
      "rm -rf build",
      "git add -A; git commit -qm {1}; git checkout -q one && rm -rf build",
      "git add -A; git commit -qm {1}; git checkout -q two && rm -rf build"};
  std::mt19937 random(seed);
  std::string story;
  for (int step = 0; step < 40; ++step) {
    const auto fill = [&](const std::vector<std::string>& scripts) {
      const std::string& script = scripts[random() % scripts.size()];
      return fmt::format(fmt::runtime(script), "abcd"[random() % 4], fmt::format("word{}", step));
    };
    const bool by_person = random() % 2 == 0;
    const std::string script = fill(by_person ? persons : planners);
    story += fmt::format("{}: {}\n", by_person ? "person" : "planner", script);
    INFO("seed " << seed << '\n' << story);
    if (by_person) {
      box.person(script);
    } else {
      box.sh("sleep 0.012; " + script);
    }
    constexpr const char* k_look = "git status --short; grep -r . .env src | sort; ";
    const std::string fresh = box.shell(std::string(k_look) + "cat src/*").out;
    if (random() % 3 > 0) {
      REQUIRE(box.sh(std::string(k_look) + "make -s; cat build/all").out == fresh);
      REQUIRE(box.sh("make -s").err.empty());
      story += "planner: make -s\n";
    }
  }
}

}  // namespace
}  // namespace planguard::test
