// The watcher across an upgrade of planguard.
#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "support/watching.hpp"

namespace planguard::test {
namespace {

/// Holds the watcher's lock as version 1.0.0 does: the whole file.
Process start_released_watcher(const Watched& box) {
  const std::string lock = join_path(parent_of(box.store()), "watcher.lock");
  box.write(lock, "1\n1\ninotify\n1\n\n");
  Process watcher = box.spawn(
      {"python3", "-c",
       "import fcntl, signal, sys; f = open(sys.argv[1], 'a'); fcntl.lockf(f, fcntl.LOCK_EX); signal.pause()",
       lock});
  REQUIRE(eventually([&] { return box.health()["pid"] == watcher.pid(); }));
  return watcher;
}

}  // namespace

TEST_CASE("a released watcher is named as too old, and a hook replaces it", "[watch]") {
  Watched box;
  const std::string plan = box.plan_file("s1");
  Process released = start_released_watcher(box);
  CHECK(contains(box.run({"watch", "status"}).out, "an older planguard"));

  box.user_policy("watch: {autostart: true}\nhandoff: {run: [touch, ran]}\n");
  box.write(plan, "# Plan\n");
  REQUIRE(box.context("s1", "build")["handoff"] == true);
  REQUIRE(eventually([&] { return box.exists("ran"); }));
  CHECK(released.wait().status == 128 + SIGTERM);

  const Json successor = box.health()["pid"];
  CHECK(box.json({"watch"})["pid"] == successor);
  CHECK(box.health()["problem"].is_null());
}

TEST_CASE("an MCP server starts the watcher after its binary was replaced", "[watch]") {
  Watched box;
  box.user_policy("handoff: {run: [touch, ran], require: ready, trigger: auto}\n");
  box.write(box.plan_file("s1"), "# Plan\n");
  box.user_policy("watch: {autostart: true}\nhandoff: {run: [touch, ran], require: ready, trigger: auto}\n");
  std::filesystem::copy_file(binary_path(), box.path("installed"));
  box.env["NEW"] = binary_path();
  const Outcome served = box.shell(R"(
    { echo '{"jsonrpc": "2.0", "id": 1, "method": "ping"}'
      for _ in $(seq 2000); do test -s replies && break; sleep 0.01; done
      cp "$NEW" upgrade && mv upgrade installed
      echo '{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "plan_ready", "arguments": {}}}'
    } | ./installed mcp --session s1 > replies)");
  INFO(served.err << box.read("replies"));
  REQUIRE(eventually([&] { return box.exists("ran"); }));
  CHECK(std::filesystem::equivalent(fmt::format("/proc/{}/exe", box.health()["pid"].integer()),
                                    box.path("installed")));
}

}  // namespace planguard::test
