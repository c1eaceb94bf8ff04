#pragma once

#include <optional>
#include <string>
#include <vector>

#include "watch/store/comments.hpp"

namespace planguard {

/// Lines count from 1.
struct PassagePlace {
  int64_t line = 0;
  int64_t last_line = 0;
};

/// One version of a plan, in which passages are found whatever their ticks, line ends and wrapping.
class AnchorText {
 public:
  explicit AnchorText(std::string_view decoded);

  /// For the occurrence of `quote` that is nearest to `line`. Nothing if there is none.
  std::optional<Anchor> anchor(std::string_view quote, int64_t line) const;
  /// Of several occurrences, the one whose surroundings are most like the anchor's.
  std::optional<PassagePlace> find(const Anchor& anchor) const;

 private:
  std::vector<size_t> occurrences_of(const std::string& passage, int64_t near_line) const;
  int64_t line_at(size_t offset) const;
  int64_t fit(const Anchor& anchor, size_t offset, size_t size) const;

  std::string m_text;
  /// Where in `m_text` each line starts.
  std::vector<uint32_t> m_line_starts;
};

}  // namespace planguard
