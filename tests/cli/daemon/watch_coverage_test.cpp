// Which files the watcher answers for.
#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>

#include "policy/base/text.hpp"
#include "support/watching.hpp"
#include "watch/store/sessions.hpp"

namespace planguard::test {

TEST_CASE("a project that appears later is covered", "[watch]") {
  Watched box;
  const Process watcher = box.start_watcher();
  box.write(box.home + "/later/.planguard.yaml", "plans: {directory: notes}\n");
  box.cwd = box.home + "/later";
  const std::string plan =
      box.json({"hook"}, json_text(box.request("context", "s2", "plan", {{"cwd", box.cwd}})))["plan_file"]
          .text();
  REQUIRE(plan.starts_with(box.home + "/later/notes/"));
  box.write(plan, "one");
  REQUIRE(box.records(plan, {"one"}));
  box.write(box.home + "/later/notes/shared.md", "shared");
  CHECK(box.records(box.home + "/later/notes/shared.md", {"shared"}));
}

TEST_CASE("a policy edit moves the watch without a hook call", "[watch]") {
  Watched box;
  const Process watcher = box.start_watcher();
  SECTION("the project's") {
    box.save_by_rename(".planguard.yaml", "plans: {directory: moved}\n");
  }
  SECTION("the user's") {
    box.project_policy("");
    box.write(box.home + "/.opencode/plan/default.md", "default");
    REQUIRE(box.records(box.home + "/.opencode/plan/default.md", {"default"}));
    box.user_policy("plans: {directory: moved}\n");
  }
  box.write("moved/a.md", "one");
  REQUIRE(box.records("moved/a.md", {"one"}));

  box.project_policy("plans: [broken\n");
  REQUIRE(eventually([&] { return contains(box.log(), "keeping the last known plans directory"); }));
  box.write("moved/a.md", "two");
  CHECK(box.records("moved/a.md", {"one", "two"}));
}

TEST_CASE("a directory that only the host can expand is still covered", "[watch]") {
  Watched box;
  box.user_policy("plans: {directory: '${PLACE}/plans'}\n");
  box.project_policy("");
  box.env["PLACE"] = box.home + "/place";
  box.plan_file("s1");
  box.env.erase("PLACE");
  const Process watcher = box.start_watcher();
  box.write(box.home + "/place/plans/a.md", "one");
  CHECK(box.records(box.home + "/place/plans/a.md", {"one"}));
}

TEST_CASE("subfolders count under access: directory, and only then", "[watch]") {
  Watched box(GENERATE(Texts{}, Texts{"--portable"}));
  box.write("docs/plans/old/a.md", "old");
  const Process watcher = box.start_watcher();
  box.catch_up();
  CHECK(box.revisions("docs/plans/old/a.md").empty());

  box.save_by_rename(".planguard.yaml", "plans: {directory: docs/plans, access: directory}\n");
  REQUIRE(box.records("docs/plans/old/a.md", {"old"}));
  box.write("docs/plans/.hidden/c.md", "hidden");
  box.write("docs/plans/new/deep/b.md", "one");
  REQUIRE(box.records("docs/plans/new/deep/b.md", {"one"}));
  box.write("docs/plans/new/deep/b.md", "two");
  REQUIRE(box.records("docs/plans/new/deep/b.md", {"one", "two"}));
  CHECK(box.revisions("docs/plans/.hidden/c.md").empty());

  std::filesystem::rename(box.path("docs/plans/new"), box.path("elsewhere"));
  CHECK(eventually([&] { return box.events("plan.deleted").size() == 1; }));
}

TEST_CASE("a session's plan is followed where it was written, but not its neighbours", "[watch]") {
  Watched box;
  box.project_policy("plans: {directory: before}\n");
  const std::string plan = box.plan_file("s1");
  box.write(plan, "one");
  box.context("s1", "plan");
  box.project_policy("plans: {directory: docs/plans}\n");
  box.plan_file("s2");
  box.write("before/neighbour.md", "one");
  const Process watcher = box.start_watcher();
  box.write("before/neighbour.md", "two");
  box.write(plan, "two");
  CHECK(box.records(plan, {"one", "two"}));
  box.catch_up();
  CHECK(box.revisions("before/neighbour.md").empty());
}

TEST_CASE("plans that a host names are covered as their sessions appear", "[watch]") {
  Watched box;
  const Process watcher = box.start_watcher();
  Database store = box.connect();
  for (const std::string id : {"s1", "s2"}) {
    const std::string plan = box.path("~/.host/plans/" + id + ".md");
    box.write(plan, "one");
    box.catch_up();
    CHECK(box.revisions(plan).empty());
    save_session(store, {.id = id, .root = box.project, .plan_path = plan, .plan_source = PlanSource::fixed});
    REQUIRE(box.records(plan, {"one"}));
    box.write(plan, "two");
    CHECK(box.records(plan, {"one", "two"}));
  }
}

TEST_CASE("watch --once reports what it recorded", "[watch]") {
  Watched box;
  CHECK(box.run({"watch", "--once"}).out == "Nothing new to record.\n");
  CHECK_FALSE(box.exists("docs"));
  box.write("docs/plans/a.md", "one");
  box.write("docs/plans/b.md", "one");
  CHECK(box.run({"watch", "--once"}).out ==
        fmt::format("Recorded version 1 of {}\nRecorded version 1 of {}\n", box.path("docs/plans/a.md"),
                    box.path("docs/plans/b.md")));
  box.write("docs/plans/a.md", "two");
  std::filesystem::remove(box.path("docs/plans/b.md"));
  CHECK(box.json({"watch", "--once"})["changes"] ==
        Json::array({{{"type", "plan.changed"}, {"path", box.path("docs/plans/a.md")}, {"version", 2}},
                     {{"type", "plan.deleted"}, {"path", box.path("docs/plans/b.md")}, {"version", 1}}}));
  CHECK(box.json({"watch", "--once"})["changes"].empty());
}

TEST_CASE("watch --once leaves a plan that is being written, and says so", "[watch]") {
  Watched box;
  box.write("docs/plans/a.md", "");
  const Process writer = box.spawn({"sh", "-c", "exec > docs/plans/a.md; printf half; exec sleep 600"});
  REQUIRE(eventually([&] { return box.read("docs/plans/a.md") == "half"; }));
  const Outcome scan = box.run({"watch", "--once", "--timing", "grace=20"});
  CHECK(scan.status == 0);
  CHECK(contains(scan.err, "a.md is still being written"));
  CHECK(box.events().empty());
}

TEST_CASE("scans beside a running watcher record each of many plans once", "[watch]") {
  constexpr size_t k_plans = 1200;
  Watched box;
  Process watcher = box.start_watcher();
  for (size_t index = 0; index < k_plans; ++index) {
    box.write(fmt::format("incoming/{}.md", index), fmt::format("plan {}", index));
  }
  box.write("docs/readme.txt", "");
  std::filesystem::rename(box.path("incoming"), box.path("docs/plans"));
  Process first = box.start({"watch", "--once"});
  Process second = box.start({"watch", "--once"});
  CHECK(first.wait().status == 0);
  CHECK(second.wait().status == 0);
  CHECK(box.events().size() == k_plans);

  watcher.stop(SIGTERM);
  std::filesystem::remove_all(box.path("docs"));
  CHECK(box.json({"watch", "--once", "--timing", "grace=10"})["changes"].size() == k_plans);
}

}  // namespace planguard::test
