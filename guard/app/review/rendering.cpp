#include "guard/app/review/rendering.hpp"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>

#include "policy/base/text.hpp"
#include "policy/plans/blocks.hpp"
#include "policy/plans/front_matter.hpp"

// cmark is quadratic in a block's length, depth and columns, so it gets a plan in parts of bounded cost.
namespace planguard {
namespace {

constexpr size_t k_usual_part = size_t{4} * 1024;
/// A list is cut later than other blocks, since that shows.
constexpr size_t k_list_part = size_t{24} * 1024;
constexpr size_t k_largest_part = size_t{64} * 1024;
constexpr size_t k_deepest_part = 32;
constexpr size_t k_most_link_definitions = size_t{4} * 1024;
constexpr int k_render_options = CMARK_OPT_SOURCEPOS | CMARK_OPT_VALIDATE_UTF8;

using MarkdownTree = std::unique_ptr<cmark_node, void (*)(cmark_node*)>;

struct SourcePart {
  int line = 1;
  size_t start = 0;
  size_t end = 0;
  size_t depth = 0;
  /// Of all its tables, with short rows filled up.
  size_t cells = 0;

  bool is_affordable() const {
    return end - start <= k_largest_part && depth <= k_deepest_part && cells <= end - start;
  }
};

struct SplitPlan {
  std::vector<SourcePart> parts;
  /// Each part needs them all.
  std::string link_definitions;
};

SplitPlan split_plan(std::string_view markdown, size_t from) {
  SplitPlan plan;
  SourcePart block;
  size_t columns = 0;
  bool block_is_item = false;
  const auto end_block = [&] {
    SourcePart* last = plan.parts.empty() ? nullptr : &plan.parts.back();
    if (last != nullptr && last->is_affordable() == block.is_affordable() &&
        last->end - last->start < (block_is_item ? k_list_part : k_usual_part) &&
        block.end - last->start <= k_largest_part) {
      *last = {last->line, last->start, block.end, std::max(last->depth, block.depth),
               last->cells + block.cells};
    } else if (block.end > block.start) {
      plan.parts.push_back(block);
    }
  };
  scan_markdown(markdown, from, [&](const MarkdownLine& line) {
    if (line.stands_alone && line.start > from) {
      end_block();
    }
    if (line.stands_alone || line.start == from) {
      block = {line.number, line.start};
      block_is_item = line.depth > 0;
    }
    const bool is_text = line.kind == MarkdownLine::Kind::text;
    const size_t bars = std::count(line.content.begin(), line.content.end(), '|');
    columns = is_text ? std::max(line.opens_block ? 0 : columns, bars) : 0;
    block = {block.line, block.start, line.end, std::max(block.depth, line.depth), block.cells + columns};
    if (is_text && line.content.starts_with('[') && contains(line.content, "]: ") &&
        plan.link_definitions.size() + line.content.size() < k_most_link_definitions) {
      plan.link_definitions.append(line.content).append("\n\n");
    }
  });
  end_block();
  return plan;
}

std::string html_of(cmark_node* node, cmark_llist* extensions) {
  const std::unique_ptr<char, void (*)(void*)> html(cmark_render_html(node, k_render_options, extensions),
                                                    std::free);
  return html.get();
}

cmark_node* literal_node(cmark_node_type type, const char* text) {
  cmark_node* node = cmark_node_new(type);
  cmark_node_set_literal(node, text);
  return node;
}

std::string html_of_code(std::string_view text, const char* language) {
  const MarkdownTree code(literal_node(CMARK_NODE_CODE_BLOCK, std::string(text).c_str()), cmark_node_free);
  cmark_node_set_fence_info(code.get(), language);
  return html_of(code.get(), nullptr);
}

/// What is shown in place of raw HTML or an image.
cmark_node* stand_in_for(cmark_node* node) {
  if (cmark_node_get_type(node) != CMARK_NODE_IMAGE) {
    const bool is_block = cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK;
    return literal_node(is_block ? CMARK_NODE_CODE_BLOCK : CMARK_NODE_CODE, cmark_node_get_literal(node));
  }
  cmark_node* link = cmark_node_new(CMARK_NODE_LINK);
  cmark_node_set_url(link, cmark_node_get_url(node));
  cmark_node_append_child(link, literal_node(CMARK_NODE_TEXT, "Image: "));
  while (cmark_node* child = cmark_node_first_child(node)) {
    if (cmark_node_append_child(link, child) == 0) {
      break;
    }
  }
  return link;
}

/// Returns the size of its links, which references can multiply.
size_t make_inert(cmark_node* document) {
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(document), cmark_iter_free);
  std::vector<cmark_node*> active;
  size_t link_size = 0;
  for (cmark_event_type step{}; (step = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    const cmark_node_type type = cmark_node_get_type(node);
    if (step == CMARK_EVENT_ENTER && (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE)) {
      link_size += std::strlen(cmark_node_get_url(node)) + std::strlen(cmark_node_get_title(node));
    }
    if (step == CMARK_EVENT_ENTER &&
        (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE || type == CMARK_NODE_IMAGE)) {
      active.push_back(node);
    }
  }
  for (cmark_node* node : active) {
    cmark_node* stand_in = stand_in_for(node);
    cmark_node_free(cmark_node_replace(node, stand_in) != 0 ? node : stand_in);
  }
  return link_size;
}

/// The HTML of `source`, or nothing if it would be out of proportion.
std::optional<std::string> html_of_markdown(std::string_view source) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(cmark_parser_new(k_render_options),
                                                                      cmark_parser_free);
  for (const char* name : {"table", "strikethrough", "autolink"}) {
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  }
  cmark_parser_feed(parser.get(), source.data(), source.size());
  const MarkdownTree document(cmark_parser_finish(parser.get()), cmark_node_free);
  if (make_inert(document.get()) > 8 * source.size()) {
    return std::nullopt;
  }
  return html_of(document.get(), cmark_parser_get_syntax_extensions(parser.get()));
}

/// Those of `definitions` that define a link and print nothing, so that none shows in every part.
std::string true_definitions(std::string_view definitions) {
  std::string kept;
  for (const std::string_view line : split_lines(definitions)) {
    if (!line.empty() && html_of_markdown(line) == "") {
      kept.append("\n\n").append(line);
    }
  }
  return kept;
}

}  // namespace

std::vector<RenderedPart> render_plan(std::string_view markdown) {
  std::vector<RenderedPart> rendered;
  const FrontMatter matter = front_matter_of(markdown);
  if (!matter.yaml.empty()) {
    rendered.push_back({1, html_of_code(markdown.substr(0, matter.body), "yaml")});
  }
  const SplitPlan plan = split_plan(markdown, matter.body);
  const std::string definitions = plan.parts.size() > 1 ? true_definitions(plan.link_definitions) : "";
  for (const SourcePart& part : plan.parts) {
    const std::string_view source = markdown.substr(part.start, part.end - part.start);
    auto html = part.is_affordable() ? html_of_markdown(std::string(source) + definitions) : std::nullopt;
    const bool plain = !html;
    rendered.push_back({part.line, plain ? html_of_code(source, "") : std::move(*html), plain});
  }
  return rendered;
}

}  // namespace planguard
