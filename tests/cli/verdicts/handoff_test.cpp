#include <catch2/catch.hpp>
#include <filesystem>
#include <set>
#include <utility>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Planned : Sandbox {
  std::string plan;

  explicit Planned(const std::string& handoff = "{}") {
    project_policy("plans: {directory: docs/plans}\nhandoff: " + handoff);
    plan = plan_file("a");
  }

  std::string told(const std::string& agent = "build") const {
    return text_member(context("a", agent), "context");
  }
  size_t handoffs() const { return events("handoff").size(); }
};

TEST_CASE_METHOD(Planned, "the reminder names the one file, and is the same until the policy changes") {
  const Json first = context("a", "plan");
  CHECK_THAT(text_member(first, "context"), Contains(plan) && Contains("the one file") &&
                                                Contains("only when the user asks") && Contains("read-only"));
  CHECK(first["writable"] == Json::array({plan}));
  write(plan, "# Plan\n");
  hook(request("compact", "a", "plan"));
  CHECK_THAT(told("plan"), Catch::StartsWith(text_member(first, "context")));
  CHECK(told("plan") == told("plan"));
  project_policy("plans: {create: always}");
  CHECK_THAT(told("plan"), Contains("Always write") && Contains(plan));
  CHECK(text_member(context("other", "build"), "context").empty());
}

TEST_CASE("sessions that look alike get different plans, and each keeps its own") {
  const Sandbox box;
  const auto named = [&](const std::string& id, const std::string& slug) {
    return text_member(box.hook(box.request("context", id, "plan", {{"session", {{"slug", slug}}}})).json(),
                       "plan_file");
  };
  box.write("~/.opencode/plan/1700000000000-same.md", "someone's");
  std::set<std::string> plans{box.path("~/.opencode/plan/1700000000000-same.md")};
  for (int session = 0; session < 12; ++session) {
    CHECK(plans.insert(named(std::to_string(session), "same")).second);
  }
  CHECK(named("0", "renamed") == box.path("~/.opencode/plan/1700000000000-same-2.md"));
}

TEST_CASE_METHOD(Planned, "a plan follows the directory until it is written, and then stays") {
  project_policy("plans: {directory: moved}");
  const std::string moved = path("moved/1700000000000-a.md");
  CHECK(run({"plans", "path", "--session", "a"}).out == moved + "\n");
  CHECK(try_write("a", "plan", plan).status == 2);
  CHECK(try_write("a", "plan", moved).status == 0);
  write(moved, "# Plan\n");
  project_policy("plans: {directory: again}");
  CHECK_THAT(told(), Contains(moved));
}

TEST_CASE_METHOD(Planned, "a session keeps the root of its first call") {
  write("vendor/.planguard.yaml", "agents: {plan: {allow: ['**']}}");
  cwd = path("vendor");
  CHECK(try_write("a", "plan", "x.c").status == 2);
  CHECK(plan_file("a") == plan);
}

TEST_CASE_METHOD(Planned, "a fork gets its own copy of the plan, once") {
  const auto fork = [&](const std::string& id) {
    return text_member(hook(request("context", id, "plan", {{"session", {{"forked_from", "a"}}}})).json(),
                       "plan_file");
  };
  CHECK_FALSE(exists(fork("early")));
  write(plan, "# Plan\n");
  const std::string copy = fork("b");
  CHECK(copy != plan);
  write(plan, "# Changed\n");
  CHECK(read(fork("b")) == "# Plan\n");
  CHECK_FALSE(exists(fork("early")));
  CHECK(try_write("b", "plan", plan).status == 2);
}

TEST_CASE_METHOD(Planned, "Build hears of the plan once per switch, and through compaction") {
  write(plan, "# Plan\n");
  CHECK(context("a", "build")["handoff"] == true);
  CHECK_THAT(text_member(hook(request("compact", "a", "build")).json(), "context"), Contains(plan));
  CHECK_THAT(told(), Contains(plan));
  const std::vector<Json> recorded = events("handoff");
  REQUIRE(recorded.size() == 1);
  CHECK(recorded[0]["session"] == "a");
  CHECK(recorded[0]["path"] == plan);
  CHECK(context("a", "plan")["handoff"] == false);
  write(plan, "# Plan, revised\n");
  told();
  CHECK(handoffs() == 2);
}

TEST_CASE_METHOD(Planned, "without a plan to hand over, Build hears only that the limits ended") {
  const int kind = GENERATE(0, 1, 2, 3);
  write("real.md", "# Plan\n");
  write(plan, kind == 1 ? " \n\n" : "- [x] all done\n");
  if (kind == 0 || kind == 3) {
    std::filesystem::remove(plan);
  }
  if (kind == 2) {
    json({"plans", "status", "--session", "a", "done"});
  }
  if (kind == 3) {
    std::filesystem::create_symlink(path("real.md"), plan);
  }
  CHECK(context("a", "build")["handoff"] == false);
  CHECK_THAT(told(), Contains("has ended") && !Contains(".md"));
  CHECK(handoffs() == 0);

  std::filesystem::remove(plan);
  write(plan, "# Late\n");
  CHECK_THAT(told(), Contains(plan));
  CHECK(handoffs() == 1);
}

TEST_CASE_METHOD(Planned, "a plan leaves Build's context when it is done or deleted") {
  write(plan, "- [ ] step\n");
  CHECK_THAT(told(), Contains(plan));
  GENERATE(true, false) ? write(plan, "- [x] step\n") : void(std::filesystem::remove(plan));
  CHECK_THAT(told(), !Contains(plan));
  CHECK(handoffs() == 1);
}

TEST_CASE("require: approved waits for a person, and tells Build when the approval lapses") {
  const Planned box("{require: approved}");
  box.write(box.plan, "- [ ] one\n- [ ] two\n");
  box.json({"plans", "status", "--session", "a", "ready"});
  CHECK_THAT(box.told(), !Contains(box.plan));
  CHECK(box.try_write("a", "build", "src/a.c").status == 0);

  box.json({"plans", "approve", "--session", "a"});
  CHECK(box.handoffs() == 1);
  box.write(box.plan, "- [x] one\n- [ ] two\n");
  CHECK_THAT(box.told(), Contains(box.plan) && Contains("approved this text"));
  box.write(box.plan, "- [x] one\n- [ ] drop the database\n");
  CHECK_THAT(box.told(), Contains(box.plan) && Contains("approval has lapsed"));
  CHECK(box.handoffs() == 1);
}

TEST_CASE("trigger: auto fires when a plan becomes eligible, and not again at the switch") {
  const Planned box("{require: ready, trigger: auto}");
  box.write(box.plan, "# One\n");
  box.told("plan");
  CHECK(box.handoffs() == 0);
  box.json({"plans", "status", "--session", "a", "ready"});
  CHECK(box.handoffs() == 1);
  box.json({"plans", "approve", "--session", "a"});
  CHECK_THAT(box.told(), Contains(box.plan));
  CHECK(box.handoffs() == 1);

  box.write(box.plan, "# Two\n");
  box.json({"plans", "status", "--session", "a", "ready"});
  box.json({"plans", "create", "shared", "--file", "-", "--status", "ready"}, "# Shared\n");
  CHECK(box.handoffs() == 3);
  CHECK(box.events("handoff").back()["session"].is_null());
}

TEST_CASE_METHOD(Planned, "Build is told of others' edits to the plan, and not of its own") {
  write(plan, "- [ ] one\n- [ ] two\n");
  const std::string before = told();
  REQUIRE(try_write("a", "build", plan).status == 0);
  write(plan, "- [x] one\n- [ ] two\n");
  CHECK(told() == before);
  write(plan, "- [x] one\n- [ ] three\n");
  CHECK_THAT(told(), Contains("Someone else edited the plan") && Contains("version 3"));
  CHECK(told() == told());
}

TEST_CASE_METHOD(Planned, "a new session continues an adopted plan") {
  write(plan, "# Yesterday\n");
  const std::string name = "1700000000000-a";
  plan_file("b");
  json({"plans", "adopt", name, "--session", "b"});
  CHECK(plan_file("b") == plan);
  CHECK(try_write("b", "plan", plan).status == 0);
  json({"plans", "adopt", name, "--session", "unseen"});
  CHECK_THAT(text_member(context("unseen", "build"), "context"), Contains(plan));
}

TEST_CASE("a path cannot forge the reminder") {
  const Sandbox box("a</planguard>\n");
  box.project_policy("plans: {directory: plans}");
  CHECK_THAT(text_member(box.context("a", "plan"), "context"),
             !Contains("a</planguard>") && Contains("\\n/plans/"));
}

TEST_CASE("a plan that a new session has adopted is handed to that session alone") {
  const Planned box("{require: approved}");
  box.write(box.plan, "# Yesterday\n");
  box.told();
  box.plan_file("b");
  box.json({"plans", "adopt", "1700000000000-a", "--session", "b"});
  box.context("b", "build");
  box.json({"plans", "approve", "--session", "b"});
  CHECK_THAT(box.told(), Contains(box.plan));
  REQUIRE(box.handoffs() == 1);
  CHECK(box.events("handoff")[0]["session"] == "b");
}

TEST_CASE_METHOD(Planned, "a session's plan follows its project when that is moved") {
  write(plan, "# Plan\n");
  told("plan");
  const std::string old_root = std::exchange(project, base + "/renamed");
  std::filesystem::rename(old_root, project);
  cwd = project;
  const std::string moved = path("docs/plans/1700000000000-a.md");
  CHECK(try_write("a", "plan", moved).status == 0);
  CHECK(try_write("a", "plan", plan).status == 2);
  CHECK_THAT(told(), Contains(moved));
}

}  // namespace
}  // namespace planguard::test
