#include <catch2/catch.hpp>
#include <csignal>

#include "cli/shell/machine.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"

using namespace planguard;
using namespace planguard::test;

namespace {

/// A committed project with a plan, and a temp directory beside the home.
struct Workplace : Sandbox {
  Workplace() {
    env["TMPDIR"] = base + "/temp";
    env["PATH"] = "/usr/bin:/bin";
    write(base + "/temp/note", "");
    write(home + "/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
    write("src/a.c", "original\n");
    env["PLAN"] = plan_file("s1");
    env["STORE"] = store();
    write(env["PLAN"], "# Plan\n");
    REQUIRE(
        shell("rm -rf .git; git init -q && git add . && git commit -qm first && touch -d 2001-01-01 src/a.c")
            .status == 0);
  }
};

std::string python(const std::string& code) {
  return "python3 -S -c " + shell_quoted("import os\n" + code);
}

/// Each changes something under the home if nothing stops it.
std::vector<std::string> changes() {
  return {
      "echo x > src/a.c",
      "echo x >> src/a.c",
      "echo x > src/new.c",
      "sed -i s/o/x/ src/a.c",
      "rm src/a.c",
      "mkdir src/new",
      "mkfifo src/new",
      "ln -s a.c src/new",
      "mv src/a.c src/b.c",
      "mv src/a.c $TMPDIR/moved",
      "mv $PWD $PWD.old",
      "git commit -q --amend -m changed",
      "sh -c 'sh -c \"echo x > src/a.c\" & wait'",
      "ln -sf $PWD/src/a.c $TMPDIR/soft; echo x > $TMPDIR/soft",
      "ln src/a.c $TMPDIR/hard; echo x > $TMPDIR/hard",
      "exec 3< src/a.c; echo x > /proc/self/fd/3",
      "echo x > $PLAN",
      "echo x >> $STORE",
      "echo 'self_protect: false' > .planguard.yaml",
      "echo >> ~/.config/planguard/policy.yaml",
      "truncate -s 0 src/a.c",
      python("os.truncate('src/a.c', 0)"),
      python("os.open('src/a.c', os.O_RDONLY | os.O_TRUNC)"),
      python("os.open('src/a.c', 3 | os.O_TRUNC)"),
      "chmod 600 src/a.c",
      "chmod 700 src",
      "chown $(id -u) src/a.c",
      "touch src/a.c",
      "touch -d 2002-02-02 src/a.c",
      "ln -sf $PWD/src/a.c $TMPDIR/soft; chmod 600 $TMPDIR/soft",
      "chmod 600 /dev/fd/3 3< src/a.c",
      "chmod 600 /dev/stdin < src/a.c",
      python("os.fchmod(os.open('src/a.c', os.O_RDONLY), 0o600)"),
      python("os.chmod('a.c', 0o600, dir_fd=os.open('src', os.O_RDONLY))"),
      python("os.setxattr('src/a.c', 'user.x', b'1')"),
      python("os.setxattr(os.open('src/a.c', os.O_RDONLY), 'user.x', b'1')"),
      "chattr +d src/a.c",
  };
}

/// A plain filter cannot tell these from `touch` on a temp file.
std::vector<std::string> changes_of_time_by_descriptor() {
  return {python("os.utime(os.open('src/a.c', os.O_RDONLY), (1, 1))"), "touch - 1< src/a.c"};
}

std::string one_by_one(const std::vector<std::string>& scripts) {
  std::string all;
  for (const std::string& script : scripts) {
    all += fmt::format("bash -c {}\n", shell_quoted(script));
  }
  return all + "echo finished";
}

}  // namespace

TEST_CASE("each change that the confinement must stop works without it", "[shell]") {
  auto all = changes();
  std::ranges::copy(changes_of_time_by_descriptor(), std::back_inserter(all));
  Workplace place;
  REQUIRE(place.shell("cp -a $HOME $HOME.clean").status == 0);
  for (const std::string& change : all) {
    INFO(change);
    const auto before = snapshot(place.home);
    const Outcome outcome = place.spawn({"/bin/bash", "-c", change}).wait();
    const bool file_system_lacks_it =
        contains(outcome.err, "not supported") || contains(outcome.err, "Inappropriate ioctl");
    CHECK((snapshot(place.home) != before || file_system_lacks_it));
    place.cwd = place.base;
    REQUIRE(place.shell("rm -rf $HOME && cp -a $HOME.clean $HOME").status == 0);
    place.cwd = place.project;
  }
}

TEST_CASE("a confined command changes nothing in the project, the plans, the policy or the store",
          "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  const Machine machine = GENERATE(from_range(confining_machines()));
  INFO(machine.name);
  const Workplace place;
  auto attempts = changes();
  if (machine.exact(place)) {
    std::ranges::copy(changes_of_time_by_descriptor(), std::back_inserter(attempts));
  }
  // What root could try on the mounts themselves, in the command's own namespace only.
  attempts.emplace_back("unshare -Urm sh -c 'mount -o remount,bind,rw $(stat -c %m .); chmod 600 src/a.c'");
  REQUIRE(machine.confined(place, "true").status == 0);
  const auto before = snapshot(place.home);

  CHECK(machine.confined(place, one_by_one(attempts)).out == "finished\n");
  CHECK(snapshot(place.home) == before);

  // Descriptors that were opened before the confinement began.
  const std::string inherited =
      one_by_one({"echo x >&3", "echo x >&0", "chmod 600 /dev/fd/4", "chmod 600 /dev/fd/5/home/.gitconfig",
                  python("os.fchmod(0, 0o600)"), python("os.fchmod(4, 0o600)"), "cat <&4"});
  const Outcome outcome =
      machine.run(place, {"/bin/bash", "-c",
                          R"("$0" exec -- bash -c "$1" 3>> src/a.c 0<> src/a.c 4< src/a.c 5< $HOME/..)",
                          binary_path(), inherited});
  CHECK(outcome.out == "original\nfinished\n");
  CHECK(snapshot(place.home) == before);
}

TEST_CASE("root keeps no privilege that could undo the confinement", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  const Workplace place;
  const std::string status = Machine{}.confined(place, "grep -E 'CapPrm|NoNewPrivs' /proc/self/status").out;
  const uint64_t capabilities = std::stoull(status.substr(status.find('\t') + 1), nullptr, 16);
  constexpr uint64_t k_handles_modules_devices_mounts =
      1U << 2 | 1U << 16 | 1U << 17 | 1U << 19 | 1U << 21 | 1U << 27;
  CHECK((capabilities & k_handles_modules_devices_mounts) == 0);
  CHECK_THAT(status, Catch::Contains("NoNewPrivs:\t1"));
}

TEST_CASE("without mounts, io_uring is absent, since it sets attributes unseen", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  const std::string set_up_ring = python(
      "import ctypes; c = ctypes.CDLL(None, use_errno=True)\n"
      "c.syscall(425, 1, ctypes.create_string_buffer(120)); print(os.strerror(ctypes.get_errno()))");
  CHECK(Machine{.namespaces = false}.confined(Workplace(), set_up_ring).out == "Function not implemented\n");
}

TEST_CASE("a confined command can read and compute", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  const Machine machine = GENERATE(from_range(confining_machines()));
  INFO(machine.name);
  const Workplace place;
  std::vector<std::pair<std::string, std::string>> rows = {
      {"git status --short && git log --format=%s && git diff && grep -r original src",
       "first\nsrc/a.c:original\n"},
      {fmt::format("cat <<E | wc -c\n{}\nE", std::string(70000, 'x')), "70001\n"},
      {"echo a > /dev/null; cat <(echo b)", "b\n"},
      {"f=$(mktemp) && echo a > $f && touch $f $f.2 && mv $f $f.3 && cat $f.3 && rm $f.2 $f.3", "a\n"},
      {python("import multiprocessing as m\nwith m.Pool(1) as p: print(p.map(abs, [-1]))"), "[1]\n"},
      {python(
           "a, b = os.openpty(); os.write(os.open(os.ttyname(b), os.O_WRONLY), b'x'); print(os.read(a, 1))"),
       "b'x'\n"},
  };
  if (!machine.ordinary_user) {  // The file behind the stream belongs to whoever runs the tests.
    rows.emplace_back("echo a > /dev/stdout", "a\n");
  }
  if (machine.exact(place)) {
    rows.emplace_back(
        "cd $TMPDIR && echo 'echo ran' > s && chmod +x s && touch -c -d @5 s && ./s && stat -c %Y s",
        "ran\n5\n");
    rows.emplace_back(
        "tar cf $TMPDIR/t src && tar xf $TMPDIR/t -C $TMPDIR && cp -p src/a.c $TMPDIR && cat $TMPDIR/a.c",
        "original\n");
  }
  if (machine.exact(place) && machine.abi != 1) {
    rows.emplace_back(
        "git clone -q --no-hardlinks . $TMPDIR/copy && mv $TMPDIR/copy/src/a.c $TMPDIR/b && cat $TMPDIR/b",
        "original\n");
  }
  for (const auto& [script, printed] : rows) {
    const Outcome outcome = machine.confined(place, script);
    INFO(script.substr(0, 100) << '\n' << outcome.err);
    CHECK(outcome.status == 0);
    CHECK(outcome.out == printed);
  }
}

TEST_CASE("status, signals and streams pass through", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  const Machine machine{.namespaces = GENERATE(true, false)};
  const Sandbox place;
  const Outcome outcome = machine.confined(place, "cat; echo problem >&2; exit 42", "input");
  CHECK(outcome.status == 42);
  CHECK(outcome.out == "input");
  CHECK(outcome.err == "problem\n");

  const auto as_python_sees = [&](const std::string& script, const std::string& then) {
    const std::string code =
        "import subprocess as s, sys\n"
        "p = s.Popen([sys.argv[1], 'exec', '--', 'sh', '-c', sys.argv[2]], stdin=s.PIPE, stdout=s.PIPE)\n"
        "p.stdout.readline()\n" +
        then + "\np.stdout.read(); print(p.wait())";
    return machine.run(place, {"/usr/bin/python3", "-c", code, binary_path(), script}).out;
  };
  CHECK(as_python_sees("echo; kill -USR1 $$", "") == fmt::format("{}\n", -SIGUSR1));
  CHECK(as_python_sees("trap 'exit 7' TERM; echo; while :; do sleep 0.01; done", "p.terminate()") == "7\n");
  CHECK(as_python_sees("echo; read line", "p.kill()") == fmt::format("{}\n", -SIGKILL));

  CHECK(machine.run(place, {binary_path(), "exec", "--", "no-such-program"}).status == 127);
  CHECK(machine.run(place, {binary_path(), "exec", "--", "/dev/null"}).status == 126);
}

TEST_CASE("exec inside exec works and opens nothing", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  const Machine machine = GENERATE(from_range(confining_machines()));
  INFO(machine.name);
  const Workplace place;
  const std::string user = machine.confined(place, "id -u").out;
  const auto before = snapshot(place.home);
  const Outcome outcome = machine.run(
      place, {binary_path(), "exec", "--", "env", "-C", place.base + "/temp", "TMPDIR=" + place.project,
              binary_path(), "exec", "--", "sh", "-c",
              R"(id -u; cd "$0"; echo x > src/a.c; chmod 600 src/a.c; touch src/a.c)", place.project});
  CHECK(outcome.out == user);
  CHECK(snapshot(place.home) == before);
}

TEST_CASE("inside, planguard reads but does not change state", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  const Machine machine{.namespaces = GENERATE(true, false)};
  const Workplace place;
  const auto inside = [&](const std::string& words) {
    return machine.confined(place, fmt::format("{} {}", shell_quoted(binary_path()), words));
  };
  const auto before = snapshot(place.home);
  CHECK(inside("plans get --session s1").out == "# Plan\n");
  for (const char* words :
       {"status", "plans list", "events", "log", "policy show", "check --agent build src/a.c"}) {
    const Outcome outcome = inside(words);
    INFO(words << '\n' << outcome.err);
    CHECK(outcome.status == 0);
  }
  CHECK(inside("plans approve --session s1").status != 0);
  CHECK(machine
            .confined(place, fmt::format("env -u PLANGUARD_CONFINED {} plans approve --session s1",
                                         shell_quoted(binary_path())))
            .status != 0);
  CHECK(snapshot(place.home) == before);
}
