#include "watch/os/links.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <random>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "support/sandbox.hpp"
#include "watch/os/file.hpp"

namespace planguard::test {
namespace {

namespace fs = std::filesystem;

std::string random_route(std::mt19937& random, size_t most_steps) {
  const std::vector<std::string> steps{"a", "b", "c", "a", "b", "c", "..", ".", "new"};
  std::vector<std::string> route(1 + random() % most_steps);
  for (std::string& step : route) {
    step = steps[random() % steps.size()];
  }
  return join(route, "/");
}

void grow_tree(std::mt19937& random, const std::string& top, const std::string& folder, int depth) {
  for (const char* name : {"a", "b", "c"}) {
    const std::string path = join_path(folder, name);
    if (const auto kind = random() % 6; kind < 3 && depth < 3) {
      fs::create_directory(path);
      grow_tree(random, top, path, depth + 1);
    } else if (kind < 5) {
      fs::create_symlink(fmt::format("{}{}", random() % 3 == 0 ? top + '/' : "", random_route(random, 2)),
                         path);
    }
  }
}

TEST_CASE("following links reports each name of the file") {
  const Sandbox box;
  box.write("real/key", "x");
  fs::create_directory_symlink("real", box.path("folder"));
  fs::create_symlink("key", box.path("real/link"));
  const Destination found = follow_links(box.path("folder/link"));
  CHECK(found.real == box.path("real/key"));
  CHECK(found.aliases == std::vector{box.path("folder/link"), box.path("real/link")});
  CHECK(found.file_links == std::vector{box.path("real/link")});
  CHECK_FALSE(found.hard_linked);

  fs::create_hard_link(box.path("real/key"), box.path("twin"));
  CHECK(follow_links(box.path("twin")).hard_linked);
  CHECK(real_path(box.path("folder/new/deep/x")) == box.path("real/new/deep/x"));
  CHECK(real_path(box.project + "/new/../folder/x") == box.path("real/x"));

  fs::create_symlink("loop", box.path("loop"));
  CHECK_THROWS_WITH(real_path(box.path("loop/x")), Catch::Contains("loop of links"));
}

TEST_CASE("following links agrees with the kernel on random trees") {
  std::mt19937 random(7);
  int opened = 0;
  int through_links = 0;
  for (int tree = 0; tree < 40; ++tree) {
    const Sandbox box;
    // Deep enough that no run of ".." leaves the sandbox.
    const std::string top = box.path(replace_all(std::string(100, 'd'), "d", "d/"));
    make_directories(top);
    grow_tree(random, top, top, 0);
    for (int attempt = 0; attempt < 150; ++attempt) {
      const std::string path = join_path(top, random_route(random, 5));
      std::optional<Destination> predicted;
      try {
        predicted = follow_links(path, attempt % 2 == 0 ? top : "/");
      } catch (const Error&) {
        predicted.reset();
      }
      if (const Fd file(open(path.c_str(), O_WRONLY | O_CREAT, 0600)); file) {
        const std::string landed = fs::read_symlink(fmt::format("/proc/self/fd/{}", file.get()));
        INFO(path);
        REQUIRE(predicted);
        REQUIRE(predicted->real == landed);
        fs::remove(landed);
        ++opened;
        through_links += predicted->aliases.empty() ? 0 : 1;
      }
    }
  }
  CHECK(opened > 500);
  CHECK(through_links > 100);
}

}  // namespace
}  // namespace planguard::test
