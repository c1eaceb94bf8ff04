// The watcher's life: starting, stopping, and trouble with its store.
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>

#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "support/watching.hpp"

namespace planguard::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* k_service_plan = "docs/plans/a.md";

int wait_for_autostart(const Watched& box) {
  REQUIRE(eventually([&] { return box.health()["ready"] == true; }));
  return box.health()["pid"].integer();
}

}  // namespace

TEST_CASE("there is one watcher, and status and stop find it", "[watch]") {
  Watched box;
  CHECK(box.run({"watch", "status"}).out.starts_with("Watcher: not running\n"));
  CHECK(box.json({"watch", "stop"})["stopped"] == false);
  CHECK_FALSE(box.exists(std::string(parent_of(box.store()))));

  Process watcher = box.start_watcher();
  CHECK(box.run({"watch", "status"})
            .out.starts_with(fmt::format("Watcher: running as pid {}, watching 1 plans directory (inotify)\n",
                                         watcher.pid())));

  box.write(box.home + "/other/.planguard.yaml", "plans: {directory: plans}\n");
  box.cwd = box.home + "/other";
  const Outcome second = box.run({"watch"});
  CHECK(second.status == 0);
  CHECK(contains(second.err, fmt::format("already running as pid {}", watcher.pid())));
  box.write(box.cwd + "/plans/a.md", "one");
  CHECK(box.records(box.cwd + "/plans/a.md", {"one"}));

  suspend(watcher);
  CHECK(box.json({"watch", "stop"})["stopped"] == true);
  CHECK_FALSE(is_alive(watcher.pid()));
  CHECK(watcher.wait().status == 0);
}

TEST_CASE("SIGTERM and SIGINT end the watcher cleanly", "[watch]") {
  Watched box;
  CHECK(box.start_watcher().stop(GENERATE(SIGTERM, SIGINT)).status == 0);
  CHECK(contains(box.log(), "stopped"));
  CHECK(box.health()["running"] == false);
}

TEST_CASE("stop trusts the lock, not what a file says", "[watch]") {
  Watched box;
  box.start_watcher().stop(SIGKILL);
  const Process bystander = box.spawn({"sleep", "600"});
  box.write(join_path(parent_of(box.store()), "watcher.lock"), fmt::format("{}\n", bystander.pid()));
  CHECK(box.json({"watch", "stop"})["stopped"] == false);
  CHECK(is_alive(bystander.pid()));
}

TEST_CASE("a bad timing is refused with the valid names", "[watch]") {
  const Outcome outcome =
      Watched().run({"watch", "--timing", GENERATE("poll", "poll=0", "pol=5", "poll=x", "=")});
  CHECK(outcome.status == 1);
  CHECK(contains(outcome.err, "settle, grace"));
}

TEST_CASE("the log rotates", "[watch]") {
  Watched box;
  const std::string folder = box.home + "/.local/state/planguard";
  box.write(folder + "/watcher.log", std::string(k_mebibyte, '\n'));
  const Process watcher = box.start_watcher();
  CHECK(box.read(folder + "/watcher.1.log").size() == k_mebibyte);
  CHECK(occurrences(box.log(), "\n") == 1);
}

TEST_CASE("a hook starts a watcher that holds nothing of the host's", "[watch]") {
  Watched box;
  box.user_policy("watch: {autostart: true}\n");
  box.write("request.json", json_text(box.request("context", "s1", "plan")));
  // `cat` ends only when every copy of the pipe is closed.
  const Outcome hook = box.shell(shell_quoted(binary_path()) + " hook < request.json 2>&1 7>&1 | cat");
  const std::string plan = hook.json()["plan_file"].text();
  const int pid = wait_for_autostart(box);
  CHECK(getsid(pid) == pid);
  CHECK(fs::read_symlink(fmt::format("/proc/{}/cwd", pid)) == "/");
  box.write(plan, "one");
  CHECK(box.records(plan, {"one"}));

  kill(pid, SIGKILL);
  REQUIRE(eventually([&] { return !is_alive(pid); }));
  box.context("s1", "plan");
  const int successor = wait_for_autostart(box);
  CHECK(successor != pid);

  fs::rename(parent_of(box.store()), box.home + "/taken-away");
  CHECK(eventually([&] { return !is_alive(successor); }));
  CHECK_FALSE(box.exists(std::string(parent_of(box.store()))));
}

TEST_CASE("a start that keeps failing is not tried by every hook", "[watch]") {
  Watched box;
  box.plan_file("s1");
  box.user_policy("watch: {autostart: true}\n");
  const std::string folder(parent_of(box.store()));
  fs::create_directory(folder + "/watcher.lock");
  for (int call = 0; call < 10; ++call) {
    box.context("s1", "plan");
  }
  CHECK(fs::file_size(folder + "/watcher.starts") == 3);
  CHECK(contains(box.run({"watch", "status"}).out, "its last starts failed"));

  fs::remove(folder + "/watcher.lock");
  fs::last_write_time(folder + "/watcher.starts", fs::file_time_type::clock::now() - std::chrono::minutes(2));
  box.context("s1", "plan");
  wait_for_autostart(box);
  CHECK_FALSE(box.exists(folder + "/watcher.starts"));
}

TEST_CASE("an autostarted watcher registers no project, and ends when idle", "[watch]") {
  Watched box;
  box.write(k_service_plan, "one");
  CHECK(box.run({"watch", "--autostarted", "--timing", "idle=100"}).status == 0);
  CHECK(contains(box.log(), "stopped: idle"));
  CHECK(box.events().empty());
}

TEST_CASE("the watcher outlasts a locked store", "[watch]") {
  Watched box;
  const Process watcher = box.start_watcher();
  {
    Database holder = box.connect();
    const Transaction lock(holder);
    box.write(k_service_plan, "one");
    REQUIRE(eventually([&] { return box.health()["problem"].is_string(); }));
  }
  CHECK(box.records(k_service_plan, {"one"}));
  CHECK(eventually([&] { return box.health()["problem"].is_null(); }));
}

TEST_CASE("the watcher fills a new store when the old one goes", "[watch]") {
  Watched box;
  box.write(k_service_plan, "one");
  const Process watcher = box.start_watcher();
  box.write(k_service_plan, "two");
  REQUIRE(box.records(k_service_plan, {"one", "two"}));
  suspend(watcher);
  SECTION("the folder") {
    fs::remove_all(parent_of(box.store()));
  }
  SECTION("the database alone") {
    fs::remove(box.store());
  }
  SECTION("another is put in its place") {
    for (const char* suffix : {"", "-wal", "-shm"}) {
      fs::rename(box.store() + suffix, box.store() + ".old" + suffix);
    }
    box.plan_file("s1");
  }
  kill(watcher.pid(), SIGCONT);
  REQUIRE(box.records(k_service_plan, {"two"}));
  box.write(k_service_plan, "six");
  CHECK(box.records(k_service_plan, {"two", "six"}));
  CHECK(box.health()["pid"] == watcher.pid());
}

}  // namespace planguard::test
