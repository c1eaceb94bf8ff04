#include "watch/store/store.hpp"

#include <catch2/catch.hpp>
#include <filesystem>

#include "cli/store/rigs.hpp"
#include "policy/base/text.hpp"
#include "watch/store/repositories.hpp"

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

constexpr const char* k_fixture_plan = "docs/plans/1700000000000-add-cache.md";

/// The fixture, with its project as it was left.
struct Format1 : Watched {
  Format1() {
    install_format_1(*this);
    project_policy("plans: {directory: docs/plans}\nhandoff: {require: approved}");
    write(k_fixture_plan, "# Cache\n- [x] one\n- [ ] two\n");
  }

  Json plan(const std::string& name = "1700000000000-add-cache") const {
    return json({"plans", "get", name})["plan"];
  }

  void check_is_whole() const {
    CHECK(plan()["status"] == "approved");
    CHECK(plan()["approved_version"] == 2);
    CHECK(revisions(k_fixture_plan).size() == 3);
    CHECK(revisions("docs/plans/gone.md") == Texts{"old\n"});
    CHECK(events().size() == 7);
    CHECK(connect().number("SELECT count(*) FROM worklog") == 3);
    CHECK(connect().number("SELECT count(*) FROM repositories") == 1);
  }
};

Texts layout_of(const Sandbox& box) {
  Database store(file_uri(box.store()), true);
  Texts layout;
  for (Rows rows = store.query("SELECT t.name || ' ' || t.type || ' ' || coalesce(c.cid || c.name || c.pk, "
                               "'') FROM sqlite_schema AS t "
                               "LEFT JOIN pragma_table_info(t.name) AS c ORDER BY 1");
       rows.next();) {
    layout.push_back(rows.text(0));
  }
  return layout;
}

TEST_CASE_METHOD(Format1, "an upgraded store has the tables of a new one") {
  plan();
  const Sandbox fresh;
  fresh.plan_file("a");
  CHECK(layout_of(*this) == layout_of(fresh));
}

TEST_CASE_METHOD(Format1, "32 processes that meet format 1 at once all work") {
  std::vector<Process> processes;
  processes.reserve(32);
  for (int index = 0; index < 32; ++index) {
    processes.push_back(index % 2 == 0 ? start({"plans", "get", "gone", "--version", "1"})
                                       : start({"hook"}, json_text(request("context", "ses_1", "build"))));
  }
  for (size_t index = 0; index < processes.size(); ++index) {
    const Outcome outcome = answer_of(std::move(processes[index]));
    INFO(outcome.err);
    CHECK_THAT(outcome.out, Contains(index % 2 == 0 ? "old" : "approved this text"));
  }
  check_is_whole();
}

TEST_CASE_METHOD(Format1, "an upgrade that is killed at any write is made again") {
  const std::string bytes = read(store());
  int kills = 0;
  for (int nth = 1; nth < 50; nth += 4) {
    CAPTURE(nth);
    std::filesystem::remove_all(parent_of(store()));
    write(store(), bytes);
    kills += was_killed_at(*this, "pwrite64", nth, {"plans", "list"}) ? 1 : 0;
    check_is_whole();
  }
  CHECK(kills > 5);
}

TEST_CASE_METHOD(Format1, "format 1 can be read where it cannot be upgraded") {
  if (!has_user_namespaces(*this)) {
    return;
  }
  const std::string bytes = read(store());
  const MountedStore disk(*this, "mount --bind -o ro \"$1\"");
  CHECK(disk.runner()({"plans", "get", "--session", "ses_1", "--json"}, "").json()["plan"]["status"] ==
        "approved");
  CHECK_THAT(disk.runner()({"status"}, "").out, Contains("Measure"));
  CHECK((read(store()) == bytes));
}

TEST_CASE_METHOD(Format1, "a process that still writes format 1 is refused, and spoils nothing") {
  Database released = connect();
  released.number("SELECT count(*) FROM plans");
  plan();
  CHECK_THROWS(
      released.run("INSERT OR REPLACE INTO plans VALUES (1, ?, '', '', 4, 1, '', 'draft', 'draft', 0, 0, "
                   "0, 0, 0, 0, '', '', '', 0)",
                   path(k_fixture_plan)));
  CHECK_THROWS(released.run("INSERT INTO revisions VALUES (1, 4, 0, 'x')"));
  CHECK_THROWS(released.run("INSERT OR REPLACE INTO projects VALUES (?, 'x')", project));
  check_is_whole();
}

TEST_CASE_METHOD(Format1, "an approval from format 1 still belongs to its text") {
  const bool seen_first = GENERATE(false, true);
  if (seen_first) {
    plan();
  }
  SECTION("through an edit and back") {
    write(k_fixture_plan, "# Cache\n- [ ] other\n");
    CHECK(plan()["status"] == "draft");
    write(k_fixture_plan, "# Cache\r\n- [ ] one\r\n- [ ] two");
    CHECK(plan()["status"] == "approved");
  }
  SECTION("through a rename") {
    std::filesystem::rename(path(k_fixture_plan), path("docs/plans/cache.md"));
    CHECK(plan("cache")["status"] == "approved");
    CHECK(plan("cache")["version"] == 3);
  }
}

TEST_CASE_METHOD(Format1, "a damaged store of format 1 is repaired and upgraded") {
  const int64_t page = connect().number("SELECT rootpage FROM sqlite_schema WHERE name = 'sessions_by_plan'");
  write(store(), read(store()).replace((page - 1) * 4096, 4096, 4096, '\0'));
  CHECK_THAT(run({"doctor", "--repair"}).out, Contains("Rebuilt"));
  check_is_whole();
}

TEST_CASE_METHOD(Format1, "the upgrade joins the worktrees of one repository, and no clone") {
  REQUIRE(shell("git init -q && git -c user.name=a -c user.email=a@b commit -q --allow-empty -m a && "
                "git worktree add -q ../side && git clone -q . ../clone")
              .status == 0);
  for (const char* root : {"~/side", "~/clone", "inner/removed"}) {
    connect().run("INSERT INTO projects VALUES (?1, ?1 || '/docs/plans')", path(root));
  }
  plan();
  Database upgraded = connect();
  const int64_t repository = repository_of_stored_root(upgraded, project);
  CHECK(repository_of_stored_root(upgraded, path("~/side")) == repository);
  CHECK(repository_of_stored_root(upgraded, path("inner/removed")) == repository);
  CHECK(repository_of_stored_root(upgraded, path("~/clone")) > 0);
  CHECK(repository_of_stored_root(upgraded, path("~/clone")) != repository);
}

}  // namespace
}  // namespace planguard::test
