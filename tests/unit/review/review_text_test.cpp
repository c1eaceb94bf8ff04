#include <catch2/catch.hpp>
#include <random>

#include "guard/app/review/rendering.hpp"
#include "guard/app/review/word_diff.hpp"
#include "policy/base/text.hpp"
#include "watch/plans/comment_anchors.hpp"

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
  CHECK(marked_changes("每个密钥。", "每个密码。") == "每个密[-钥][+码]。");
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

TEST_CASE("a plan's HTML keeps a few bare tags, and nothing that runs or loads") {
  const auto html = [](std::string_view markdown) { return render_plan(markdown).at(0).html; };
  CHECK_THAT(html("a<br/><kbd>b</kbd>"), Catch::Contains("a<br><kbd>b</kbd>"));
  for (const char* markdown :
       {"Router<S> and </S>", "Wrap it in <s>.\n\nThen </s>", "*a <s>* b </s>", "<s>\nx",
        "<b>a <s> b</b> c</s>", "<details><summary>a <s></summary>b</s></details>",
        "| a <s> | b </s> |\n|---|---|"}) {
    INFO(markdown);
    CHECK_THAT(lowercase(html(markdown)), Catch::Contains("&lt;s>") && !Catch::Contains("<s>"));
  }
  for (const char* markdown :
       {"<b onclick=x>a", "a <img src=x>", "<details>\n<img src=x>", "<details ontoggle=x>",
        "<script>x</script>", "[a](javascript:x)", "[a](JAVA&#x53;CRIPT:x)", "<data:x>", "![a](x)",
        "![[a](vbscript:x)](\"><img)", "|a|\n|-|\n|![<img>](x)|", "[a](x '<img>')",
        "---\na: <img>\n<img>: b\n---\n"}) {
    CAPTURE(markdown);
    CHECK_THAT(html(markdown), !Catch::Matches(R"([^]*(<(img|script|b on|details on)|href="\w+:)[^]*)"));
  }
}

TEST_CASE("a passage is followed through a small edit, and is never taken for one that was like it") {
  const auto place_after = [](const std::string& before, std::string_view quote, int64_t line,
                              const std::string& after) {
    const AnchorText original(before);
    const auto place = AnchorText(after).find(original.anchor(quote, line).value(),
                                              [&]() -> const AnchorText& { return original; });
    return place ? fmt::format("{}:{} {}", place->line, place->column,
                               after.substr(place->start, place->end - place->start))
                 : "gone";
  };
  CHECK(place_after("So refuse every request now.\n", "refuse every request", 1,
                    "Só  refuse any\r\nrequest now.\n") == "1:5 refuse any\r\nrequest");
  CHECK(place_after("So refuse every request now.\n", "refuse every request", 1, "So fail open now.\n") ==
        "gone");
  CHECK(place_after("每个密钥都有自己的限制。\n", "每个密钥都有自己的限制", 1,
                    "每个密码都有自己的限制。\n") == "1:1 每个密码都有自己的限制");
  CHECK(place_after("Check step 1 twice.\nCheck step 2 twice.\nCheck step 3 twice.\n", "Check step 2 twice.",
                    2, "Check step 1 twice.\nCheck step 3 twice.\n") == "gone");
  CHECK(place_after("| Free | Yes |\n| Team | Yes |\n\nAnd what follows the table.\n", "Yes", 2,
                    "| Free | Yes |\n\nAnd what follows the table.\n") == "gone");
}

}  // namespace
}  // namespace planguard::test
