#include <catch2/catch.hpp>
#include <random>

#include "guard/front/cli/diff.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/markdown.hpp"
#include "policy/plans/plan_name.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

std::string progress_of(const std::string& markdown) {
  const Progress progress = outline_of(markdown).progress();
  return fmt::format("{}/{}", progress.done, progress.total);
}

TEST_CASE("a plan is named by the host's slug, else the prompt, else the id") {
  const std::string pattern = "{created}-{slug}.md";
  CHECK(plan_file_name(pattern, {"s", 17, "", "happy-forest", "Add a cache"}) == "17-happy-forest.md");
  CHECK(plan_file_name(pattern, {"s", 17, "", "", "  Let's add a café menu, then ship it"}) ==
        "17-add-a-cafe-menu-then.md");
  CHECK_THAT(plan_file_name(pattern, {"s", 17, "", "", "缓存"}), Catch::Matches("17-[0-9a-f]{8}\\.md"));
  CHECK(plan_file_name(pattern, {"s", 17, "", "x"}, 2) == "17-x-2.md");
}

TEST_CASE("nothing that a host sends takes a plan's name out of its folder") {
  CHECK(plan_file_name("{session}-{slug}.md", {"../../{slug}", 1, "", "../.ssh/x\n"}) ==
        "_______slug_-ssh-x.md");
  CHECK(plan_file_name("{slug}{session}.md", {std::string(999, 'i'), 1, "", std::string(999, 's')}).size() <
        120);
}

TEST_CASE("tasks are the boxes that GitHub would show") {
  CHECK(progress_of("- [x] a\n- [ ] b\n  * [X] nested\n\n1. [ ] numbered\n> - [ ] quoted\n") == "2/5");
  CHECK(progress_of("```\n- [ ] fenced\n```\n\n    - [ ] indented\n\n<!--\n- [ ] hidden\n-->\n") == "0/0");
  CHECK(progress_of("- [ ] read a[x] and [x]\n- [x](link)\n- text [ ] later\n\n[ ] no list\n") == "0/1");
  CHECK(progress_of("\xEF\xBB\xBF- [x] a\r\n-\t[ ] b\r- [x] c") == "2/3");
}

TEST_CASE("a slug skips what leads up to the request") {
  const auto slug = [](const std::string& prompt) {
    return plan_file_name("{slug}.md", {"s", 1, "", "", prompt});
  };
  CHECK(slug("Can you please have a look at the login bug?") == "login-bug.md");
  CHECK(slug("Hi, I'd like you to add rate limits, please") == "add-rate-limits.md");
  CHECK(slug("Sort tokens") == "sort-tokens.md");
  CHECK(slug("can you please") == "can-you-please.md");
}

TEST_CASE("a value in a plan's name is not expanded again") {
  CHECK(plan_file_name("{{session}}-{slug}.md", {"slug", 1, "", "x"}) == "{slug}-x.md");
}

TEST_CASE("a box with another mark is an open task") {
  for (const std::string box : {"[~]", "[-]", "[/]", "[!]", "[⏳]"}) {
    CHECK(progress_of("- [x] a\n- " + box + " b\n") == "1/2");
  }
  CHECK(progress_of("- [✓] a\n- [✔️] b\n- [1] a source\n- [P] a label\n") == "2/2");
}

TEST_CASE("marks and line ends are the only edits that leave a plan's essence the same") {
  const std::string plan = "- [x] a[x]\n```\n- [x] code\n```\n";
  const auto same = [&](const std::string& from, const std::string& to) {
    return essence_of(replace_all(plan, from, to)) == essence_of(plan);
  };
  CHECK(same("[x] a", "[ ] a"));
  CHECK(same("[x] a", "[~] a"));
  CHECK(same("[x] a", "[✅] a"));
  CHECK(same("\n", "\r\n"));
  CHECK(same("code\n```\n", "code\n```"));
  CHECK_FALSE(same("[x] a", "[b] a"));
  CHECK_FALSE(same("[x] a", "[x]* a"));
  CHECK_FALSE(same("a[x]", "a[ ]"));
  CHECK_FALSE(same("[x] code", "[ ] code"));
}

TEST_CASE("a plan's title is its first heading") {
  CHECK(outline_of("intro\n\n## Add a `cache` *now*\n# Later\n").heading == "Add a cache now");
  CHECK(outline_of("---\n\nowner: me\n---\n# Title\n").heading == "Title");
  CHECK(outline_of("\n---\nowner: me\n---\n## Title\n").heading == "Title");
  CHECK(outline_of("---\nname: 'It''s named'\n---\n## Steps\n").heading == "It's named");
  CHECK(outline_of("---\nname: a-slug\n---\n# Title\n").heading == "Title");
  CHECK(outline_of("---\n# Between rules\nNote: text\n\n---\n").heading == "Between rules");
  CHECK(outline_of("---\nowner: me\n---\n# Title\n").heading == "Title");
}

TEST_CASE("a diff has the unified form") {
  CHECK(unified_diff("a\nb\n", "a\nc", "old", "new") ==
        "--- old\n+++ new\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n\\ No newline at end of file\n");
  CHECK(unified_diff("a\n", "a\n", "old", "new").empty());
}

TEST_CASE("git applies a diff of random texts and gets the newer one") {
  std::mt19937 random(11);
  const Sandbox box;
  REQUIRE(box.shell("git init -q .").status == 0);
  for (int round = 0; round < 60; ++round) {
    std::string before = "start\n";
    std::string after = random() % 4 == 0 ? "" : before;
    for (auto lines = random() % 60; lines > 0; --lines) {
      const std::string line = fmt::format("line {}\n", random() % 9);
      before += random() % 12 == 0 ? "" : line;
      after += random() % 12 == 0 ? "" : line;
    }
    after += random() % 3 == 0 ? "unended" : "end\n";
    box.write("plan.md", before);
    const std::string diff = unified_diff(before, after, "a/plan.md", "b/plan.md");
    INFO(diff);
    REQUIRE(box.spawn({"git", "apply"}, diff).wait().status == 0);
    REQUIRE(box.read("plan.md") == after);
  }
}

}  // namespace
}  // namespace planguard::test
