#include <catch2/catch.hpp>

#include "cli/plans/callers.hpp"
#include "policy/base/escape.hpp"

// The life of a plan, as the commands and the tools show it.
namespace planguard::test {
namespace {

using Catch::Contains;

struct Gated : Sandbox {
  std::string plan;

  Gated() {
    project_policy("plans: {directory: docs/plans}\nhandoff: {require: approved, gate: planned}");
    env["USER"] = "dev";
    plan = plan_file("a");
    write(plan, "# Cache\n- [ ] one\n- [ ] two\n");
  }

  Json state() const { return json({"plans", "status", "--session", "a"})["plan"]; }
  Json session() const { return json({"status"})["sessions"][0]; }
  bool can_build() const { return try_write("a", "build", "src/a.c").status == 0; }
};

TEST_CASE_METHOD(Gated, "an approval records who gave it and how, and its note reaches Build") {
  CHECK(state()["approved_by"].is_null());
  CHECK_FALSE(can_build());
  const Json approved = json({"plans", "approve", "1700000000000-a", "Keep the old API"})["plan"];
  CHECK(approved["approved_by"] == "dev");
  CHECK(approved["approved_via"] == "cli");
  CHECK(approved["changed_since_approval"] == false);
  CHECK_THAT(json_text(context("a", "build")), Contains("Keep the old API"));
  CHECK(can_build());
}

TEST_CASE_METHOD(Gated, "a rejection makes a draft, closes the gate and reaches the planner") {
  json({"plans", "approve", "--session", "a"});
  REQUIRE(can_build());
  CHECK(run({"plans", "reject", "--session", "a", "--expected-version", "2"}).status == 3);
  CHECK(can_build());
  CHECK_THAT(run({"plans", "reject", "--session", "a", "Too risky"}).out,
             Contains("draft (changes requested)"));
  CHECK_FALSE(can_build());
  CHECK(state()["rejection"] == "Too risky");
  CHECK(session()["awaits"] == "changes");
  CHECK_THAT(json_text(context("a", "plan")), Contains("Too risky"));
}

TEST_CASE_METHOD(Gated, "status says what a session awaits, and its commands give it") {
  CHECK(session()["awaits"].is_null());
  call_as(*this, "a", "plan_ready");
  CHECK(session()["awaits"] == "review");
  REQUIRE_FALSE(can_build());
  CHECK(session()["held"] == true);
  CHECK(session()["awaits"] == "approval");
  CHECK_THAT(run({"status"}).out, Contains("a is held until you approve its plan") &&
                                      Contains("planguard plans approve --session a") &&
                                      Contains("planguard plans release --session a"));
  write(plan, "");
  CHECK(session()["awaits"] == "plan");

  CHECK(json({"plans", "release", "--session", "a"})["was_held"] == true);
  CHECK(can_build());
  CHECK(session()["held"] == false);
  CHECK_THAT(run({"status"}).out, !Contains("Waiting for you"));
  CHECK_THAT(run({"plans", "release", "--session", "typo"}).err, Contains("there is no session"));
}

TEST_CASE_METHOD(Gated, "a confined shell can give none of a person's words") {
  REQUIRE_FALSE(can_build());
  for (const std::string verb : {"approve", "reject", "release", "edit", "comment", "resolve"}) {
    const Outcome refused = run({"exec", "--", binary_path(), "plans", verb, "--session", "a"});
    INFO(verb << refused.err);
    CHECK(refused.status == 2);
  }
  for (const std::string command :
       {"mcp", "review --no-open", "watch --once", "watch stop", "plans status --session a ready",
        "plans revert --session a --all", "worklog todo add x", "checkpoint clear --session a"}) {
    const Outcome refused = run({"exec", "--", "sh", "-c", shell_quoted(binary_path()) + " " + command});
    INFO(command << refused.err);
    CHECK(refused.status == 2);
  }
  CHECK(state()["status"] == "draft");
  CHECK_FALSE(can_build());
  for (const std::string verb : {"show", "comments"}) {
    CHECK(run({"exec", "--", binary_path(), "plans", verb, "--session", "a"}).status == 0);
  }
  CHECK_THAT(run({"exec", "--", binary_path(), "status"}).out, Contains("held"));
}

TEST_CASE_METHOD(Gated, "a planner's ticked checklist is a draft, which can be approved and built") {
  write(plan, "## Checks\n- [x] No new packages\n## Steps\n1. Write it\n");
  CHECK(state()["status"] == "draft");
  CHECK(call_as(*this, "a", "plan_ready")["status"] == "ready");
  CHECK(json({"plans", "approve", "--session", "a"})["plan"]["status"] == "approved");
  CHECK(context("a", "build")["handoff"] == true);
}

TEST_CASE_METHOD(Gated, "a person's word outranks the boxes") {
  json({"plans", "approve", "--session", "a"});
  REQUIRE(can_build());
  write(plan, "# Cache\n- [x] one\n- [x] two\n");
  REQUIRE(state()["status"] == "done");
  CHECK(json({"plans", "status", "--session", "a", "draft"})["plan"]["status"] == "draft");
  CHECK(json({"plans", "approve", "--session", "a"})["plan"]["status"] == "approved");
}

TEST_CASE_METHOD(Gated, "the commands count other marks as open tasks, and read front matter") {
  const auto [text, title] =
      GENERATE(table<std::string, std::string>({{"# T\n- [x] a\n- [~] b\n", "T"},
                                                {"# T\n- [x] a\n- [-] b\n", "T"},
                                                {"---\n\nowner: me\n---\n# T\n- [x] a\n- [ ] b\n", "T"},
                                                {"---\nname: Named\ntodos:\n  - {content: a, status: "
                                                 "completed}\n  - {content: b, status: pending}\n---\n",
                                                 "Named"}}));
  write(plan, text);
  const Json listed = json({"plans", "list"})["plans"][0];
  CHECK(listed["title"] == title);
  CHECK(listed["progress"] == Json{{"done", 1}, {"total", 2}});
  CHECK(listed["status"] == "draft");
}

TEST_CASE_METHOD(Gated, "a task that Build rewrote and ticked shows as changed since approval") {
  json({"plans", "approve", "--session", "a"});
  REQUIRE(can_build());
  write(plan, "# Cache\r\n- [x] one\r\n- [ ] two");
  CHECK(state()["changed_since_approval"] == false);
  write(plan, "# Cache\n- [x] one\n- [x] two (skipped)\n");
  CHECK(state()["changed_since_approval"] == true);
  using Words = std::vector<std::string>;
  for (const Words& words : {Words{"status"}, {"plans", "list"}, {"plans", "show", "--session", "a"}}) {
    CHECK_THAT(run(words).out, Contains("done (changed since approval)"));
  }
}

TEST_CASE_METHOD(Gated, "another session can list and read an approved plan, and cannot change it") {
  const Json named = {{"name", "1700000000000-a"}};
  context("b", "build");
  CHECK(call_as(*this, "b", "plan_list")["plans"].empty());
  CHECK(call_as(*this, "b", "plan_read", named).contains("error"));

  json({"plans", "approve", "--session", "a"});
  CHECK(call_as(*this, "b", "plan_list")["plans"][0]["title"] == "Cache");
  CHECK(call_as(*this, "b", "plan_read", named)["content"] == read(plan));
  CHECK(
      call_as(*this, "b", "plan_write", {{"name", named["name"]}, {"content", "x"}, {"expected_version", 1}})
          .contains("error"));
  CHECK(state()["version"] == 1);

  write(plan, "# Unapproved\n");
  CHECK(call_as(*this, "b", "plan_read", named).contains("error"));
}

}  // namespace
}  // namespace planguard::test
