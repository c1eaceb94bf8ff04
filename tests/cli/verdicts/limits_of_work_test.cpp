// A person's yes belongs to a piece of work: what ordinary events do to a session's limits.
#include <catch2/catch.hpp>

#include "cli/verdicts/gated.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

constexpr const char* k_scoped_plan = "---\nwrite_scope: [src/]\n---\n# Cache\n\n- [ ] Add the cache\n";

TEST_CASE_METHOD(Gated, "a policy that is briefly away opens nothing for good", "[!mayfail]") {
  REQUIRE(rule() == "gate");
  const std::string policy = read(".planguard.yaml");
  project_policy("");
  told();
  project_policy(policy);
  CHECK(rule() == "gate");
  CHECK(json({"status"})["sessions"][0]["handed_off"] == false);
  approve();
  CHECK(rule() == "unrestricted");
}

TEST_CASE("a reject leaves the approved write_scope in force", "[!mayfail]") {
  const Gated box("off");
  box.write(box.plan, k_scoped_plan);
  box.approve();
  if (GENERATE(true, false)) {
    REQUIRE(box.rule("a", "db/x.sql") == "outside-plan");
  }
  box.json({"plans", "reject", "--session", "a"});
  CHECK(box.rule("a", "db/x.sql") == "outside-plan");
  CHECK(box.rule() == "unrestricted");
}

TEST_CASE("a fork is bound as its origin is, whatever Build wrote into the plan", "[!mayfail]") {
  const Gated box("off", "written");
  box.write(box.plan, k_scoped_plan);
  box.told();
  box.write(box.plan, "---\nwrite_scope: ['**']\n---\n# Cache\n\n- [ ] Add the cache\n");
  const Json fork = {{"session", {{"forked_from", "a"}}}};
  CHECK(box.rule("fork", "db/x.sql", fork) == "outside-plan");
  box.context("fork", "build");
  CHECK(box.rule("fork", "db/x.sql") == "outside-plan");
  CHECK(box.rule("fork") == "unrestricted");
}

TEST_CASE_METHOD(Gated, "an agent's shell cannot give a session another plan", "[!mayfail]") {
  for (const std::string verb : {"adopt", "use"}) {
    CHECK(call("b", "shell", {{"command", "planguard plans " + verb + " other --session b"}})["rule"] ==
          "needs-person");
  }
}

TEST_CASE_METHOD(Gated, "a new session whose prompt names a plan is held or scoped by it", "[!mayfail]") {
  write(plan, k_scoped_plan);
  const bool approves = GENERATE(false, true);
  json({"plans", approves ? "approve" : "reject", "--session", "a"});
  const std::string words = GENERATE("Implement docs/plans/1700000000000-a.md.", "Do 1700000000000-a, please",
                                     "@./docs/plans/1700000000000-a.md");
  CHECK(prompt("b", words)["plan_file"] == plan);
  CHECK(rule("b") == (approves ? "unrestricted" : "gate"));
  CHECK(rule("b", "db/x.sql") == (approves ? "outside-plan" : "gate"));
}

TEST_CASE("a planner is told to save its plan wherever somebody waits for the file", "[!mayfail]") {
  const Sandbox box;
  CHECK_THAT(box.context("a", "plan")["context"].text(), Contains("only when the user asks"));
  box.project_policy(GENERATE("handoff: {require: approved}", "handoff: {gate: planned}"));
  CHECK_THAT(box.context("a", "plan")["context"].text(),
             Contains("save it there") && !Contains("only when the user asks"));
}

}  // namespace
}  // namespace planguard::test
