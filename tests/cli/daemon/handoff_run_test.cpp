#include <catch2/catch.hpp>
#include <csignal>

#include "policy/base/text.hpp"
#include "support/watching.hpp"

namespace planguard::test {
namespace {

void run_at_handoff(const Watched& box, const Texts& argv, const std::string& more = "") {
  box.user_policy(fmt::format("handoff:\n  run: {}\n{}", json_text(argv), more));
}

/// Each run adds its pid to the file `runs`.
void script_at_handoff(const Watched& box, const std::string& script, const std::string& more = "") {
  run_at_handoff(box, {"sh", "-c", "echo $$ >> runs; " + script}, more);
}

std::string hand_off(const Watched& box, const std::string& session = "s1") {
  std::string plan = box.plan_file(session);
  box.write(plan, "# Plan\n");
  REQUIRE(box.context(session, "build")["handoff"] == true);
  return plan;
}

size_t runs(const Watched& box) {
  return occurrences(box.read("runs"), "\n");
}

/// The pid on the first line of a file, once it is there.
int pid_in(const Watched& box, const std::string& file) {
  REQUIRE(eventually([&] { return contains(box.read(file), "\n"); }));
  return std::stoi(box.read(file));
}

Json wait_for_state(const Watched& box, const std::string& state) {
  REQUIRE(eventually([&] {
    const Json listed = box.health()["handoffs"];
    return listed.size() == 1 && listed[0]["state"] == state;
  }));
  return box.health()["handoffs"][0];
}

bool all_succeed(const Watched& box) {
  return eventually([&] { return box.health()["handoffs"].empty(); });
}

}  // namespace

TEST_CASE("handoff.run gets the event, in the project root, with no shell in between", "[handoff-run]") {
  Watched box;
  const std::string odd_name = "$(touch pwned); *.json";
  run_at_handoff(box, {"tee", "-a", odd_name});
  box.cwd = box.home;
  const Process watcher = box.start_watcher();
  box.cwd = box.project;
  hand_off(box);
  REQUIRE(all_succeed(box));
  CHECK(parse_json(box.read(odd_name), "the event") == box.events("handoff")[0]);
  CHECK_FALSE(box.exists("pwned"));
  CHECK(box.read(box.home + "/.local/state/planguard/handoff.log") == box.read(odd_name));
}

TEST_CASE("watch --once runs a due command once, even under a broken project policy", "[handoff-run]") {
  Watched box;
  script_at_handoff(box, "printf %s \"$PLANGUARD_AGENT\" > agent");
  const std::string plan = hand_off(box);
  CHECK(box.health()["handoffs"][0]["state"] == "pending");
  box.project_policy("plans: [broken\n");
  box.env["PLANGUARD_AGENT"] = "plan";
  CHECK(contains(box.run({"watch", "--once"}).out, "Ran handoff.run for " + plan));
  CHECK(box.json({"watch", "--once"})["handoffs"].empty());
  CHECK(runs(box) == 1);
  CHECK(box.read("agent").empty());
}

TEST_CASE("a failing command is tried three times", "[handoff-run]") {
  Watched box;
  const Process watcher = box.start_watcher({"--timing", "retry=10"});
  SECTION("and given up") {
    script_at_handoff(box, "exit 7");
    hand_off(box);
    CHECK(wait_for_state(box, "failed")["outcome"] == "exit status 7");
    CHECK(runs(box) == 3);
  }
  SECTION("unless it recovers") {
    script_at_handoff(box, "test $(wc -l < runs) = 2");
    hand_off(box);
    CHECK(all_succeed(box));
    CHECK(runs(box) == 2);
  }
  SECTION("also if it does not exist") {
    run_at_handoff(box, {"no-such-program"});
    hand_off(box);
    const Json run = wait_for_state(box, "failed");
    CHECK(run["attempts"] == 3);
    CHECK(contains(run["outcome"].text(), "cannot run no-such-program"));
  }
}

TEST_CASE("a command past its time limit is killed with its children", "[handoff-run]") {
  Watched box;
  script_at_handoff(box, "trap '' TERM; sleep 600 & echo $! > child; wait", "  timeout: 2\n");
  hand_off(box);
  const Json report = box.json({"watch", "--once"});
  CHECK(report["handoffs"][0]["outcome"] == "timed out after 2 s");
  CHECK(eventually([&] { return !is_alive(pid_in(box, "child")) && !is_alive(pid_in(box, "runs")); }));
}

TEST_CASE("what a successful command leaves in the background stays", "[handoff-run]") {
  Watched box;
  script_at_handoff(box, "sleep 600 & echo $! > child");
  hand_off(box);
  box.json({"watch", "--once"});
  const int child = pid_in(box, "child");
  CHECK(box.health()["handoffs"].empty());
  REQUIRE(is_alive(child));
  kill(child, SIGKILL);
}

TEST_CASE("a slow command blocks nothing, and no other process runs it meanwhile", "[handoff-run]") {
  Watched box;
  script_at_handoff(box, "until test -e gate; do sleep 0.05; done");
  const Process watcher = box.start_watcher();
  hand_off(box);
  pid_in(box, "runs");
  box.catch_up();
  CHECK(box.json({"watch", "--once"})["handoffs"].empty());
  hand_off(box, "s2");
  REQUIRE(eventually([&] { return runs(box) == 2; }));
  box.write("gate", "");
  CHECK(all_succeed(box));
  CHECK(runs(box) == 2);
}

TEST_CASE("a command ends with its watcher, and the next watcher runs it again", "[handoff-run]") {
  Watched box;
  script_at_handoff(box, "test -e gate || { sleep 600 & echo $! > child; wait; }");
  Process first = box.start_watcher();
  hand_off(box);
  const int child = pid_in(box, "child");
  first.stop(GENERATE(SIGKILL, SIGTERM));
  CHECK(eventually([&] { return !is_alive(child); }));
  box.write("gate", "");
  const Process second = box.start_watcher();
  CHECK(all_succeed(box));
  CHECK(runs(box) == 2);
}

TEST_CASE("a handoff that waited long for a watcher is skipped, visibly", "[handoff-run]") {
  Watched box;
  script_at_handoff(box, "true");
  hand_off(box);
  box.connect().run("UPDATE handoff_runs SET due = due - 11 * 60 * 1000");
  const Process watcher = box.start_watcher();
  CHECK(wait_for_state(box, "skipped")["outcome"] == "it waited 11 minutes for a watcher");
  CHECK(contains(box.run({"watch", "status"}).out, "skipped"));
  CHECK(contains(box.log(), "was skipped"));
  CHECK(runs(box) == 0);
}

TEST_CASE("a handoff from before the date was set back is run at once", "[handoff-run]") {
  Watched box;
  script_at_handoff(box, "true");
  hand_off(box);
  box.connect().run("UPDATE handoff_runs SET due = due + 60 * 60 * 1000");
  box.json({"watch", "--once"});
  CHECK(runs(box) == 1);
}

TEST_CASE("each project has the user policy of its host, whatever the watcher's environment",
          "[handoff-run]") {
  Watched box;
  script_at_handoff(box, "echo usual > which");
  box.project_policy("");
  box.cwd = box.home;
  const Process watcher = box.start_watcher();
  box.cwd = box.project;
  box.env["XDG_CONFIG_HOME"] = box.home + "/work";
  const std::string policy = box.home + "/work/planguard/policy.yaml";
  const std::string rest = "watch: {autostart: false}\nhandoff: {run: [sh, -c, 'echo work > which']}\n";
  box.write(policy, rest);
  hand_off(box);
  REQUIRE(all_succeed(box));
  CHECK(box.read("which") == "work\n");

  box.save_by_rename(policy, rest + "plans: {directory: moved}\n");
  box.write("moved/a.md", "one");
  CHECK(box.records("moved/a.md", {"one"}));
}

TEST_CASE("a handoff that the watcher itself records is run too", "[handoff-run]") {
  Watched box;
  script_at_handoff(box, "true");
  const Process watcher = box.start_watcher();
  const std::string plan = box.plan_file("s1");
  REQUIRE(box.context("s1", "build")["handoff"] == false);
  box.write(plan, "# Late\n");
  CHECK(eventually([&] { return runs(box) == 1; }));
}

TEST_CASE("a command is not run for a plan that has stopped being fit to build", "[handoff-run]") {
  Watched box;
  script_at_handoff(box, "true");
  box.project_policy("plans: {directory: docs/plans}\nhandoff: {require: approved, trigger: auto}");
  box.json({"plans", "create", "cache", "--file", "-"}, "- [ ] one\n- [ ] two\n");
  box.json({"plans", "approve", "cache"});
  const auto [change, outcome] = GENERATE(table<std::string, std::string>({
      {"echo more >> docs/plans/cache.md", "by then the plan was a draft"},
      {"echo more >> docs/plans/cache.md; echo [ > .planguard.yaml", "by then the plan was a draft"},
      {"rm docs/plans/cache.md", "by then the plan was gone or blank"},
      {"sed -i 's/\\[ ]/[x]/' docs/plans/cache.md", "by then the plan was done"},
      {"sed -i '1s/\\[ ]/[x]/' docs/plans/cache.md", "exit status 0"},
  }));
  CAPTURE(change);
  REQUIRE(box.shell(change).status == 0);
  CHECK(box.json({"watch", "--once"})["handoffs"][0]["outcome"] == outcome);
  CHECK(runs(box) == (outcome == "exit status 0" ? 1 : 0));
}

TEST_CASE("status tells of a command that did not succeed", "[handoff-run]") {
  Watched box;
  script_at_handoff(box, "exit 7");
  CHECK_FALSE(contains(box.run({"status"}).out, "handoff"));
  hand_off(box);
  box.json({"watch", "--once"});
  CHECK(contains(box.run({"status"}).out, "1 handoff command has not succeeded"));
  CHECK(box.json({"status"})["watcher"]["unfinished_handoffs"] == 1);
}

}  // namespace planguard::test
