#include <catch2/catch.hpp>

#include "support/sandbox.hpp"

// What an operation does, whichever front end asks for it.
namespace planguard::test {
namespace {

TEST_CASE("any change that makes a handoff due starts the watcher that runs its command") {
  const std::vector<std::string> change =
      GENERATE(std::vector<std::string>{"plans", "restore", "--session", "a", "--version", "1"},
               std::vector<std::string>{"plans", "update", "--session", "a", "--file", "-", "--force"});
  INFO(change[1]);
  Sandbox box;
  const std::string handoff = "handoff: {require: approved, run: [touch, built]}\n";
  box.user_policy(handoff);
  const std::string plan = box.plan_file("a");
  box.write(plan, "# Approved\n");
  box.json({"plans", "approve", "--session", "a"});
  box.write(plan, "# Edited\n");
  REQUIRE(box.context("a", "build")["handoff"] == false);

  box.user_policy(handoff + "watch: {autostart: true}\n");
  box.json(change, "# Approved\n");
  CHECK(eventually([&] { return box.exists("built"); }));
}

TEST_CASE("a change that meets a version conflict does not make an unowned plan the project's") {
  Sandbox box;
  box.write("~/.opencode/plan/stray.md", "# Stray\n");
  CHECK(box.run({"plans", "approve", "stray", "--expected-version", "9"}).status == 3);
  CHECK(box.run({"plans", "status", "stray", "ready", "--expected-version", "9"}).status == 3);
  const Json plan = box.json({"plans", "status", "stray"})["plan"];
  CHECK(plan["project"].is_null());
  CHECK(plan["status"] == "draft");
  CHECK(box.json({"plans", "approve", "stray", "--expected-version", "1"})["plan"]["project"] == box.project);
}

}  // namespace
}  // namespace planguard::test
