#include <unistd.h>

#include <catch2/catch.hpp>

#include "cli/shell/users.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

/// Runs `script` in a namespace that may have mounts of its own. There `plan` runs a planner's command.
Outcome with_own_mounts(const Planner& box, const std::string& script) {
  const std::string whole = fmt::format(
      "planguard={}; plan() {{ \"$planguard\" exec --scratch --session s1 -- sh -c \"$1\"; }}; {}",
      shell_quoted(binary_path()), script);
  return box.spawn({"/usr/bin/unshare", "--user", "--map-root-user", "--mount", "sh", "-c", whole}).wait();
}

TEST_CASE("a planner's git works with LFS, and explains a partial clone", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Planner box({.namespaces = GENERATE(true, false)});
  SECTION("LFS") {
    REQUIRE(box.shell("git lfs install && git lfs track '*.bin' && echo one > a.bin && git add . && "
                      "git commit -qm big && echo two > a.bin")
                .status == 0);
    const auto before = snapshot(box.project);
    const Outcome status = box.sh("git status --short && git diff --name-only");
    INFO(status.err);
    CHECK(status.out == " M a.bin\na.bin\n");
    CHECK(snapshot(box.project) == before);
  }
  SECTION("a clone without blobs") {
    REQUIRE(box.shell("for n in 1 2; do echo $n > src/a.c; git commit -qam $n; done && git config "
                      "uploadpack.allowFilter true && "
                      "mv .git ../origin && git clone -q --filter=blob:none file://$HOME/origin ../clone && "
                      "mv ../clone/.git .")
                .status == 0);
    CHECK_THAT(box.sh("git log -p").err, Contains("planguard: this is a partial clone"));
    CHECK(box.sh("git log --name-only --no-renames").status == 0);
  }
}

TEST_CASE("a planner that fills the disk gives the space back", "[shell]") {
  if (!can_layer()) {
    return;
  }
  const Planner box;
  const Outcome outcome = with_own_mounts(
      box,
      "mount -t tmpfs -o size=8m tmpfs ~/.local/state && plan 'mkdir build; echo kept > build/small' && "
      "plan 'cat build/small; head -c 9M /dev/zero > build/big'; plan 'ls build'; du -sm ~/.local/state | "
      "cut -f1");
  if (contains(outcome.err, "this shell is read-only")) {
    WARN("skipped: tmpfs has no user.* attributes before Linux 6.6");
    return;
  }
  CHECK_THAT(outcome.err, Contains("planguard: the disk is nearly full"));
  CHECK_THAT(outcome.out, Catch::Matches("kept\n[01]\n"));
}

TEST_CASE("where the layer could not serve, builds go to the temp folder and doctor warns", "[shell]") {
  if (!can_layer()) {
    return;
  }
  constexpr const char* k_build_script = "mkdir -p \"${CARGO_TARGET_DIR:?}\" && echo built";
  const Planner box;
  const auto [mounts, warning] = GENERATE(table<std::string, std::string>(
      {{"mkdir target && mount -t tmpfs tmpfs target", "/target is a mount of its own"},
       {"mount -t ramfs ramfs ~/.local/state", "has no user.* attributes"}}));
  CHECK_THAT(
      with_own_mounts(box, fmt::format("{} && plan '{}' && \"$planguard\" doctor", mounts, k_build_script))
          .out,
      Catch::StartsWith("built\n") && Contains(warning));
}

TEST_CASE("a project of a supplementary group gets no layer, which could not change its files", "[shell]") {
  if (!can_layer() || geteuid() != 0) {
    return;
  }
  const Planner box({.ordinary_user = true});
  REQUIRE(box.shell("chgrp -R 1234 .").status == 0);
  CHECK(box.sh("mkdir -p \"${CARGO_TARGET_DIR:?}\"").status == 0);
  CHECK_THAT(box.machine.run(box, {binary_path(), "doctor"}).out,
             Contains("a group that is not your main one"));
}

TEST_CASE("ssh distrusts root's config in an ordinary user's shell, and the hint works", "[shell]") {
  if (!can_layer() || geteuid() != 0) {
    return;
  }
  const Sandbox box;
  box.write("config", "Include /etc/ssh/ssh_config\n");
  REQUIRE(box.shell(fmt::format("cp {} ~/planguard && chown -R daemon: ~/..", shell_quoted(binary_path())))
              .status == 0);
  // Not as nobody, who would take root's files for its own. With -G, ssh only prints its settings.
  const auto reads = [&](const char* config) {
    return box.shell(
        fmt::format("setpriv --reuid daemon --regid daemon --clear-groups ~/planguard exec --scratch -- ssh "
                    "-G -F {} example.invalid",
                    config));
  };
  CHECK_THAT(reads("config").err, Contains("Bad owner") && Contains("`ssh -F /dev/null`"));
  CHECK(reads("/dev/null").status == 0);
}

TEST_CASE("tools that keep state in a fresh home are pointed at the temp folder", "[shell]") {
  if (!can_layer()) {
    return;
  }
  Planner box;
  box.env["MAVEN_OPTS"] = "-Xmx1g";
  CHECK_THAT(box.sh("mkdir -p \"${CHROME_CONFIG_HOME:?}\" && echo $MAVEN_OPTS").out,
             Catch::StartsWith("-Dmaven.repo.local=" + box.base + "/temp/") && Catch::EndsWith(" -Xmx1g\n"));
  box.write("../.m2/repository/a.jar", "");
  CHECK(box.sh("touch ~/.m2/repository/b.jar && echo $MAVEN_OPTS").out == "-Xmx1g\n");
}

}  // namespace
}  // namespace planguard::test
