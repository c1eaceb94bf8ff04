// `doctor --repair`: it saves what can be read, however often it is interrupted.
#include <catch2/catch.hpp>
#include <filesystem>

#include "cli/store/rigs.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/store/store.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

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

  /// Zeroes the first page of each table or index.
  void lose(const std::vector<std::string>& names) const {
    constexpr size_t k_page = 4096;
    std::string bytes = read(store());
    for (const std::string& name : names) {
      const int64_t page =
          Database(file_uri(store()), true).number("SELECT rootpage FROM sqlite_schema WHERE name = ?", name);
      bytes.replace((page - 1) * k_page, k_page, k_page, '\0');
    }
    write(store(), bytes);
  }

  std::string repair_after_losing(const std::vector<std::string>& names) const {
    lose(names);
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

TEST_CASE_METHOD(DamagedPages, "a repair that is killed at any step resumes, and loses nothing") {
  lose({"events"});
  const std::string folder(parent_of(store()));
  std::filesystem::copy(folder, path("~/before"), std::filesystem::copy_options::recursive);
  int kills = 0;
  for (const char* call : {"rename", "fsync", "pwrite64"}) {
    for (int nth = 1; nth <= 4; ++nth) {
      CAPTURE(call, nth);
      std::filesystem::remove_all(folder);
      std::filesystem::copy(path("~/before"), folder, std::filesystem::copy_options::recursive);
      kills += was_killed_at(*this, call, call[0] == 'p' ? 5 * nth : nth, {"doctor", "--repair"}) ? 1 : 0;
      CHECK(try_write("s", "plan", "src/a.c").status == 2);
      run({"doctor", "--repair"});
      CHECK_THAT(run({"doctor"}).out, Contains("Sound."));
      CHECK(run({"plans", "get", "a", "--version", "1"}).out == "a1");
      CHECK(run({"plans", "get", "b", "--version", "1"}).out == "b1");
    }
  }
  CHECK(kills >= 10);
}

TEST_CASE_METHOD(DamagedPages, "a repair that runs out of room resumes when there is some") {
  if (!has_user_namespaces(*this)) {
    return;
  }
  lose({"events"});
  const std::string folder(parent_of(store()));
  std::filesystem::copy(folder, path("~/before"), std::filesystem::copy_options::recursive);
  const MountedStore disk(*this, "mount -t tmpfs -o size=1m,mode=700 tmpfs");
  const Runner inside = disk.runner();
  REQUIRE(disk.spawn({"cp", "-a", path("~/before") + "/.", folder}).wait().status == 0);
  REQUIRE_THAT(disk.spawn({"cp", "/dev/zero", folder + "/filler"}).wait().err, Contains("No space"));

  CHECK_THAT(inside({"doctor", "--repair"}, "").out, Contains("full") && Contains("Nothing is lost"));
  CHECK_THAT(inside({"doctor"}, "").out, Contains("has not finished"));
  REQUIRE(disk.spawn({"rm", folder + "/filler"}).wait().status == 0);
  CHECK_THAT(inside({"plans", "list"}, "").err, Contains("doctor --repair"));
  CHECK_THAT(inside({"doctor", "--repair"}, "").out, Contains("Rebuilt"));
  CHECK(inside({"plans", "get", "b", "--version", "1"}, "").out == "b1");
}

TEST_CASE_METHOD(DamagedPages, "a store that was cut to zero bytes is not taken for a new one") {
  write(store(), "");
  CHECK(try_write("s", "plan", "src/a.c").status == 2);
  CHECK_THAT(run({"doctor"}).out, Contains("zero bytes") && !Contains("Sound."));
  CHECK_THAT(run({"doctor", "--repair"}).out, Contains("missing from"));
  CHECK(run({"plans", "get", "a"}).out == "a2");
}

TEST_CASE("doctor says that the store's disk is full") {
  const Sandbox box;
  if (!has_user_namespaces(box)) {
    return;
  }
  const MountedStore disk(box, "mount -t tmpfs -o size=1m,mode=700 tmpfs");
  if (GENERATE(false, true)) {
    REQUIRE(disk.runner()({"plans", "create", "a", "--file", "-"}, "a").status == 0);
  }
  CHECK_THAT(disk.runner()({"doctor"}, "").out, Contains("Sound."));
  disk.spawn({"cp", "/dev/zero", join_path(parent_of(box.store()), "filler")}).wait();
  CHECK_THAT(disk.runner()({"doctor"}, "").out, Contains("is full") && !Contains("Sound."));
}

}  // namespace
}  // namespace planguard::test
