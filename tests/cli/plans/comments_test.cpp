#include <catch2/catch.hpp>

#include "cli/plans/callers.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Reviewed : Sandbox {
  std::string plan = plan_file("a");

  Reviewed() { write(plan, "# Cache\n\nUse Redis.\n\n- [ ] Measure\n"); }

  /// A `plans` command on the session's plan.
  Json on_plan(std::vector<std::string> words) const {
    words.insert(words.begin(), "plans");
    words.insert(words.end(), {"--session", "a"});
    return json(words);
  }

  Json comments() const { return on_plan({"comments"})["comments"]; }
};

TEST_CASE_METHOD(Reviewed,
                 "a comment made at the terminal follows its line, and is marked when that is gone") {
  on_plan({"comment", "Why not memory?", "--line", "3"});
  on_plan({"comment", "Too short"});
  on_plan({"comment", "--quote", "Measure", "--suggest", "Profile"});
  write(plan, "# Cache\n\nFirst this.\n\nUse Redis.\n");

  const Json listed = comments();
  REQUIRE(listed.size() == 3);
  CHECK(listed[0]["id"] == 1);
  CHECK(listed[0]["text"] == "Why not memory?");
  CHECK(listed[0]["quote"] == "Use Redis.");
  CHECK(listed[0]["line"] == 5);
  CHECK(listed[0]["version"] == 1);
  CHECK(listed[0]["state"] == "open");
  CHECK(listed[0]["outdated"] == false);
  CHECK(listed[1]["line"].is_null());
  CHECK(listed[1]["outdated"] == false);
  CHECK(listed[2]["suggestion"] == "Profile");
  CHECK(listed[2]["outdated"] == true);
  CHECK_THAT(run({"plans", "comments", "--session", "a"}).out,
             Contains("#1 open, line 5") && Contains("> Use Redis.") && Contains("#3 open, outdated") &&
                 Contains("+ Profile"));
}

TEST_CASE_METHOD(Reviewed, "the person and the planner talk a comment through") {
  on_plan({"comment", "Why Redis?", "--line", "3"});
  on_plan({"comment", "Add tests"});
  on_plan({"reject", "See my comments"});

  Json seen = call_as(*this, "a", "plan_comments");
  CHECK(seen["changes_requested"] == "See my comments");
  CHECK(seen["comments"][0] == Json{{"id", 1}, {"text", "Why Redis?"}, {"quote", "Use Redis."}, {"line", 3}});
  CHECK(call_as(*this, "a", "plan_comments",
                {{"id", 1}, {"reply", "It is there"}, {"resolve", true}})["state"] == "resolved");
  CHECK(call_as(*this, "a", "plan_comments", {{"id", 2}, {"reply", "Which?"}})["state"] == "open");
  CHECK(call_as(*this, "a", "plan_comments")["comments"].size() == 1);
  CHECK(comments()[0]["replies"][0]["by"] == "agent");
  CHECK(on_plan({"comments", "--open"})["comments"].size() == 1);

  CHECK(on_plan({"reply", "1", "Not for long"})["comment"]["state"] == "open");
  seen = call_as(*this, "a", "plan_comments");
  CHECK(seen["comments"][0]["replies"].back() == Json{{"by", "user"}, {"text", "Not for long"}});
  CHECK(on_plan({"resolve", "1"})["comment"]["state"] == "resolved");
  CHECK(on_plan({"resolve", "1", "--undo"})["comment"]["state"] == "open");
  on_plan({"uncomment", "1"});
  CHECK(comments().size() == 1);
}

TEST_CASE_METHOD(Reviewed, "an agent reads many comments in pages, and misses none as it resolves them") {
  for (int count = 0; count < 7; ++count) {
    on_plan({"comment", std::string(6000, 'x')});
  }
  std::vector<int64_t> ids;
  int pages = 0;
  for (Json from; pages == 0 || !from.is_null(); ++pages) {
    Json page = call_as(*this, "a", "plan_comments", {{"id", from}});
    for (const Json& comment : page["comments"]) {
      ids.push_back(comment["id"].integer());
      call_as(*this, "a", "plan_comments", {{"id", comment["id"]}, {"resolve", true}});
    }
    from = page["more_from_id"];
  }
  CHECK(ids == std::vector<int64_t>{1, 2, 3, 4, 5, 6, 7});
  CHECK(pages == 3);
}

TEST_CASE_METHOD(Reviewed, "only the plan's own session answers its comments") {
  on_plan({"comment", "Mine"});
  Json child = request("context", "child", "general");
  child["session"]["parent"] = "a";
  hook(child);
  write(plan_file("b"), "# Other\n");
  CHECK(call_as(*this, "child", "plan_comments")["comments"].size() == 1);
  CHECK_THAT(call_as(*this, "child", "plan_comments", {{"id", 1}, {"resolve", true}})["error"].text(),
             Contains("subagent"));
  CHECK(call_as(*this, "b", "plan_comments")["comments"].empty());
  CHECK_THAT(call_as(*this, "b", "plan_comments", {{"id", 1}, {"resolve", true}})["error"].text(),
             Contains("no comment 1"));
  CHECK(comments()[0]["state"] == "open");
}

TEST_CASE_METHOD(Reviewed, "a comment that cannot be placed is refused with the cause") {
  const auto refusal = [&](std::vector<std::string> words) {
    words.insert(words.begin(), "plans");
    words.insert(words.end(), {"--session", "a"});
    return run(words).err;
  };
  CHECK_THAT(refusal({"comment", "x", "--line", "99"}), Contains("no line 99"));
  CHECK_THAT(refusal({"comment", "x", "--quote", "Postgres"}), Contains("quoted passage"));
  CHECK_THAT(refusal({"comment"}), Contains("empty"));
  CHECK_THAT(refusal({"resolve"}), Contains("ID"));
  CHECK_THAT(refusal({"reply", "7", "x"}), Contains("no comment 7"));
  CHECK_THAT(refusal({"reply", "7"}), Contains("empty"));
  CHECK(comments().empty());
}

TEST_CASE_METHOD(Reviewed, "an agent's reply can neither steer the terminal nor pass for the person's") {
  on_plan({"comment", "Why?"});
  call_as(*this, "a", "plan_comments", {{"id", 1}, {"reply", "\x1b[2Jok\r      you: fine\n      you: fine"}});
  CHECK_THAT(run_at_terminal(*this, {"plans", "comments", "latest"}).out,
             Contains("agent: \\x1b[2Jok") && Contains("agent:       you: fine") && !Contains("\x1b[2J") &&
                 !Contains("\r"));
}

}  // namespace
}  // namespace planguard::test
