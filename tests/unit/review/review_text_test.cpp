#include <catch2/catch.hpp>
#include <random>

#include "guard/app/review/rendering.hpp"
#include "guard/app/review/word_diff.hpp"
#include "policy/base/text.hpp"

namespace planguard::test {
namespace {

std::string marked_changes(std::string_view before, std::string_view after) {
  std::string text;
  for (const TextRun& run : compare_words(before, after)) {
    text += run.kind == TextRun::Kind::same
                ? std::string(run.text)
                : fmt::format("[{}{}]", run.kind == TextRun::Kind::added ? '+' : '-', run.text);
  }
  return text;
}

std::string many_times(std::string_view part, size_t times) {
  std::string text;
  while (times-- > 0) {
    text += part;
  }
  return text;
}

TEST_CASE("a comparison marks words, and joins those side by side") {
  CHECK(marked_changes("keep the old café\n", "keep the new café\n") == "keep the [-old][+new] café\n");
  CHECK(marked_changes("so refuse every call.", "so fail open.") == "so [-refuse every call][+fail open].");
  CHECK(marked_changes("a\nc\n", "a\nb\nc\n") == "a\n[+b\n]c\n");
  CHECK(marked_changes("", "a") == "[+a]");
}

TEST_CASE("a comparison holds both texts whole, and a long one still finds small changes") {
  std::mt19937 random(3);
  for (int round = 0; round < 60; ++round) {
    std::string before;
    std::string after;
    for (auto words = random() % 6000; words > 0; --words) {
      const std::string word = fmt::format("w{}{}", random() % 500, random() % 5 == 0 ? '\n' : ' ');
      before += random() % 60 == 0 ? "" : word;
      after += random() % 60 == 0 ? "" : word;
    }
    std::array<std::string, 2> rebuilt;
    size_t same = 0;
    for (const TextRun& run : compare_words(before, after)) {
      rebuilt[0] += run.kind == TextRun::Kind::added ? "" : run.text;
      rebuilt[1] += run.kind == TextRun::Kind::removed ? "" : run.text;
      same += run.kind == TextRun::Kind::same ? run.text.size() : 0;
    }
    REQUIRE(rebuilt[0] == before);
    REQUIRE(rebuilt[1] == after);
    REQUIRE(same >= before.size() * 9 / 10);
  }
}

TEST_CASE("a long plan is rendered in parts that share its link definitions") {
  const auto parts = render_plan("See [the spec].\n\n" + many_times("Some words.\n\n", 1000) +
                                 "[the spec]: https://example.invalid\n");
  REQUIRE(parts.size() > 1);
  CHECK(contains(parts[0].html, "<a href=\"https://example.invalid\">the spec</a>"));
  CHECK(parts[1].line % 2 == 1);
}

TEST_CASE("a block that would cost cmark too much is shown as typed, and the rest is formatted") {
  for (const std::string& block :
       {many_times("- ", 15'000) + "a", many_times("[", 100'000),
        many_times("|a", 2000) + "\n" + many_times("|-", 2000) + many_times("\nb", 2000)}) {
    const auto parts = render_plan("# One\n\n" + block + "\n\n# Two\n");
    REQUIRE(parts.size() == 3);
    CHECK(parts[1].plain);
    CHECK(contains(parts[2].html, ">Two</h1>"));
  }
}

}  // namespace
}  // namespace planguard::test
