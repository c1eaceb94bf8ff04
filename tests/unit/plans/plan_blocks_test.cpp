#include <cmark-gfm.h>

#include <catch2/catch.hpp>
#include <random>

#include "policy/base/text.hpp"
#include "policy/plans/blocks.hpp"
#include "policy/plans/markdown.hpp"

namespace planguard::test {
namespace {

/// The lines on which a list item's first block is a paragraph, with their depths.
std::string items_by_cmark(const std::string& text) {
  cmark_node* document = cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT);
  cmark_iter* walk = cmark_iter_new(document);
  std::string items;
  int depth = 0;
  for (cmark_event_type step{}; (step = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
    cmark_node* node = cmark_iter_get_node(walk);
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_ITEM || type == CMARK_NODE_BLOCK_QUOTE) {
      depth += step == CMARK_EVENT_ENTER ? 1 : -1;
    } else if (step == CMARK_EVENT_ENTER && cmark_node_previous(node) == nullptr &&
               cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_ITEM &&
               (type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING)) {
      items += fmt::format("{}@{} ", cmark_node_get_start_line(node), depth);
    }
  }
  cmark_iter_free(walk);
  cmark_node_free(document);
  return items;
}

std::string items_by_scan(const std::string& text) {
  std::string items;
  scan_markdown(text, 0, [&](const MarkdownLine& line) {
    if (line.opens_item &&
        (line.kind == MarkdownLine::Kind::text || line.kind == MarkdownLine::Kind::heading)) {
      items += fmt::format("{}@{} ", line.number, line.depth);
    }
  });
  return items;
}

std::string repeated_text(std::string_view part, size_t times) {
  std::string text;
  while (times-- > 0) {
    text += part;
  }
  return text;
}

TEST_CASE("the scan finds the list items that cmark finds") {
  const std::vector<std::string> markers{"",   "",    " ",  "  ",  "    ", "\t", "- ",
                                         "- ", "-\t", "* ", "1. ", "2) ",  "> ", ">"};
  const std::vector<std::string> ends{"[ ] a", "[x] b", "text", "text",  "",       "",    "```",  "````",
                                      "~~~",   "``` `", "===",  "---",   "-",      "# h", "<!--", "-->",
                                      "<div>", "<b>",   "<b>c", "<pre>", "</pre>", "***"};
  std::mt19937 random(5);
  for (int round = 0; round < 5000; ++round) {
    std::string plan;
    for (int line = 0; line < 12; ++line) {
      for (auto count = random() % 4; count > 0; --count) {
        plan += markers[random() % markers.size()];
      }
      plan += ends[random() % ends.size()] + (random() % 9 == 0 ? "\r\n" : "\n");
    }
    INFO(plan);
    REQUIRE(items_by_scan(plan) == items_by_cmark(plan));
  }
}

TEST_CASE("a plan of any shape keeps its title and tasks") {
  for (const std::string& bulk :
       {"| a | b |\n|---|---|\n" + repeated_text("| `code` | [link](x) |\n", 12'000),
        repeated_text("- ", 15'000) + "a" + repeated_text("\n", 15'000), repeated_text("[", 200'000),
        repeated_text(">", 200'000), repeated_text("{\"a\":[1,2],\"b\":\"*_`<\"},", 10'000)}) {
    const Outline outline = outline_of("# Title\n\n- [x] a\n\n" + bulk + "\n\n- [ ] b\n");
    CHECK(outline.heading == "Title");
    REQUIRE(outline.tasks.size() == 2);
    CHECK(outline.tasks[1].text == "b");
  }
}

}  // namespace
}  // namespace planguard::test
