#include <catch2/catch.hpp>

#include "guard/hosts/registry/registry.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "support/sandbox.hpp"
#include "watch/os/file.hpp"

namespace planguard::test {

TEST_CASE("each tool that a pinned host offers has a line in that host's table") {
  for (const Host* host : all_hosts().subspan(1)) {
    const std::string offered =
        read_file(source_path(fmt::format("tests/fixtures/tools/{}.txt", host->name)), k_mebibyte).value();
    for (const std::string_view tool : split_lines(offered)) {
      INFO(host->name << ": " << tool);
      CHECK(!group_of(host->tools, tool).names.empty());
    }
  }
}

}  // namespace planguard::test
