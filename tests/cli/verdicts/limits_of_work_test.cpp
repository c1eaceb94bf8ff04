// A person's yes belongs to a piece of work: what ordinary events do to a session's limits.
#include <catch2/catch.hpp>

#include <filesystem>
#include "cli/verdicts/gated.hpp"
#include "policy/base/text.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

constexpr const char* k_scoped_plan = "---\nwrite_scope: [src/]\n---\n# Cache\n\n- [ ] Add the cache\n";

TEST_CASE_METHOD(Gated, "a policy that is briefly away opens nothing for good") {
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

TEST_CASE("a reject leaves the approved write_scope in force") {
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

TEST_CASE("a fork is bound as its origin is, whatever Build wrote into the plan") {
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

TEST_CASE_METHOD(Gated, "an agent's shell cannot give a session another plan") {
  for (const std::string verb : {"adopt", "use"}) {
    CHECK(call("b", "shell", {{"command", "planguard plans " + verb + " other --session b"}})["rule"] ==
          "needs-person");
  }
}

TEST_CASE_METHOD(Gated, "a new session whose prompt names a plan is held or scoped by it") {
  write(plan, k_scoped_plan);
  const bool approves = GENERATE(false, true);
  json({"plans", approves ? "approve" : "reject", "--session", "a"});
  const std::string words =
      GENERATE("Implement docs/plans/1700000000000-a.md.", "Do 1700000000000-a, please",
               "@./docs/plans/1700000000000-a.md", "Do **docs/plans/1700000000000-a.md**",
               "“./docs/plans/1700000000000-a.md”", "实现docs/plans/1700000000000-a.md");
  CHECK(prompt("b", words)["plan_file"] == plan);
  CHECK(rule("b") == (approves ? "unrestricted" : "gate"));
  CHECK(rule("b", "db/x.sql") == (approves ? "outside-plan" : "gate"));
}

TEST_CASE_METHOD(Gated, "of two plans that a prompt names, the unapproved one binds") {
  write("docs/plans/good-one.md", "# Good\n- [ ] One\n");
  json({"plans", "approve", "good-one"});
  prompt("b", "Implement 1700000000000-a in the style of docs/plans/good-one.md");
  CHECK(rule("b") == "gate");
}

TEST_CASE_METHOD(Gated,
                 "a session that is finished or released is held or scoped by the next plan that it names") {
  const bool is_released = GENERATE(false, true);
  const bool approves = GENERATE(false, true);
  if (is_released) {
    context("b", "build");
    json({"plans", "release", "--session", "b"});
  } else {
    approve();
    prompt("b", "Implement 1700000000000-a");
    write(plan, "# Cache\n\n- [x] Add the cache\n");
  }
  write("docs/plans/next-one.md", k_scoped_plan);
  json({"plans", "reject", "next-one"});
  if (approves) {
    json({"plans", "approve", "next-one"});
  }
  REQUIRE(rule("b", "db/x.sql") == "unrestricted");
  prompt("b", "Now implement docs/plans/next-one.md");
  CHECK(rule("b") == (approves ? "unrestricted" : "gate"));
  CHECK(rule("b", "db/x.sql") == (approves ? "outside-plan" : "gate"));
}

TEST_CASE_METHOD(Gated, "finishing a scoped plan and naming another leaves no scope without a person") {
  write(plan, k_scoped_plan);
  approve();
  REQUIRE(rule() == "unrestricted");
  json({"plans", "status", "--session", "a", "done"});
  CHECK_THAT(told(), Contains("write_scope"));
  write("docs/plans/next-one.md", "# Next\n- [ ] One\n");
  json({"plans", "approve", "next-one"});
  prompt("a", "Now implement docs/plans/next-one.md");
  CHECK(rule("a", "db/x.sql") == "gate");
}

TEST_CASE_METHOD(Gated, "a mention points no planner at an approved plan, and warns it of a draft") {
  const bool approves = GENERATE(false, true);
  if (approves) {
    approve();
  }
  const Json reply = prompt("b", "Plan a logout in the style of docs/plans/1700000000000-a.md", "plan");
  CHECK((reply["plan_file"] == plan) == !approves);
  CHECK(contains(reply["context"].text(), "do not write over it") == !approves);
}

TEST_CASE_METHOD(
    Gated, "an approved plan that was mentioned does not cover for the next, with or without its date") {
  approve();
  write("docs/plans/2026-01-31-next-one.md", "# Next\n- [ ] One\n");
  prompt("b", "Summarise docs/plans/1700000000000-a.md");
  REQUIRE(rule("b") == "unrestricted");
  const Json reply =
      prompt("b", GENERATE("Now implement 2026-01-31-next-one", "Implement the next-one plan"));
  CHECK(rule("b") == "gate");
  CHECK_THAT(reply["notice"].text(), Contains("A prompt named that plan") && Contains("release"));
}

TEST_CASE_METHOD(Gated, "another plan's name is not taken for a note") {
  write("docs/plans/next-one.md", "# Next\n- [ ] One\n");
  CHECK_THAT(type("approve next-one"), Contains("nothing was decided"));
  CHECK(rule() == "gate");
  type("approve one");
  CHECK(rule() == "unrestricted");
}

TEST_CASE_METHOD(Gated, "a reject stops a build whose plan is stashed") {
  approve();
  REQUIRE(rule() == "unrestricted");
  const std::string text = read(plan);
  std::filesystem::remove(plan);
  json({"plans", "reject", "--session", "a", "Stop"});
  CHECK(rule() == "gate");
  write(plan, text);
  CHECK(rule() == "gate");
}

TEST_CASE("a prompt that names an approved plan frees no session") {
  const bool has_planned = GENERATE(false, true);
  const Gated box(has_planned ? "planned" : "all");
  box.approve();
  if (has_planned) {
    box.context("b", "plan");
  }
  const Json reply = box.prompt("b", "Implement 1700000000000-a");
  CHECK(box.rule("b") == "gate");
  CHECK_THAT(reply["notice"].text(), Contains("use 1700000000000-a"));
  box.type("use 1700000000000-a", "b");
  CHECK(box.rule("b") == "unrestricted");
}

TEST_CASE_METHOD(Gated, "a prompt takes no plan that it does not name, and no finished one") {
  write("docs/plans/README.md", "# Our plans\n");
  write("README.md", "# Shop\n");
  write("docs/plans/old-work.md", "# Old\n- [x] Done long ago\n");
  int session = 0;
  for (const char* words :
       {"Fix the README", "Fix README.md", "See docs/plans/old-work.md", "1700000000000-abc",
        "Open src/1700000000000-a.md", "Compile 1700000000000-a.c"}) {
    const std::string id = fmt::format("new-{}", ++session);
    CAPTURE(words);
    prompt(id, words);
    CHECK(rule(id) == "unrestricted");
  }
}

TEST_CASE_METHOD(Gated, "a new session is told of the plans under way, and shown none of their tasks") {
  write(plan, "# Cache\n\n- [x] One\n- [ ] Secret task\n- [ ] Three\n");
  const bool approves = GENERATE(false, true);
  if (approves) {
    approve();
  }
  const Json reply = prompt("b", "continue where we left off");
  CHECK_THAT(reply["context"].text(), Contains(plan) && Contains("1/3") && !Contains("Secret task"));
  CHECK(contains(reply["context"].text(), "not approved") == !approves);
  CHECK_THAT(reply["notice"].text(), Contains("use 1700000000000-a"));
  CHECK(context("b", "build")["context"] == reply["context"]);
}

TEST_CASE_METHOD(Gated, "a session that returns to Plan after its plan is done gets a new plan") {
  approve();
  told();
  write(plan, "# Cache\n\n- [x] Add the cache\n");
  const std::string next = prompt("a", "Add a search box", "plan")["plan_file"].text();
  CHECK_THAT(next, Catch::EndsWith("-add-a-search-box.md"));
  CHECK(try_write("a", "plan", plan).status == 2);
  write(next, "# Search\n\n- [ ] Add it\n");
  CHECK(rule() == "gate");
  CHECK(json({"plans", "get", plan})["plan"]["status"] == "done");
  CHECK(json({"plans", "history", next})["decisions"].empty());
}

TEST_CASE("under `gate: all` Build finishes its turn after its plan is done or gone") {
  const Gated box("all");
  box.approve();
  box.prompt("a", "Go");
  const bool ticks = GENERATE(true, false);
  const std::string text = box.read(box.plan);
  ticks ? box.write(box.plan, "# Cache\n\n- [x] Add the cache\n") : void(std::filesystem::remove(box.plan));
  CHECK_THAT(box.told(), Contains(ticks ? "finished" : "gone") && !Contains("awaits"));
  CHECK(box.call("a", "shell", {{"command", "git commit"}})["confine"] == false);
  CHECK(box.rule() == "unrestricted");

  const Json reply = box.prompt("a", "And one more thing");
  CHECK(box.rule() == "gate");
  CHECK_THAT(reply["context"].text(), Contains(ticks ? "is finished" : "is gone") && !Contains("awaits"));
  CHECK_THAT(reply["notice"].text(), Contains(ticks ? "is finished" : "is gone"));
  CHECK(box.rule("a", box.plan) == (ticks ? "gate" : "plan-file"));
  box.write(box.plan, text);
  CHECK(box.rule() == "unrestricted");
}

TEST_CASE("the hook and check agree before any context") {
  const Gated box(GENERATE("off", "planned"));
  const auto both = [&](const std::string& session, const std::string& file) {
    const bool checked = box.run({"check", "--session", session, "--agent", "build", file}).status == 0;
    CHECK(checked == (box.try_write(session, "build", file).status == 0));
    return checked;
  };
  box.write(box.plan, k_scoped_plan);
  box.approve();
  box.context("b", "build");
  box.type("use latest", "b");
  CHECK_FALSE(both("b", "db/x.sql"));

  box.write(box.plan, "# Another text\n");
  box.told();
  box.write(box.plan, k_scoped_plan);
  CHECK(both("a", "src/a.c"));
  CHECK_FALSE(both("a", "db/x.sql"));
}

TEST_CASE_METHOD(Gated, "an approval that came while the session's policy was broken opens the gate later") {
  REQUIRE(rule() == "gate");
  const std::string policy = read(".planguard.yaml");
  project_policy("handoff: [");
  cwd = home;
  json({"plans", "approve", plan});
  cwd = project;
  project_policy(policy);
  CHECK(rule() == "unrestricted");
  CHECK(events("handoff").size() == 1);
}

TEST_CASE_METHOD(Gated, "a fork of a planning session is held, even if that was released") {
  json({"plans", "release", "--session", "a"});
  CHECK(rule("fork", "src/a.c", {{"session", {{"forked_from", "a"}}}}) == "gate");
}

TEST_CASE("a reject holds the forks that build the plan, and those made after it") {
  const Gated box("planned", GENERATE("approved", "ready", "written"));
  const Json fork = {{"session", {{"forked_from", "a"}}}};
  box.approve();
  REQUIRE(box.rule() == "unrestricted");
  REQUIRE(box.rule("early", "src/a.c", fork) == "unrestricted");
  box.json({"plans", "reject", "--session", "a"});
  CHECK(box.rule("early") == "gate");
  CHECK(box.rule("late", "src/a.c", fork) == "gate");
  box.write(box.plan, "# Another way\n- [ ] One\n");
  box.approve();
  CHECK(box.rule("early") == "gate");
  box.json({"plans", "approve", "--session", "early"});
  CHECK(box.rule("early") == "unrestricted");
}

TEST_CASE_METHOD(Gated, "a plan write that never ran does not hide the person's edit") {
  prompt("a", "Plan it", "plan");
  REQUIRE(try_write("a", "plan", plan).status == 0);
  write(plan, "# Cache, by hand\n");
  CHECK_THAT(prompt("a", "I changed it", "plan")["context"].text(), Contains("Someone else edited"));
}

TEST_CASE("under `access: directory` a planner takes the first new plan that it writes") {
  const Sandbox box;
  box.project_policy("plans: {directory: docs/plans, access: directory}\nhandoff: {gate: planned}");
  box.write("docs/plans/older.md", "# Older\n");
  box.plan_file("a");
  for (const char* file : {"docs/plans/older.md", "docs/plans/cache.md", "docs/plans/notes.md"}) {
    REQUIRE(box.try_write("a", "plan", file).status == 0);
    box.write(file, "# Text\n");
  }
  CHECK(box.plan_file("a") == box.path("docs/plans/cache.md"));
  CHECK(box.try_write("a", "build", "src/a.c").status == 0);
}

TEST_CASE_METHOD(Gated, "a command that only reads needs no name, and takes `latest` in a pipe") {
  approve();
  write("docs/plans/later.md", "# Later\n\n- [ ] Some day\n");
  const Outcome shown = run({"plans", "get"});
  CHECK(shown.out == read(plan));
  CHECK_THAT(shown.err, Contains("1700000000000-a"));
  CHECK(run({"plans", "get", "latest"}).out == read("docs/plans/later.md"));
  CHECK(run({"plans", "approve"}).status == 1);
  CHECK(run({"plans", "approve", "latest"}).status == 1);
}

TEST_CASE_METHOD(Gated, "the history lists every decision, and one with no note leaves the earlier note") {
  json({"plans", "reject", "--session", "a", "Too risky"});
  CHECK(json({"plans", "reject", "--session", "a"})["plan"]["rejection"] == "Too risky");
  type("approve Keep the old API");
  CHECK(json({"plans", "approve", "--session", "a"})["plan"]["approval_note"] == "Keep the old API");
  CHECK_THAT(told(), Contains("Keep the old API"));
  type("release");
  type("use latest", "b");
  std::vector<std::string> listed;
  const Json history = json({"plans", "history", "--session", "a"});
  for (const Json& decision : history["decisions"]) {
    listed.push_back(fmt::format("{} {} {} {}", decision["kind"].text(), decision["via"].text(),
                                 decision["version"].integer(), decision["note"].text()));
  }
  CHECK(listed == std::vector<std::string>{"reject cli 1 Too risky", "reject cli 1 ",
                                           "approve hook 1 Keep the old API", "approve cli 1 ",
                                           "release hook 1 ", "use hook 1 "});
}

}  // namespace
}  // namespace planguard::test
