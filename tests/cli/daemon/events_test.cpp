#include <catch2/catch.hpp>
#include <filesystem>

#include "cli/shell/machine.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "support/watching.hpp"
#include "watch/store/events.hpp"

namespace planguard::test {
namespace {

void record(const Watched& box, const std::string& text) {
  box.write("docs/plans/a.md", text);
  REQUIRE(box.run({"watch", "--once"}).status == 0);
}

bool prints_lines(const Process& process, size_t count) {
  return eventually([&] { return occurrences(process.output().out, "\n") == count; });
}

}  // namespace

TEST_CASE("events only reads", "[events]") {
  Watched box;
  box.write("docs/plans/a.md", "one");
  const Outcome empty = box.run({"events"});
  CHECK(empty.status == 0);
  CHECK(empty.out.empty());
  CHECK_FALSE(box.exists(std::string(parent_of(box.store()))));

  record(box, "one");
  box.write("docs/plans/a.md", "unseen");
  CHECK(box.events().size() == 1);
}

TEST_CASE("events starts after --since, as lines or as one document", "[events]") {
  Watched box;
  record(box, "one");
  record(box, "two");
  const auto lines = box.run({"events", "--since", "1"}).json_lines();
  REQUIRE(lines.size() == 1);
  CHECK(lines[0]["seq"] == 2);
  CHECK(lines[0]["version"] == 2);
  CHECK(box.json({"events", "--since", "1"})["events"] == Json(lines));
  CHECK(box.run({"events", "--since", "2"}).out.empty());
  CHECK(box.run({"events", "--since", "soon"}).status == 1);
}

TEST_CASE("events prints a name's controls and direction marks as escapes", "[events]") {
  Watched box;
  const std::string plan = box.path("docs/plans/a\xC2\x9B\xE2\x80\xAE.md");
  box.write(plan, "one");
  box.json({"watch", "--once"});
  CHECK(contains(box.run(GENERATE(Texts{"events"}, Texts{"events", "--json"})).out, "/a\\u009b\\u202e.md"));
  CHECK(box.events().at(0)["path"] == plan);
}

TEST_CASE("events --follow starts before any store, and goes on into a new one", "[events]") {
  Watched box;
  const Process follower = box.start({"events", "--follow"});
  record(box, "one");
  REQUIRE(prints_lines(follower, 1));
  record(box, "two");
  REQUIRE(prints_lines(follower, 2));
  std::filesystem::remove_all(parent_of(box.store()));
  record(box, "six");
  REQUIRE(prints_lines(follower, 3));
  CHECK(follower.output().json_lines().back()["seq"] == 1);
}

TEST_CASE("events --follow misses no commit that is synced before it becomes visible", "[events]") {
  Watched box;
  record(box, "one");
  const Process follower = box.start({"events", "--follow", "--since", "1"});
  Database store = box.connect();
  store.run_script("PRAGMA synchronous = FULL");
  for (size_t count = 1; count <= 30; ++count) {
    append_event(store, {.type = "plan.status", .path = "/a.md"});
    REQUIRE(prints_lines(follower, count));
  }
}

TEST_CASE("events --follow ends when its reader does, without a further event", "[events]") {
  Watched box;
  record(box, "one");
  const Process pipeline =
      box.spawn({"sh", "-c", shell_quoted(binary_path()) + " events --follow | head -n 1; echo ended"});
  CHECK(eventually([&] { return pipeline.output().out.ends_with("}\nended\n"); }));
}

TEST_CASE("events and watch status work in a confined shell, and the rest of watch does not", "[events]") {
  Watched box;
  if (!kernel_has_landlock()) {
    return;
  }
  record(box, "one");
  const Process follower = box.start({"exec", "--", binary_path(), "events", "--follow"});
  REQUIRE(prints_lines(follower, 1));
  record(box, "two");
  REQUIRE(prints_lines(follower, 2));
  const Process watcher = box.start_watcher();
  box.write("docs/plans/a.md", "six");
  CHECK(prints_lines(follower, 3));

  const auto confined = [&](const Texts& words) {
    Texts arguments = {"exec", "--", binary_path(), "watch"};
    arguments.insert(arguments.end(), words.begin(), words.end());
    return box.run(arguments);
  };
  CHECK(confined({"status", "--json"}).json()["running"] == true);
  CHECK(confined({"stop"}).status != 0);
  CHECK(confined({"--once"}).status != 0);
  CHECK(is_alive(watcher.pid()));
}

}  // namespace planguard::test
