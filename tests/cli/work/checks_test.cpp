#include "cli/work/work.hpp"
#include "support/watching.hpp"

namespace planguard::test {
namespace {

struct Checked : Work {
  static std::string plan_with(const std::string& checks) {
    return "---\nchecks: " + checks + "\n---\n# Plan\n- [ ] Change `src/a.c`\n";
  }
  Outcome run_checks() const { return verify({"--session", "s", "--run"}); }
  std::string states() const {
    std::vector<std::string> found;
    const Json report = verify().json();
    for (const Json& check : report["checks"]) {
      found.push_back(check["state"].text());
    }
    return join(found, " ");
  }
};

TEST_CASE_METHOD(Checked, "a check's result holds for the files as they were, and no longer") {
  hand_off(plan_with("['grep -q cached src/a.c || { seq 9000; echo missing >&2; exit 3; }', 'true']"));
  CHECK(states() == "not-run not-run");
  const Outcome failed = run_checks();
  CHECK(failed.status == 2);
  CHECK(failed.json()["checks"][0]["exit_status"] == 3);
  CHECK_THAT(failed.json()["checks"][0]["output"].text(),
             Catch::EndsWith("9000\nmissing\n") && !Contains("\n100\n"));
  CHECK(states() == "failed passed");
  CHECK(verify().status == 0);
  CHECK_THAT(run({"plans", "verify", "--session", "s"}).out,
             Contains("| missing") && Contains("1 check passed, 1 check failed"));

  sh("echo cached >> src/a.c");
  CHECK(states() == "stale stale");
  CHECK(run_checks().status == 0);
  write(plan, replace_all(read(plan), "[ ]", "[x]"));
  sh("git commit -qam ours; touch src/a.c; echo x > run.log");
  CHECK(states() == "passed passed");
  add_teammate();
  teammate_pushes("echo x >> src/b.c");
  sh("git pull -q");
  CHECK(states() == "stale stale");
}

TEST_CASE_METHOD(Checked, "only checks that were approved or handed off run, and only when asked") {
  project_policy("handoff: {require: approved}");
  user_policy("shell: {scratch: false}");
  plan = plan_file("s");
  write(plan, plan_with("[touch ../agreed]"));
  CHECK_THAT(run_checks().err, Contains("approved or handed off"));
  CHECK_THAT(verify({"--file", plan, "--run"}).err, Contains("approved or handed off"));
  json({"plans", "approve", "--session", "s"});
  context("s", "build");
  write(plan, plan_with("[touch ../smuggled]"));
  context("s", "build");
  verify();
  run({"status"});
  CHECK_FALSE(exists("../agreed"));
  CHECK(run_checks().status == 0);
  CHECK(exists("../agreed"));
  CHECK_FALSE(exists("../smuggled"));
}

TEST_CASE_METHOD(Checked, "a check runs on a throwaway layer where there is one") {
  hand_off(plan_with("['echo x >> src/b.c && grep -q x src/b.c']"));
  const bool has_layer = run({"exec", "--scratch", "--", "touch", "trial"}).status == 0;
  CHECK(run_checks().status == 0);
  CHECK(read("src/b.c") == (has_layer ? "src/b.c\n" : "src/b.c\nx\n"));
  CHECK(states() == (has_layer ? "passed" : "stale"));
}

TEST_CASE_METHOD(Checked, "a check that takes too long is stopped, with all that it started") {
  user_policy(GENERATE("shell: {scratch: false}", "shell: {scratch: true}"));
  hand_off(plan_with("['sleep 600 & echo $!; wait']"));
  const Outcome outcome = verify({"--session", "s", "--run", "--timeout", "2"});
  CHECK(outcome.status == 2);
  const Json check = outcome.json()["checks"][0];
  CHECK(check["stopped"] == "It was stopped after 2 s.");
  const auto sleeper = parse_integer(trim(check["output"].text()));
  REQUIRE(sleeper);
  CHECK(eventually([&] { return !is_alive(static_cast<pid_t>(sleeper.value_or(0))); }));
}

TEST_CASE_METHOD(Checked, "checks that cannot be read are no proof, and say why") {
  hand_off(plan_with("\n  - echo note: done"));
  CHECK_THAT(verify().out, Contains("checks cannot be read"));
  CHECK_THAT(run_checks().err, Contains("in quotes"));
}

}  // namespace
}  // namespace planguard::test
