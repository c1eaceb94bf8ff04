#include "watch/exchange/conflicts.hpp"

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// Git makes those of a conflict within a conflict longer.
bool is_marker(std::string_view line, char letter) {
  constexpr size_t k_length = 7;
  return line.starts_with(std::string(k_length, letter)) &&
         (line.size() == k_length || line[k_length] == ' ');
}

}  // namespace

std::vector<std::string> sides_of_conflict(std::string_view text, std::string_view name) {
  enum class Part { both, ours, ancestor, theirs };
  Part part = Part::both;
  std::vector<std::string> sides(2);
  size_t number = 0;
  size_t opened = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (is_marker(line, '<')) {
      if (part != Part::both) {
        break;
      }
      part = Part::ours;
      opened = number;
    } else if (part == Part::ours && is_marker(line, '|')) {
      part = Part::ancestor;
    } else if ((part == Part::ours || part == Part::ancestor) && is_marker(line, '=')) {
      part = Part::theirs;
    } else if (part == Part::theirs && is_marker(line, '>')) {
      part = Part::both;
    } else {
      for (const Part side : {Part::ours, Part::theirs}) {
        if (part == Part::both || part == side) {
          sides[side == Part::ours ? 0 : 1].append(line).append("\n");
        }
      }
    }
  }
  if (part != Part::both) {
    throw Error(ErrorCode::corrupt,
                fmt::format("{}:{}: this merge conflict lacks its ======= or >>>>>>> line", name, opened));
  }
  return opened == 0 ? std::vector{std::string(text)} : sides;
}

}  // namespace planguard
