#include "policy/shell/hints.hpp"

#include <catch2/catch.hpp>

using namespace planguard;

TEST_CASE("a failure gets the hint that its message and its limits call for", "[shell]") {
  const ShellLimits layered{.layered = true, .mounted = true, .ordinary_user = true, .temp_folder = "/t"};
  const auto hint = [](const std::string& text, int status, const ShellLimits& limits,
                       bool only_errors = true) {
    HintFinder finder;
    for (const char letter : text) {
      finder.hear({&letter, 1}, only_errors);
    }
    return finder.hint(status, false, limits).value_or("none");
  };
  using Catch::Contains;
  CHECK_THAT(hint("x: Read-only file system\n", 0, layered), Contains(".git") && Contains("Use /t "));
  CHECK_THAT(hint("Bad owner or permissions on /etc/ssh/x", 255, layered), Contains("ssh -F /dev/null"));
  CHECK_THAT(hint("Value too large for defined data type", 1, layered), Contains("another user or group"));
  CHECK_THAT(hint("Invalid cross-device link", 1, layered), Contains("Use `mv`"));
  CHECK_THAT(hint("Could not resolve host: x", 1, {.network_cut = true}), Contains("no network"));
  CHECK_THAT(hint("x: Permission denied", 1, {}), Contains("this shell is read-only"));
  CHECK_THAT(hint("Failed to snapshot the working copy\n3: Read-only file system", 255, layered),
             Contains("--ignore-working-copy"));
  CHECK_THAT(hint("Failed to open lock file: /p/.jj/repo/a.lock\n2: Read-only file system", 1, layered),
             Contains("--ignore-working-copy"));
  CHECK(hint("Failed to adjust OOM score of renderer with pid 9: Read-only file system", 0, layered) ==
        "none");
  CHECK_THAT(hint("No usable sandbox!", 134, layered), Contains("--no-sandbox"));
  CHECK_THAT(hint("", 139, {}), Contains("if that failed to write"));

  CHECK(hint("a.c: // Read-only file system", 0, layered, false) == "none");
  CHECK(hint("Could not resolve host: x", 1, layered) == "none");
  CHECK(hint("x: Permission denied", 1, layered) == "none");
  CHECK(hint("1 test failed", 1, {}) == "none");
}
