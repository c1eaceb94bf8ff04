#include <sys/stat.h>

#include <catch2/catch.hpp>

#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

/// Runs the hook on what `producer` prints, with 200 MB of memory and 3 s of processor time at most.
Outcome capped_hook(const Sandbox& box, const std::string& producer) {
  return box.shell(fmt::format("{{ {}; }} 2>/dev/null | (ulimit -v 200000; ulimit -t 3; exec {} hook)",
                               producer, shell_quoted(binary_path())));
}

TEST_CASE("hook input past a limit is refused by name, within caps on memory and time") {
  const Sandbox box;
  const auto [producer, limit] = GENERATE(table<std::string, std::string>({
      {"cat /dev/zero", "64 MiB"},
      {"head -c 1000000 /dev/zero | tr '\\0' '['", "limit of 256"},
      {"printf '['; yes 0, | head -n 1100000", "limit of 1000000 values"},
      {"while printf ' '; do sleep 0.1; done", "did not end within"},
  }));
  const Outcome outcome = capped_hook(box, producer);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains(limit));
}

TEST_CASE("a policy past a limit denies the write, within the same caps") {
  const Sandbox box;
  box.write("call.json",
            json_text(box.request("tool", "a", "build", {{"tool", "write"}, {"input", {{"path", "a.c"}}}})));
  std::string bomb = "a0: &a0 [x]\n";
  for (int level = 1; level < 60; ++level) {
    bomb += fmt::format("a{}: &a{} [*a{}, *a{}]\n", level, level, level - 1, level - 1);
  }
  const auto [policy, limit] = GENERATE_COPY(table<std::string, std::string>(
      {{bomb, "1 MiB"}, {std::string(2000000, ' '), "1 MiB"}, {std::string(1000000, '{'), "limit of 256"}}));
  box.project_policy(policy);
  const Outcome outcome = capped_hook(box, "cat call.json");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains(limit));
}

TEST_CASE("a FIFO in the place of a policy or the store hangs nothing") {
  const Sandbox box;
  box.write("~/.local/share/planguard/keep", "");
  REQUIRE(mkfifo(GENERATE(true, false) ? box.store().c_str() : box.path(".planguard.yaml").c_str(), 0600) ==
          0);
  const Outcome outcome = box.try_write("a", "plan", "a.c");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("not a regular file"));
}

}  // namespace
}  // namespace planguard::test
