#include "policy/text/spelling.hpp"

#include <algorithm>
#include <numeric>

#include "policy/text/text.hpp"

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

}  // namespace

std::optional<std::string> nearest_spelling(std::string_view word,
                                            const std::vector<std::string>& candidates) {
  constexpr size_t k_longest_word = 200;
  const std::string typed = lowercase(word.substr(0, k_longest_word));
  std::optional<std::string> best;
  size_t best_distance = std::max<size_t>(2, typed.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::string valid = lowercase(candidate);
    const bool abbreviated = typed.size() >= 3 && (valid.starts_with(typed) || typed.starts_with(valid));
    const size_t distance = std::min(edit_distance(typed, valid), abbreviated ? 2 : k_longest_word);
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

}  // namespace planguard
