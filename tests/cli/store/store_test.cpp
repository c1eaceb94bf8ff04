#include "watch/store/store.hpp"

#include <catch2/catch.hpp>

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

/// The fixture was made in /home/user/shop. This touches only its paths, and leaves its format as it was
/// released.
void install_format_1(const Sandbox& box) {
  box.write(box.store(), box.read(source_path("tests/fixtures/store/format-1.db")));
  box.write("~/.local/share/planguard/verdicts.jsonl",
            box.read(source_path("tests/fixtures/store/format-1-verdicts.jsonl")));
  Database store(file_uri(box.store()), true);
  REQUIRE(store.number("PRAGMA user_version") == 1);
  for (const char* column :
       {"projects.root", "projects.plans_directory", "sessions.root", "sessions.plan_path", "plans.path",
        "plans.root", "events.path", "events.root", "worklog.root", "exports.path"}) {
    const std::vector<std::string_view> names = split(column, '.');
    store.run(
        fmt::format("UPDATE {} SET {} = replace({}, '/home/user/shop', ?)", names[0], names[1], names[1]),
        box.project);
  }
}

TEST_CASE("a store of format 1 opens whole") {
  const Sandbox box;
  install_format_1(box);
  const std::string plan = box.path("docs/plans/1700000000000-add-cache.md");
  box.project_policy("plans: {directory: docs/plans}\nhandoff: {require: approved}");
  box.write(plan, "# Cache\n- [x] one\n- [ ] two\n");

  CHECK_THAT(text_member(box.context("ses_1", "build"), "context"),
             Contains(plan) && Contains("approved this text") && Contains("Evict"));
  const Json history = box.json({"plans", "history", "--session", "ses_1"});
  CHECK(history["revisions"].size() == 3);
  CHECK(history["plan"]["approved_version"] == 2);
  CHECK(box.run({"plans", "get", "--session", "ses_1", "--version", "1"}).out == "# First\n");
  CHECK(box.json({"plans", "restore", "gone", "--version", "1"})["plan"]["version"] == 2);
  CHECK(box.events("handoff").size() == 1);
  CHECK_THAT(box.run({"checkpoint", "show", "halfway", "--session", "ses_1"}).out,
             Contains("Cache the menus"));
  CHECK_THAT(box.run({"status"}).out, Contains("Measure") && Contains("No key") && Contains("In memory"));
  CHECK(box.json({"log", "--session", "ses_1"})["verdicts"][0]["rule"] == "plan-mode");
  box.context("ses_1", "plan");
  CHECK(box.try_write("ses_kid", "general", "src/a.c").status == 2);
}

}  // namespace
}  // namespace planguard::test
