#include "guard/front/cli/markdown/document.hpp"

#include <algorithm>

#include "guard/front/cli/markdown/inline_text.hpp"
#include "guard/front/cli/markdown/table.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/blocks.hpp"
#include "policy/plans/front_matter.hpp"
#include "policy/plans/markdown.hpp"
#include "watch/os/terminal.hpp"

namespace planguard {
namespace {

using Kind = MarkdownLine::Kind;

constexpr size_t k_gutter = 6;
constexpr size_t k_widest_margin = 40;
constexpr size_t k_narrowest_text = 20;

/// What the lists and quotes around a block put before its first line, and before its others.
struct Margin {
  std::string first;
  std::string rest;
  size_t width = 0;
};

Margin margin_from(std::string_view markers) {
  Margin margin;
  const std::string spaced = replace_all(markers, "\t", "    ");
  for (const char letter :
       std::string_view(spaced).substr(spaced.size() - std::min(spaced.size(), k_widest_margin))) {
    const std::string bar = letter == '>' ? coloured("│", Colour::dim) : " ";
    margin.first += letter == '>' ? bar : contains("-*+", {&letter, 1}) ? "•" : std::string(1, letter);
    margin.rest += bar;
    ++margin.width;
  }
  return margin;
}

/// A line that starts in bold, as in "**Goal:** ...", is meant to stand alone.
bool starts_own_line(std::string_view previous, std::string_view line) {
  return previous.ends_with("  ") || previous.ends_with('\\') || line.starts_with("**");
}

class MarkdownPrinter {
 public:
  MarkdownPrinter(std::string_view markdown, size_t width, bool numbered)
      : m_markdown(markdown),
        m_width(width - (numbered ? std::min(width, k_gutter) : 0)),
        m_numbered(numbered) {}

  void print_all() {
    const size_t body = front_matter_of(m_markdown).body;
    int number = 0;
    for (std::string_view matter = m_markdown.substr(0, body); !matter.empty();) {
      emit(++number, coloured(printable_lines(take_line(matter)), Colour::dim));
    }
    scan_markdown(m_markdown, body, [&](const MarkdownLine& line) { read(line); });
    end_paragraph();
  }

 private:
  void read(const MarkdownLine& line) {
    if (line.kind != Kind::text || line.opens_block) {
      end_paragraph(line.kind == Kind::underline ? std::optional(Colour::bold) : std::nullopt);
    }
    const std::string_view markers =
        m_markdown.substr(line.start, line.content.data() - m_markdown.data() - line.start);
    if (line.kind == Kind::text) {
      if (m_paragraph.empty()) {
        m_first = line;
        m_markers = markers;
      }
      m_paragraph.push_back(line.content);
    } else if (line.kind == Kind::heading) {
      emit_block(line.number, margin_from(markers), spans_of(line.content, Colour::bold));
    } else if (line.kind == Kind::rule || line.kind == Kind::underline) {
      const Margin margin = margin_from(markers);
      emit(line.number, margin.first + coloured(fmt::format("{:─<{}}", "", room(margin)), Colour::dim));
    } else if (line.kind == Kind::blank) {
      emit(0, trim(markers).empty() ? "" : margin_from(markers).first);
    } else {
      const Colour colour = line.kind == Kind::code    ? Colour::cyan
                            : line.kind == Kind::fence ? Colour::dim
                                                       : Colour::yellow;
      // Code keeps all of its indentation.
      const std::string margin = trim(markers).empty() ? std::string(markers) : margin_from(markers).first;
      emit(line.number, margin + coloured(printable_lines(line.content), colour));
    }
  }

  void end_paragraph(std::optional<Colour> colour = std::nullopt) {
    if (m_paragraph.empty()) {
      return;
    }
    Margin margin = take_margin();
    const auto rule = std::find_if(m_paragraph.begin() + 1, m_paragraph.end(), is_table_rule);
    const auto table = rule == m_paragraph.end() ? rule : rule - 1;
    const auto number_of = [&](auto line) {
      return m_first.number + static_cast<int>(line - m_paragraph.begin());
    };
    for (auto line = m_paragraph.begin(); line != table;) {
      const int number = number_of(line);
      std::string text(trim(*line));
      for (++line; line != table && !starts_own_line(*(line - 1), *line); ++line) {
        text.append(" ").append(trim(*line));
      }
      emit_block(number, margin, spans_of(text, colour));
      margin.first = margin.rest;
    }
    if (table != m_paragraph.end()) {
      int number = number_of(table);
      for (const std::vector<std::string>& row : table_lines({table, m_paragraph.end()}, room(margin))) {
        emit_lines(number++, margin, row);
        margin.first = margin.rest;
      }
    }
    m_paragraph.clear();
  }

  /// A task's box moves from the paragraph into the margin, in place of a bullet.
  Margin take_margin() {
    const auto box = m_first.opens_item ? task_box_in(m_paragraph.front()) : std::nullopt;
    if (!box) {
      return margin_from(m_markers);
    }
    const size_t marker = m_markers.find_last_not_of(" \t");
    const bool has_bullet = marker != std::string_view::npos && contains("-*+", m_markers.substr(marker, 1));
    Margin margin = margin_from(has_bullet ? m_markers.substr(0, marker) : m_markers);
    const std::string_view line = m_paragraph.front();
    const std::string shown =
        printable(trim(line.substr(0, box->text.empty() ? line.size() : box->text.data() - line.data())));
    margin.first += coloured(shown, box->done ? Colour::green : Colour::yellow) + ' ';
    margin.rest.append(display_width(shown) + 1, ' ');
    margin.width += display_width(shown) + 1;
    m_paragraph.front() = box->text;
    return margin;
  }

  size_t room(const Margin& margin) const {
    return std::max(m_width, margin.width + k_narrowest_text) - margin.width;
  }

  void emit_block(int number, const Margin& margin, const Spans& spans) const {
    emit_lines(number, margin, wrapped(spans, room(margin)));
  }

  void emit_lines(int number, const Margin& margin, const std::vector<std::string>& lines) const {
    for (size_t at = 0; at < lines.size(); ++at) {
      emit(at == 0 ? number : 0, (at == 0 ? margin.first : margin.rest) + lines[at]);
    }
  }

  /// Line 0 shows no number.
  void emit(int number, const std::string& text) const {
    if (m_numbered && !text.empty()) {
      print(coloured(fmt::format("{:>{}}  ", number > 0 ? std::to_string(number) : "", k_gutter - 2),
                     Colour::dim));
    }
    print_line(text);
  }

  std::string_view m_markdown;
  size_t m_width;
  bool m_numbered;
  /// The lines of the paragraph that is being read, its first one, and the markers before that.
  std::vector<std::string_view> m_paragraph;
  MarkdownLine m_first;
  std::string_view m_markers;
};

}  // namespace

void print_markdown(std::string_view markdown, bool numbered) {
  constexpr size_t k_widest_text = 100;
  const size_t width = std::min(terminal_columns().value_or(k_widest_text), k_widest_text);
  MarkdownPrinter(markdown, width, numbered).print_all();
}

}  // namespace planguard
