// From format 2. tests/fixtures/store/format-2.db was made by 1.1.0 in /home/user/shop, with a session in
// each phase, named after it.
#include <catch2/catch.hpp>
#include <filesystem>

#include "cli/store/rigs.hpp"
#include "policy/base/text.hpp"
#include "watch/store/store.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Format2 : Watched {
  Format2() {
    write(store(), read(source_path("tests/fixtures/store/format-2.db")));
    Database released(file_uri(store()), true);
    REQUIRE(released.number("PRAGMA user_version") == 2);
    for (const char* column :
         {"repositories.place", "projects.root", "projects.top", "projects.plans_directory",
          "projects.user_policy", "sessions.root", "sessions.plan_path", "plans.path", "plans.root",
          "events.path", "events.root"}) {
      const std::vector<std::string_view> names = split(column, '.');
      released.run(
          fmt::format("UPDATE {0} SET {1} = replace(replace({1}, '/home/user/shop', ?), '/home/user/.', ?)",
                      names[0], names[1]),
          project, home + "/.");
    }
    project_policy("plans: {directory: docs/plans}\nhandoff: {require: approved, gate: planned}\n");
    const char* cache = "---\nwrite_scope: [{}]\n---\n# Cache\n\n- [{}] Add `src/cache.c`\n- [ ] Evict\n";
    write(file("building"), fmt::format(fmt::runtime(cache), "\"**\"", "x"));
    write(file("fork"), fmt::format(fmt::runtime(cache), "src/", " "));
    for (const std::string name :
         {"held", "rejected", "released", "finished", "planning", "ready", "stashed"}) {
      write(file(name), fmt::format("# The {} plan\n\n- [{}] One\n", name, name == "finished" ? "x" : " "));
    }
    write("docs/plans/shared.md", "# Shared\n");
  }

  static std::string file(const std::string& session) {
    return "docs/plans/1700000000000-" + session + ".md";
  }
  std::string rule(const std::string& session, const std::string& path = "src/a.c") const {
    return hook(request("tool", session, "build", {{"tool", "write"}, {"input", {{"path", path}}}}))
        .json()["rule"]
        .text();
  }

  void check_is_whole() const {
    const Json history = json({"plans", "history", "--session", "building"});
    CHECK(history["revisions"].size() == 2);
    CHECK(history["plan"]["approved_by"] == "dev");
    CHECK(history["plan"]["changed_since_approval"] == true);
    REQUIRE(history["decisions"].size() == 1);
    CHECK(history["decisions"][0]["note"] == "Keep the old API");
    CHECK(json({"plans", "get", "--session", "rejected"})["plan"]["rejection"] == "Too risky");
    CHECK(rule("building") == "unrestricted");
    CHECK(rule("held") == "gate");
  }
};

TEST_CASE_METHOD(Format2, "a store of format 2 opens whole") {
  const size_t events_before = 22;
  check_is_whole();
  CHECK_THAT(run({"plans", "comments", "--session", "building"}).out,
             Contains("Why not in memory?") && Contains("Three servers"));
  CHECK_THAT(context("building", "build")["context"].text(), Contains("Keep the old API"));
  CHECK_THAT(run({"checkpoint", "show", "--session", "building"}).out, Contains("Cache the menus"));
  CHECK_THAT(run({"worklog", "status"}).out, Contains("Measure"));
  const Json shared = json({"plans", "get", "shared"})["plan"];
  CHECK(shared["title"] == "A label");
  CHECK(shared["author"] == "Kim");
  CHECK(json({"plans", "get", "--session", "ready"})["plan"]["status"] == "ready");
  CHECK(json({"plans", "get", "--session", "finished"})["plan"]["status"] == "done");
  CHECK(events().size() == events_before);
}

TEST_CASE_METHOD(Format2, "the upgrade holds nobody who was rightly building, and frees nobody") {
  for (const char* session : {"building", "fork", "kid", "released", "finished", "free"}) {
    CAPTURE(session);
    CHECK(rule(session) == "unrestricted");
  }
  for (const char* session : {"building", "fork", "kid"}) {
    CHECK(rule(session, "db/x.sql") == "outside-plan");
  }
  // The last was let through while its policy was away.
  for (const char* session : {"held", "rejected", "planning", "stashed"}) {
    CAPTURE(session);
    CHECK(rule(session) == "gate");
  }
  json({"plans", "reject", "--session", "building"});
  CHECK(rule("building") == "gate");
  CHECK(rule("fork") == "gate");
}

TEST_CASE_METHOD(Format2, "32 processes that meet format 2 at once all work") {
  std::vector<Process> processes;
  processes.reserve(32);
  for (int index = 0; index < 32; ++index) {
    processes.push_back(index % 2 == 0 ? start({"plans", "get", "--session", "building", "--json"})
                                       : start({"hook"}, json_text(request("context", "building", "build"))));
  }
  for (Process& process : processes) {
    CHECK_THAT(answer_of(std::move(process)).out, Contains("Keep the old API"));
  }
  check_is_whole();
}

TEST_CASE_METHOD(Format2, "an upgrade from format 2 that is killed at any write is made again") {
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

TEST_CASE_METHOD(Format2, "a process that still writes format 2 is refused, and spoils nothing") {
  Database released = connect();
  released.number("SELECT count(*) FROM plans");
  check_is_whole();
  CHECK_THROWS(released.run("INSERT OR REPLACE INTO plans VALUES (1, ?, '', '', 1, 1, '', 0, '', '', '{}')",
                            path(file("building"))));
  CHECK_THROWS(released.run("UPDATE sessions SET briefing = 0"));
  check_is_whole();
}

TEST_CASE_METHOD(Format2, "a store whose first byte is lost is repaired with all its rows") {
  if (GENERATE(false, true)) {
    check_is_whole();
  }
  const size_t lost = GENERATE(1, 100);
  write(store(), read(store()).replace(0, lost, lost, '\0'));
  CHECK_THAT(run({"doctor", "--repair"}).out, Contains("Rebuilt") && !Contains("may be missing"));
  check_is_whole();
}

TEST_CASE_METHOD(Format2, "a repair that loses sessions says what that frees") {
  write(store(), std::string(8192, 'x'));
  CHECK_THAT(run({"doctor", "--repair"}).out, Contains("no longer holds it"));
}

TEST_CASE("a project that is put back from a copy keeps its history, whatever becomes of the original") {
  const Sandbox box;
  box.project_policy("plans: {directory: docs/plans}");
  if (GENERATE(true, false)) {
    REQUIRE(box.shell("git init -q").status == 0);
  }
  box.json({"plans", "create", "cache", "--file", "-"}, "# Cache\n");
  box.json({"plans", "approve", "cache"});
  REQUIRE(box.shell("cd .. && cp -a project bak && mv project broken && mv bak project").status == 0);
  box.json({"plans", "list"});
  std::filesystem::remove_all(box.path("../broken"));
  CHECK(box.json({"plans", "get", "cache"})["plan"]["status"] == "approved");
}

}  // namespace
}  // namespace planguard::test
