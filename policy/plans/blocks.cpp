#include "policy/plans/blocks.hpp"

#include <algorithm>
#include <string>

#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/block_markers.hpp"
#include "policy/plans/folder_text.hpp"
#include "policy/plans/front_matter.hpp"

namespace planguard {
namespace {

using LineKind = MarkdownLine::Kind;

constexpr size_t k_code_indent = 4;

/// What is left of a line, counted in columns, as a marker may take a part of a tab.
class LineCursor {
 public:
  explicit LineCursor(std::string_view line) : m_content(line) { skip_marker(0); }

  std::string_view content() const { return m_content; }
  size_t indent() const { return m_indent; }
  bool at_quote() const { return m_indent < k_code_indent && m_content.starts_with('>'); }

  void skip_indent(size_t columns) { m_indent -= std::min(columns, m_indent); }

  void skip_marker(size_t size) {
    m_content.remove_prefix(size);
    m_column += size;
    const size_t from = m_column;
    for (; m_content.starts_with(' ') || m_content.starts_with('\t'); m_content.remove_prefix(1)) {
      m_column += m_content[0] == ' ' ? 1 : 4 - m_column % 4;
    }
    m_indent = m_column - from;
  }

  void skip_quote() {
    skip_marker(1);
    skip_indent(1);
  }

  /// Returns how far the item's further lines are indented.
  size_t skip_list_marker(size_t size) {
    const size_t before = m_indent;
    skip_marker(size);
    const size_t gap = m_content.empty() || m_indent > k_code_indent ? 1 : m_indent;
    skip_indent(gap);
    return before + size + gap;
  }

 private:
  std::string_view m_content;
  size_t m_column = 0;
  size_t m_indent = 0;
};

class BlockScanner {
 public:
  MarkdownLine read(std::string_view text) {
    LineCursor cursor(text);
    MarkdownLine line;
    size_t kept = skip_containers(cursor);
    if (kept < m_containers.size() || !continue_verbatim(cursor, line)) {
      const bool at_top = kept == 0;
      const bool opened = open_containers(cursor, kept);
      read_leaf(cursor, kept, line);
      line.stands_alone = at_top && (opened || line.opens_block);
    }
    line.content = cursor.content();
    line.indent = cursor.indent();
    line.depth = m_containers.size();
    return line;
  }

 private:
  enum class Leaf { none, paragraph, fenced_code, indented_code, html };
  static constexpr char k_quote = 0;

  /// Returns how many of the open containers the line continues.
  size_t skip_containers(LineCursor& cursor) const {
    for (size_t level = 0; level < m_containers.size(); ++level) {
      const auto width = static_cast<size_t>(static_cast<unsigned char>(m_containers[level]));
      if (m_containers[level] == k_quote) {
        if (!cursor.at_quote()) {
          return level;
        }
        cursor.skip_quote();
      } else if (cursor.indent() >= width) {
        cursor.skip_indent(width);
      } else if (cursor.content().empty()) {
        // A blank line continues every item up to the next quote, but not one that is still empty.
        return std::min(m_containers.find(k_quote, level), m_containers.size() - (m_item_is_empty ? 1 : 0));
      } else {
        return level;
      }
    }
    return m_containers.size();
  }

  bool continue_verbatim(const LineCursor& cursor, MarkdownLine& line) {
    const std::string_view content = cursor.content();
    if (m_leaf == Leaf::fenced_code) {
      const bool closes = cursor.indent() < k_code_indent && closes_fence(content, m_closer);
      line.kind = closes ? LineKind::fence : LineKind::code;
      m_leaf = closes ? Leaf::none : m_leaf;
    } else if (m_leaf == Leaf::html && !(m_closer.empty() && content.empty())) {
      take_html(content, line);
    } else if (m_leaf == Leaf::indented_code && (cursor.indent() >= k_code_indent || content.empty())) {
      line.kind = LineKind::code;
    } else {
      return false;
    }
    return true;
  }

  void take_html(std::string_view content, MarkdownLine& line) {
    line.kind = LineKind::html;
    m_leaf = !m_closer.empty() && contains(lowercase(content), m_closer) ? Leaf::none : Leaf::html;
  }

  bool in_paragraph(size_t kept) const { return m_leaf == Leaf::paragraph && kept == m_containers.size(); }

  bool open_containers(LineCursor& cursor, size_t& kept) {
    const size_t before = kept;
    char last_marker = 0;
    while (cursor.indent() < k_code_indent && kept < k_max_nesting && !cursor.content().empty()) {
      const std::string_view content = cursor.content();
      char container = k_quote;
      if (cursor.at_quote()) {
        cursor.skip_quote();
      } else if (const size_t size = list_marker_size(content, in_paragraph(kept));
                 // After the same marker it is known to be no rule, so a long line is looked through once.
                 size > 0 && (content[0] == last_marker || !is_thematic_break(content))) {
        container = static_cast<char>(cursor.skip_list_marker(size));
      } else {
        break;
      }
      last_marker = content[0];
      m_containers.resize(kept++);
      m_containers += container;
      m_item_is_empty = container != k_quote;
      m_leaf = Leaf::none;
    }
    return kept > before;
  }

  /// Returns false if the line only goes on with a paragraph.
  bool open_leaf(const LineCursor& cursor, size_t kept, MarkdownLine& line) {
    const std::string_view content = cursor.content();
    const bool after_text = m_leaf == Leaf::paragraph;
    const bool could_interrupt = in_paragraph(kept);
    m_leaf = Leaf::none;
    if (content.empty()) {
      line.kind = LineKind::blank;
    } else if (cursor.indent() >= k_code_indent) {
      line.kind = after_text ? LineKind::text : LineKind::code;
      m_leaf = after_text ? Leaf::paragraph : Leaf::indented_code;
    } else if (heading_level(content) > 0) {
      line.kind = LineKind::heading;
    } else if (const std::string_view fence = opening_fence(content); !fence.empty()) {
      line.kind = LineKind::fence;
      m_leaf = Leaf::fenced_code;
      m_closer = fence;
    } else if (const auto closer = html_block_end(content, could_interrupt)) {
      m_closer = *closer;
      take_html(content, line);
    } else if (could_interrupt && is_heading_underline(content)) {
      line.kind = LineKind::underline;
    } else if (is_thematic_break(content)) {
      line.kind = LineKind::rule;
    } else {
      line.kind = LineKind::text;
      m_leaf = Leaf::paragraph;
    }
    return !after_text || line.kind != LineKind::text;
  }

  void read_leaf(const LineCursor& cursor, size_t kept, MarkdownLine& line) {
    if (!open_leaf(cursor, kept, line)) {
      return;
    }
    const bool in_empty_item = m_item_is_empty && kept == m_containers.size();
    m_containers.resize(kept);
    line.opens_block = line.kind != LineKind::blank && line.kind != LineKind::underline;
    line.opens_item = line.opens_block && in_empty_item;
    m_item_is_empty = in_empty_item && !line.opens_block;
  }

  /// From the outermost: `k_quote`, or a list item's width.
  std::string m_containers;
  bool m_item_is_empty = false;
  Leaf m_leaf = Leaf::none;
  /// The open code block's fence, or what ends the open HTML.
  std::string_view m_closer;
};

}  // namespace

std::string_view take_line(std::string_view& text) {
  const auto* const end =
      std::find_if(text.begin(), text.end(), [](char letter) { return letter == '\n' || letter == '\r'; });
  const std::string_view line = text.substr(0, end - text.begin());
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  return line;
}

int line_number_at(std::string_view text, size_t offset) {
  int number = 1;
  for (size_t at = 0; at < std::min(offset, text.size()); ++at) {
    number += text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n")) ? 1 : 0;
  }
  return number;
}

void scan_markdown(std::string_view markdown, size_t from,
                   const std::function<void(const MarkdownLine&)>& visit) {
  int number = line_number_at(markdown, from);
  // Without a `kind`, the lines say which they are.
  const auto scan = [&](std::string_view rest, std::string_view file, std::optional<LineKind> kind) {
    BlockScanner scanner;
    for (bool is_first = true; !rest.empty(); is_first = false) {
      const std::string_view text = take_line(rest);
      MarkdownLine line = kind ? MarkdownLine{.kind = *kind,
                                              .content = text,
                                              .opens_block = is_first,
                                              .stands_alone = is_first}
                               : scanner.read(text);
      line.number = number++;
      line.start = text.data() - markdown.data();
      line.end = rest.data() - markdown.data();
      line.file = file;
      visit(line);
    }
  };
  if (!is_folder_text(markdown.substr(from))) {
    return scan(markdown.substr(from), "", std::nullopt);
  }
  for (const FileSection& section : sections_of(markdown.substr(from))) {
    const size_t prose = section.is_markdown() ? front_matter_of(section.body).body : section.body.size();
    scan(section.marker, section.name, LineKind::html);
    scan(section.body.substr(0, prose), section.name, LineKind::code);
    scan(section.body.substr(prose), section.name, std::nullopt);
  }
}

}  // namespace planguard
