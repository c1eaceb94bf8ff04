#include <algorithm>
#include <numeric>

#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/terminal.hpp"

namespace planguard {
namespace {

constexpr size_t k_column_gap = 2;

std::string shown_cell(const std::string& cell) {
  return cell.empty() ? "-" : printable(cell);
}

std::string aligned(const std::vector<std::string>& row, const std::vector<size_t>& widths, size_t first,
                    size_t end) {
  std::string line;
  for (size_t column = first; column < end; ++column) {
    const std::string cell = shown_cell(row[column]);
    line += cell;
    line.append(column + 1 == end ? 0 : widths[column] - display_width(cell) + k_column_gap, ' ');
  }
  return line;
}

}  // namespace

void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view indent,
                 std::optional<size_t> fold) {
  std::vector<size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], display_width(shown_cell(row[column])));
    }
  }
  const size_t whole =
      std::accumulate(widths.begin(), widths.end(), indent.size() + k_column_gap * widths.size());
  const bool folds = fold && whole > terminal_columns().value_or(whole) + k_column_gap;
  for (const std::vector<std::string>& row : rows) {
    const size_t end = folds ? std::min(*fold, row.size()) : row.size();
    std::string text = fmt::format("{}{}", indent, aligned(row, widths, 0, end));
    if (end < row.size()) {
      text += fmt::format("\n{}    {}", indent, aligned(row, widths, end, row.size()));
    }
    print_line(&row == &rows.front() ? coloured(text, Colour::dim) : text);
  }
}

}  // namespace planguard
