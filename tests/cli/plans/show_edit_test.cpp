#include <catch2/catch.hpp>
#include <filesystem>

#include "cli/plans/callers.hpp"
#include "policy/base/unicode.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;
using Catch::StartsWith;

struct Desk : Sandbox {
  Desk() {
    project_policy("plans: {directory: docs/plans}");
    json({"plans", "create", "cache", "--file", "-"}, "# Cache\n");
  }

  std::string shown(const std::string& text) const {
    write("docs/plans/cache.md", text);
    return run({"plans", "show", "cache"}).out;
  }

  Outcome edit_with(const std::string& script) {
    write("my editor.sh", script);
    env["EDITOR"] = "sh 'my editor.sh'";
    return run({"plans", "edit", "cache"});
  }

  std::vector<std::string> kept_copies() const {
    std::vector<std::string> copies;
    for (const auto& entry : std::filesystem::directory_iterator(path("~/.local/state/planguard/edits"))) {
      copies.push_back(entry.path());
    }
    return copies;
  }
};

TEST_CASE_METHOD(Desk, "show lays out headings, lists, tasks, quotes, code and tables") {
  CHECK_THAT(
      shown("# A *new* cache\n\nOne\nparagraph with `code`.\n\n- item\n  - [x] **done**\n1. [ ] open\n\n> "
            "quoted\n\n"
            "```sh\n  make  *all*\n```\n\n| File | Why |\n|---|---|\n| `a\\|b.c` | new |\n"),
      StartsWith(
          "# A new cache\n\nOne paragraph with `code`.\n\n• item\n  [x] done\n1. [ ] open\n\n│ quoted\n\n"
          "```sh\n  make  *all*\n```\n\nFile     Why\n───────  ───\n`a|b.c`  new\n\n"
          "cache: version 2, draft, 1/2 tasks done\n"));
  CHECK_THAT(run({"plans", "show", "cache", "--numbers"}).out,
             Contains("   3  One paragraph") && Contains("   6  • item"));
  CHECK(run({"plans", "show", "cache", "--version", "1"}).out == "# Cache\n\ncache: version 1\n");
}

TEST_CASE_METHOD(Desk, "show wraps items and cells, and loses no word") {
  std::string words;
  for (int word = 0; word < 60; ++word) {
    words += fmt::format("wörd{}. ", word);
  }
  const std::string text = shown(fmt::format("- [ ] {0}\n\n|a|b|\n|-|-|\n|{0}|{0}|\n", words));
  for (const std::string_view line : split_lines(text)) {
    CHECK(display_width(line) <= 100);
  }
  CHECK_THAT(text, Contains("\n    wörd"));
  for (int word = 0; word < 60; ++word) {
    CHECK(split(replace_all(text, fmt::format("wörd{}.", word), "@"), '@').size() == 4);
  }
}

TEST_CASE_METHOD(Desk, "show hides nothing that an agent would read") {
  CHECK_THAT(
      shown(
          "---\nwrite_scope: [one]\n---\n<!-- two -->\n\n[x]: three\n\nA <!-- four --> [link](five \"six\") "
          "![seven](eight)\n\n|a|\n|-|\n|b|nine|\n\n``` ten\n```\n"),
      Contains("one") && Contains("two") && Contains("three") && Contains("four") && Contains("five") &&
          Contains("six") && Contains("seven") && Contains("eight") && Contains("nine") && Contains("ten"));
}

TEST_CASE_METHOD(Desk, "show sends a terminal none of a plan's control characters") {
  const std::string controls =
      "\x1b]0;t\a &#27;[2J \xC2\x9B \xE2\x80\xAE";  // NOLINT(misc-misleading-bidirectional)
  write("docs/plans/cache.md",
        fmt::format(
            "---\na: {0}\n---\n# {0}\n- [ ] *{0}* `{0}` [a](<{0}>)\n\n|{0}|\n|-|\n```{0}\n{0}\n```\n<p>{0}\n",
            controls));
  CHECK_THAT(run_at_terminal(*this, {"plans", "show", "cac"}).out,
             Contains("\x1b[1m#") && Contains("\\x1b]0;t\\x07") && !Contains("\x1b]") && !Contains("\a") &&
                 !Contains("\x1b[2J") && !Contains("\xC2\x9B") &&
                 !Contains(controls.substr(controls.size() - 3)));
}

TEST_CASE_METHOD(Desk, "show reads a plan the same with any line ends and a byte-order mark") {
  const std::string clean = shown("# Plan\n\n- [ ] one\n  two\n");
  const std::string saved = shown("\xEF\xBB\xBF# Plan\r\n\r\n- [ ] one\r\n  two\r\n");
  CHECK(saved.substr(0, saved.find("cache:")) == clean.substr(0, clean.find("cache:")));
}

TEST_CASE_METHOD(Desk, "edit saves the editor's text as the next version") {
  CHECK_THAT(edit_with("true").out, Contains("No change to cache: version 1"));
  CHECK_THAT(edit_with("echo more >> \"$1\"").out, Contains("Updated cache: version 2"));
  CHECK(read("docs/plans/cache.md") == "# Cache\nmore\n");
  env["VISUAL"] = "sed -i s/more/visual/";
  CHECK(edit_with("exit 1").status == 0);
  CHECK(read("docs/plans/cache.md") == "# Cache\nvisual\n");
  CHECK(kept_copies().empty());
}

TEST_CASE_METHOD(Desk, "an edit that cannot be saved overwrites nothing, and is kept") {
  const auto [script, status, left] =
      GENERATE(table<std::string, int, std::string>({{"echo theirs > docs/plans/cache.md", 3, "theirs\n"},
                                                     {"rm docs/plans/cache.md", 1, ""},
                                                     {"exit 1", 1, "# Cache\n"}}));
  const Outcome outcome = edit_with("echo mine > \"$1\"; " + script);
  CHECK(outcome.status == status);
  CHECK(read("docs/plans/cache.md") == left);
  REQUIRE(kept_copies().size() == 1);
  CHECK_THAT(outcome.err, Contains(kept_copies()[0]));
  CHECK(read(kept_copies()[0]) == "mine\n");
}

TEST_CASE_METHOD(Desk, "edit with neither an editor nor a terminal says what to do") {
  CHECK_THAT(run({"plans", "edit", "cache"}).err, Contains("$EDITOR"));
}

}  // namespace
}  // namespace planguard::test
