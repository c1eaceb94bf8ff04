#include "policy/base/spelling.hpp"

#include <algorithm>
#include <numeric>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

constexpr size_t k_edit = 2;

/// Leaving off a word's end counts as more than one edit and less than two; adding to it counts as two.
size_t cost_of_slip(std::string_view typed, std::string_view valid) {
  const size_t by_edits = k_edit * edit_distance(typed, valid);
  if (typed.size() >= 3 && valid.starts_with(typed)) {
    return std::min(by_edits, k_edit + 1);
  }
  return typed.starts_with(valid) ? std::min(by_edits, 2 * k_edit) : by_edits;
}

}  // namespace

std::optional<std::string> nearest_spelling(std::string_view word,
                                            const std::vector<std::string>& candidates) {
  constexpr size_t k_longest_word = 200;
  const std::string typed = lowercase(word.substr(0, k_longest_word));
  std::optional<std::string> best;
  size_t least_cost = k_edit * std::max<size_t>(2, typed.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    if (const size_t cost = cost_of_slip(typed, lowercase(candidate)); cost < least_cost) {
      best = candidate;
      least_cost = cost;
    }
  }
  return best;
}

}  // namespace planguard
