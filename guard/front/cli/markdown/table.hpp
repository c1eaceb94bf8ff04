#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// Whether it is the "|---|---|" under a table's headings.
bool is_table_rule(std::string_view line);

/// For each of a table's lines, of which the second is its rule, the lines to print. Columns are narrowed
/// and their cells wrapped to fit `width`.
std::vector<std::vector<std::string>> table_lines(const std::vector<std::string_view>& source, size_t width);

}  // namespace planguard
