#include "guard/app/review/rendering.hpp"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>

#include "guard/app/review/inert_html.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/blocks.hpp"
#include "policy/plans/folder_text.hpp"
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
/// `make_inert` does what safe mode would, and more.
constexpr int k_render_options = CMARK_OPT_SOURCEPOS | CMARK_OPT_VALIDATE_UTF8 | CMARK_OPT_UNSAFE;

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
  /// By offset. Markdown prints no definition, so these make text of each, and a list item of each footnote.
  std::map<size_t, std::string_view> insertions;
};

/// Whether `text` starts as "[label]:" does. The label may take several lines.
bool starts_as_definition(std::string_view text) {
  constexpr size_t k_longest_label = 4096;
  if (!text.starts_with('[')) {
    return false;
  }
  for (size_t at = 1; at < std::min(text.size(), k_longest_label) && text[at] != '['; ++at) {
    if (text[at] == ']') {
      return text.substr(at + 1).starts_with(':');
    }
    at += text[at] == '\\' ? 1 : 0;
  }
  return false;
}

class DefinitionFinder {
 public:
  DefinitionFinder(std::string_view markdown, SplitPlan& plan) : m_markdown(markdown), m_plan(plan) {}

  void visit(const MarkdownLine& line) {
    if (line.kind == MarkdownLine::Kind::blank) {
      return;
    }
    const size_t start = line.content.data() - m_markdown.data();
    // A footnote's further paragraphs are indented, and so look like code.
    const bool continues_footnote = m_in_footnote && line.kind == MarkdownLine::Kind::code;
    m_in_footnote = m_in_footnote && (continues_footnote || !line.stands_alone);
    if (const size_t colon = line.content.find("]:"); continues_footnote && colon != std::string_view::npos) {
      m_plan.insertions[start + colon + 1] = "\\";
    }
    const bool is_footnote = line.content.starts_with("[^");
    m_follows_definition = line.kind == MarkdownLine::Kind::text &&
                           (line.opens_block || m_follows_definition || is_footnote) &&
                           starts_as_definition(m_markdown.substr(start));
    if (!m_follows_definition) {
      return;
    }
    m_in_footnote = is_footnote && line.depth == 0;
    m_plan.insertions[start] = m_in_footnote ? "+   \\" : "\\";
    if (!is_footnote && m_plan.link_definitions.size() + line.content.size() < k_most_link_definitions) {
      m_plan.link_definitions.append(line.content).append("\n");
    }
  }

  bool is_in_footnote() const { return m_in_footnote; }

 private:
  std::string_view m_markdown;
  SplitPlan& m_plan;
  bool m_follows_definition = false;
  bool m_in_footnote = false;
};

SplitPlan split_plan(std::string_view markdown, size_t from) {
  SplitPlan plan;
  SourcePart block;
  size_t columns = 0;
  bool block_is_item = false;
  int open_details = 0;
  bool block_is_enclosed = false;
  DefinitionFinder definitions(markdown, plan);
  const auto end_block = [&] {
    SourcePart* last = plan.parts.empty() ? nullptr : &plan.parts.back();
    if (last != nullptr && last->is_affordable() == block.is_affordable() &&
        (block_is_enclosed || last->end - last->start < (block_is_item ? k_list_part : k_usual_part)) &&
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
    definitions.visit(line);
    if (line.stands_alone || line.start == from) {
      block_is_enclosed =
          open_details > 0 || (definitions.is_in_footnote() && line.kind == MarkdownLine::Kind::code);
      block = {line.number, line.start};
      block_is_item = line.depth > 0;
    }
    const bool is_text = line.kind == MarkdownLine::Kind::text;
    const size_t bars = std::count(line.content.begin(), line.content.end(), '|');
    columns = is_text ? std::max(line.opens_block ? 0 : columns, bars) : 0;
    block = {block.line, block.start, line.end, std::max(block.depth, line.depth), block.cells + columns};
    if (line.kind == MarkdownLine::Kind::html) {
      open_details += int{contains(line.content, "<details")} - int{contains(line.content, "</details")};
    }
  });
  end_block();
  return plan;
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
  const std::unique_ptr<char, void (*)(void*)> html(
      cmark_render_html(document.get(), k_render_options, cmark_parser_get_syntax_extensions(parser.get())),
      std::free);
  return html.get();
}

/// Those of `definitions` that define a link and print nothing, so that none shows in every part.
std::string true_definitions(std::string_view definitions) {
  std::string kept;
  for (const std::string_view line : split_lines(definitions)) {
    if (!line.empty() && html_of_markdown(line) == "") {
      kept.append(line).append("\n\n");
    }
  }
  return kept;
}

void append_source(std::string& out, std::string_view markdown, const SplitPlan& plan,
                   const SourcePart& part) {
  size_t copied = part.start;
  for (auto next = plan.insertions.lower_bound(part.start); next != plan.insertions.lower_bound(part.end);
       ++next) {
    out.append(markdown.substr(copied, next->first - copied)).append(next->second);
    copied = next->first;
  }
  out.append(markdown.substr(copied, part.end - copied));
}

/// A row for each key, with its value as it was typed.
std::string html_of_front_matter(std::string_view yaml, int line) {
  std::string html = "<table class=\"front-matter\"><tbody>";
  while (!yaml.empty()) {
    const int first_line = line++;
    const std::string_view first = take_line(yaml);
    const size_t colon = first.find(':');
    const size_t key_size = colon == std::string_view::npos ? 0 : colon;
    std::string value(first.substr(key_size == 0 ? 0 : key_size + 1));
    for (; !yaml.empty() && contains(" \t-\r\n", yaml.substr(0, 1)); ++line) {
      value.append("\n").append(take_line(yaml));
    }
    // A nested value keeps its indentation.
    const size_t start = value.starts_with('\n') ? 1 : std::min(value.find_first_not_of(' '), value.size());
    html += fmt::format(R"(<tr data-sourcepos="{}:1-{}:1"><th scope="row">{}</th><td>{}</td></tr>)",
                        first_line, line - 1, html_escaped(first.substr(0, key_size)),
                        html_escaped(std::string_view(value).substr(start)));
  }
  return html + "</tbody></table>";
}

RenderedPart as_typed(std::string_view source, int line) {
  return {line, line - 1,
          fmt::format(R"(<pre data-sourcepos="1:1-1:1"><code>{}</code></pre>)", html_escaped(source)), true};
}

std::vector<RenderedPart> render_file(std::string_view markdown) {
  std::vector<RenderedPart> rendered;
  const FrontMatter matter = front_matter_of(markdown);
  if (matter.yaml.size() > k_largest_part) {
    rendered.push_back(as_typed(markdown.substr(0, matter.body), 1));
  } else if (!matter.yaml.empty()) {
    const int line = line_number_at(markdown, matter.yaml.data() - markdown.data());
    rendered.push_back({1, 0, html_of_front_matter(matter.yaml, line)});
  }
  const SplitPlan plan = split_plan(markdown, matter.body);
  // They go first, where no open code block can take them in.
  const std::string definitions = true_definitions(plan.link_definitions);
  const auto added_lines = static_cast<int>(std::ranges::count(definitions, '\n'));
  for (const SourcePart& part : plan.parts) {
    std::optional<std::string> html;
    if (part.is_affordable()) {
      std::string source = definitions;
      append_source(source, markdown, plan, part);
      html = html_of_markdown(source);
    }
    rendered.push_back(html ? RenderedPart{part.line, part.line - 1 - added_lines, std::move(*html)}
                            : as_typed(markdown.substr(part.start, part.end - part.start), part.line));
  }
  return rendered;
}

/// The heading stands for the file's marker.
RenderedPart name_of_file(const FileSection& file) {
  std::string html =
      fmt::format(R"(<h1 class="plan-file" data-sourcepos="1:1-1:1">{}</h1>)", html_escaped(file.name));
  if (!file.binary.empty()) {
    html += fmt::format(
        R"(<div class="notice aside">This file is {}. An approval covers it, so open it before you approve.</div>)"
        R"(<div class="aside" data-binary=""></div>)",
        html_escaped(file.binary));
  }
  return {file.line, file.line - 1, std::move(html)};
}

RenderedPart as_code(const FileSection& file) {
  const std::string_view ending = file.name.substr(file.name.rfind('.') + 1);
  return {1, 0,
          fmt::format(
              R"(<pre class="whole-file" data-sourcepos="1:1-1:1"><code class="language-{}">{}</code></pre>)",
              plain_word(ending), html_escaped(file.body))};
}

}  // namespace

std::vector<RenderedPart> render_plan(std::string_view markdown) {
  if (!is_folder_text(markdown)) {
    return render_file(markdown);
  }
  // Each by itself, so that no open code block or link definition reaches into the next.
  std::vector<RenderedPart> rendered;
  for (const FileSection& file : sections_of(markdown)) {
    rendered.push_back(name_of_file(file));
    for (RenderedPart& part :
         file.is_markdown() || file.body.empty() ? render_file(file.body) : std::vector{as_code(file)}) {
      part.line += file.line;
      part.shift += file.line;
      rendered.push_back(std::move(part));
    }
  }
  return rendered;
}

}  // namespace planguard
