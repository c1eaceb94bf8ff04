#include "guard/front/cli/markdown/table.hpp"

#include <algorithm>
#include <numeric>

#include "guard/front/cli/markdown/inline_text.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

constexpr size_t k_gap = 2;
constexpr size_t k_narrowest_column = 8;
/// The rest of a row stays in its last cell, so that padding is bounded.
constexpr size_t k_most_columns = 16;

std::vector<Spans> cells_of(std::string_view line, std::optional<Colour> colour) {
  line = trim(line);
  line.remove_prefix(line.starts_with('|') ? 1 : 0);
  std::vector<Spans> cells;
  while (!line.empty()) {
    size_t end = cells.size() + 1 == k_most_columns ? line.size() : 0;
    while (end < line.size() && (line[end] != '|' || (end > 0 && line[end - 1] == '\\'))) {
      ++end;
    }
    cells.push_back(spans_of(replace_all(trim(line.substr(0, end)), "\\|", "|"), colour));
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  return cells;
}

std::vector<size_t> column_widths(const std::vector<std::string_view>& source, size_t width) {
  std::vector<size_t> widths;
  for (size_t row = 0; row < source.size(); ++row) {
    const std::vector<Spans> cells = row == 1 ? std::vector<Spans>() : cells_of(source[row], std::nullopt);
    widths.resize(std::max(widths.size(), cells.size()));
    for (size_t column = 0; column < cells.size(); ++column) {
      widths[column] = std::max(widths[column], std::min(width_of(cells[column]), width));
    }
  }
  while (std::accumulate(widths.begin(), widths.end(), k_gap * widths.size()) > width + k_gap &&
         std::ranges::max(widths) > k_narrowest_column) {
    --*std::ranges::max_element(widths);
  }
  return widths;
}

/// Without the colours that `painted` added, the only escapes in it.
size_t painted_width(std::string_view text) {
  size_t width = 0;
  for (size_t escape = 0; (escape = text.find('\x1b')) != std::string_view::npos;) {
    width += display_width(text.substr(0, escape));
    text.remove_prefix(text.find('m', escape) + 1);
  }
  return width + display_width(text);
}

std::vector<std::string> row_lines(const std::vector<Spans>& cells, const std::vector<size_t>& widths) {
  std::vector<std::string> lines(1);
  size_t start = 0;
  for (size_t column = 0; column < cells.size(); ++column) {
    const std::vector<std::string> parts = wrapped(cells[column], widths[column]);
    lines.resize(std::max(lines.size(), parts.size()));
    for (size_t at = 0; at < parts.size() && !parts[at].empty(); ++at) {
      const size_t used = painted_width(lines[at]);
      lines[at].append(std::max(start, used > 0 ? used + k_gap : 0) - used, ' ').append(parts[at]);
    }
    start += widths[column] + k_gap;
  }
  return lines;
}

std::string rule_line(const std::vector<size_t>& widths) {
  std::vector<std::string> rules;
  rules.reserve(widths.size());
  for (const size_t width : widths) {
    rules.push_back(fmt::format("{:─<{}}", "", width));
  }
  return coloured(join(rules, std::string(k_gap, ' ')), Colour::dim);
}

}  // namespace

bool is_table_rule(std::string_view line) {
  return contains(line, "|") && contains(line, "-") &&
         line.find_first_not_of("|-: \t") == std::string_view::npos;
}

std::vector<std::vector<std::string>> table_lines(const std::vector<std::string_view>& source, size_t width) {
  const std::vector<size_t> widths = column_widths(source, width);
  std::vector<std::vector<std::string>> lines{row_lines(cells_of(source[0], Colour::bold), widths),
                                              {rule_line(widths)}};
  for (size_t row = 2; row < source.size(); ++row) {
    lines.push_back(row_lines(cells_of(source[row], std::nullopt), widths));
  }
  // Wrapped rows would run into each other.
  if (std::ranges::any_of(lines, [](const auto& row) { return row.size() > 1; })) {
    for (size_t row = 2; row + 1 < lines.size(); ++row) {
      lines[row].emplace_back();
    }
  }
  return lines;
}

}  // namespace planguard
