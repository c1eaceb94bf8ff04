#include <catch2/catch.hpp>

#include "watch/os/claim.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/command.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/os/open_file.hpp"

namespace planguard::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("times are read as other tools write them") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"2026-01-31", "2026-01-31T00:00:00.000Z"},
      {"2026/1/5 9:30", "2026-01-05T09:30:00.000Z"},
      {"2026–01–31t0930", "2026-01-31T09:30:00.000Z"},
      {"2026-01-31T09:30:07.5Z", "2026-01-31T09:30:07.500Z"},
      {"2026-01-31T09:30:07,123456789+01:00", "2026-01-31T08:30:07.123Z"},
      {"2026-01-31 23:30:00 -0530", "2026-02-01T05:00:00.000Z"},
      {"2024.02.29 and so on", "2024-02-29T00:00:00.000Z"},
  }));
  CHECK(iso_time(parse_iso_time(text).value_or(0)) == expected);
}

TEST_CASE("what is no date is left as it was") {
  const std::string_view whole =
      GENERATE("2026-02-30", "2026-01-45", "2026-13-01", "1969-12-31", "26-01-01", "");
  std::string_view text = whole;
  CHECK_FALSE(take_iso_date(text));
  CHECK(text == whole);
  text = "2026/2/3: title";
  CHECK(take_iso_date(text) == "2026-02-03");
  CHECK(text == ": title");
}

TEST_CASE("a command's input, outputs and status are captured whole") {
  const std::string input(3 * k_mebibyte, 'x');
  const Captured result =
      run_and_capture({.argv = {"sh", "-c", "cat; echo \"$A ${HOME-none} $PWD\" >&2; exit 3"},
                       .directory = "/",
                       .environment = {{"A", "b c"}, {"HOME", std::nullopt}}},
                      {.input = input});
  CHECK((result.out == input));
  CHECK(result.err == "b c none /\n");
  CHECK(result.status == 3);
  CHECK_FALSE(result.timed_out);
}

TEST_CASE("no command can hold up its caller") {
  CHECK(run_and_capture({{"sleep", "60"}}, {.timeout = 20ms}).timed_out);
  CHECK_THROWS_WITH(run_and_capture({{"yes"}}, {.limit = 1024}), Catch::Contains("limit of 1 KiB"));
  CHECK_THROWS_WITH(run_and_capture({{"no-such-program"}}), Catch::Contains("cannot run no-such-program"));
  // The loop ends at its first write after the pipe is closed.
  const Captured left = run_and_capture({{"sh", "-c", "while sleep 0.2; do echo >&2; done & echo started"}});
  CHECK(left.out == "started\n");
  CHECK_FALSE(left.timed_out);
}

TEST_CASE("an absent file is told from one that cannot be looked at") {
  const TemporaryFolder folder("planguard-test");
  const std::string loop = folder.path() + "/loop";
  CHECK_FALSE(file_info(loop));
  CHECK(list_folder(loop).empty());
  CHECK_FALSE(open_to_read(loop));
  CHECK_FALSE(rename_file(loop, loop + "2"));
  CHECK_FALSE(remove_file(loop));

  make_symbolic_link(loop, "elsewhere");
  make_symbolic_link(loop, "loop");
  CHECK(read_link(loop) == "loop");
  CHECK_THROWS_AS(file_info(loop), Error);
  CHECK_THROWS_AS(path_exists(loop + "/below"), Error);
  CHECK_THROWS_AS(list_folder(loop), Error);
  CHECK_THROWS_AS(open_to_read(loop), Error);
  CHECK_THROWS_AS(rename_file(loop, folder.path() + "/absent/x"), Error);
  const std::vector<FolderEntry> entries = list_folder(folder.path());
  REQUIRE(entries.size() == 1);
  CHECK(entries[0].kind == FileKind::link);
}

TEST_CASE("a number has one claimant at a time") {
  const TemporaryFolder folder("planguard-test");
  const std::string path = folder.path() + "/lock";
  Fd first = claim_number(path, 7);
  CHECK(first);
  CHECK_FALSE(claim_number(path, 7));
  CHECK(claim_number(path, 8));
  first = Fd();
  CHECK(claim_number(path, 7));
}

}  // namespace
}  // namespace planguard::test
