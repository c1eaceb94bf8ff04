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

TEST_CASE("a repair saves what lies on both sides of a damaged page") {
  const Sandbox box;
  constexpr int k_plans = 40;
  const auto text_of = [](int number) { return fmt::format("plan {} {}", number, std::string(900, 'x')); };
  for (int number = 0; number < k_plans; ++number) {
    box.json({"plans", "create", fmt::format("p{}", number), "--file", "-"}, text_of(number));
    box.json({"plans", "update", fmt::format("p{}", number), "--file", "-", "--force"}, "second");
  }
  constexpr size_t k_page = 4096;
  std::string bytes = box.read(box.store());
  bytes.replace(bytes.rfind(text_of(k_plans / 2)) / k_page * k_page, k_page, k_page, '\xFF');
  box.write(box.store(), bytes);

  CHECK_THAT(box.run({"doctor"}).out, Contains("damaged"));
  box.run({"doctor", "--repair"});
  CHECK_THAT(box.run({"doctor"}).out, !Contains("damaged"));
  CHECK(box.shell("cat ~/.local/share/planguard/planguard.db.damaged-*[0-9]").out == bytes);
  for (const int number : {0, k_plans - 1}) {
    CHECK(box.run({"plans", "get", fmt::format("p{}", number), "--version", "1"}).out == text_of(number));
  }
  const Json lost = box.json({"plans", "get", fmt::format("p{}", k_plans / 2)})["plan"];
  CHECK(lost["content"] == "second");
  CHECK(lost["version"].integer() >= 2);
}

struct DamagedPages : Sandbox {
  /// The plan `a` is at version 2, and `b` was deleted.
  DamagedPages() {
    json({"plans", "create", "a", "--file", "-"}, "a1");
    json({"plans", "update", "a", "--file", "-", "--force"}, "a2");
    json({"plans", "create", "b", "--file", "-"}, "b1");
    json({"plans", "delete", "b", "--force"});
  }

  /// Zeroes the first page of each table or index, and returns what the repair says.
  std::string repair_after_losing(const std::vector<std::string>& names) const {
    constexpr size_t k_page = 4096;
    std::string bytes = read(store());
    for (const std::string& name : names) {
      const int64_t page =
          Database(file_uri(store()), true).number("SELECT rootpage FROM sqlite_schema WHERE name = ?", name);
      bytes.replace((page - 1) * k_page, k_page, k_page, '\0');
    }
    write(store(), bytes);
    return run({"doctor", "--repair"}).out;
  }
};

TEST_CASE_METHOD(DamagedPages, "a repair keeps the versions of plans whose own rows are lost") {
  CHECK_THAT(repair_after_losing({"plans"}), Contains("missing from: plans."));
  CHECK(run({"plans", "get", "a", "--version", "1"}).out == "a1");
  CHECK(run({"plans", "get", "b", "--version", "1"}).out == "b1");
  const Json plan = json({"plans", "get", "a"})["plan"];
  CHECK(plan["version"] == 3);
  CHECK(plan["project"] == project);
}

TEST_CASE_METHOD(DamagedPages, "a repair keeps versions even when their plan's name is lost") {
  repair_after_losing({"plans", "sqlite_autoindex_plans_1"});
  CHECK(run({"plans", "get", path("~/.local/share/planguard/recovered/plan-2.md"), "--version", "1"}).out ==
        "b1");
}

TEST_CASE_METHOD(DamagedPages, "after a repair that lost events, a reader misses no new one") {
  const std::string last_seen = json_text(events().back()["seq"]);
  repair_after_losing({"events"});
  json({"plans", "approve", "a"});
  const std::vector<Json> news = run({"events", "--since", last_seen}).json_lines();
  REQUIRE(news.size() == 1);
  CHECK(news[0]["type"] == "plan.status");
}

}  // namespace
}  // namespace planguard::test
