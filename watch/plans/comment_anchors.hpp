#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "watch/store/comments.hpp"

namespace planguard {

/// Lines and columns count from 1, and a column is a character.
struct PassagePlace {
  int64_t line = 0;
  int64_t column = 0;
  /// Of its last character.
  int64_t last_line = 0;
  int64_t last_column = 0;
  /// In bytes of the text.
  size_t start = 0;
  size_t end = 0;
  /// It is not quite the words that were quoted.
  bool reworded = false;
};

/// One version of a plan, in which passages are found whatever their ticks, line ends and wrapping.
class AnchorText {
 public:
  explicit AnchorText(std::string decoded);

  /// For the occurrence of `quote` that is nearest to `line` and `column`. Nothing if there is none.
  std::optional<Anchor> anchor(std::string_view quote, int64_t line, int64_t column = 0) const;
  /// Where the anchor's passage is now, also after a small edit; never a passage that was like it all along.
  /// `original` gives the text that it was made in, which only the hard cases need.
  std::optional<PassagePlace> find(const Anchor& anchor,
                                   const std::function<const AnchorText&()>& original) const;

 private:
  // Offsets are into `m_text`, unless they are named for the source.
  struct Span {
    size_t start = 0;
    size_t end = 0;
  };

  std::vector<size_t> occurrences_of(std::string_view passage, int64_t near_line) const;
  std::optional<size_t> best_fitting(const Anchor& anchor, const std::vector<size_t>& found,
                                     size_t size) const;
  std::optional<size_t> own_among_twins(const Anchor& anchor, std::string_view passage,
                                        const std::vector<size_t>& found, const AnchorText& original) const;
  std::vector<Span> spans_like(const Anchor& anchor, std::string_view passage) const;
  std::optional<Span> find_reworded(const Anchor& anchor, std::string_view passage,
                                    const std::function<const AnchorText&()>& original) const;
  int64_t fit(const Anchor& anchor, size_t offset, size_t size) const;

  int64_t line_at(size_t offset) const;
  std::string_view text_of_line_at(size_t offset) const;
  size_t offset_of(int64_t line, int64_t column) const;
  size_t source_offset_of(size_t offset) const;
  PassagePlace place_of(Span span) const;

  std::string m_source;
  std::vector<uint32_t> m_source_line_starts;
  /// With one space for each run of white space, and every box open.
  std::string m_text;
  std::vector<uint32_t> m_line_starts;
};

}  // namespace planguard
