#pragma once

#include <string_view>
#include <vector>

namespace planguard {

struct TextRun {
  enum class Kind { same, removed, added };

  Kind kind = Kind::same;
  /// A part of the older text if it was removed, else of the newer one.
  std::string_view text;
};

/// Both texts, in order, word by word. Where a long stretch has nothing to line up, it is replaced whole, so
/// the time stays close to linear.
std::vector<TextRun> compare_words(std::string_view before, std::string_view after);

}  // namespace planguard
