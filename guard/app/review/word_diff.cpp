#include "guard/app/review/word_diff.hpp"

#include <algorithm>
#include <cctype>
#include <dtl/dtl.hpp>
#include <span>
#include <unordered_map>

#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

using Pieces = std::span<const std::string_view>;
/// Places of equal pieces in the older and the newer text, both rising.
using Pairing = std::vector<std::pair<size_t, size_t>>;

/// dtl's search is quadratic in this.
constexpr size_t k_most_searched_pieces = 600;
/// Of a changed stretch, or in lines of a whole text. Past it, the pieces would take many times the text.
constexpr size_t k_most_pieces = 500'000;

/// Empty past `k_most_pieces`.
template <typename Length>
std::vector<std::string_view> pieces_of(std::string_view text, Length length_of_first) {
  std::vector<std::string_view> pieces;
  for (; !text.empty(); text.remove_prefix(pieces.back().size())) {
    if (pieces.size() == k_most_pieces) {
      return {};
    }
    pieces.push_back(text.substr(0, length_of_first(text)));
  }
  return pieces;
}

size_t first_line_size(std::string_view text) {
  return std::min(text.find('\n'), text.size() - 1) + 1;
}

/// Scripts that have no spaces are compared character by character, as are symbols.
bool joins_word(char32_t character) {
  constexpr char32_t k_thai = 0x0E00;
  constexpr char32_t k_georgian = 0x10A0;
  constexpr char32_t k_general_punctuation = 0x2000;
  constexpr char32_t k_hangul = 0xAC00;
  constexpr char32_t k_after_hangul = 0xD7B0;
  if (character < 0x80) {
    return std::isalnum(static_cast<int>(character)) != 0 || character == '_';
  }
  return (character >= U'À' && character < k_thai) ||
         (character >= k_georgian && character < k_general_punctuation) ||
         (character >= k_hangul && character < k_after_hangul);
}

size_t first_word_size(std::string_view text) {
  std::string_view rest = text;
  if (joins_word(take_character(rest))) {
    for (std::string_view further = rest; !further.empty() && joins_word(take_character(further));) {
      rest = further;
    }
  }
  return text.size() - rest.size();
}

/// The longest rising chain of pieces that occur once in each text, as in a patience diff.
Pairing landmarks(Pieces before, Pieces after) {
  struct Seen {
    size_t place = 0;
    int in_before = 0;
    int in_after = 0;
  };
  std::unordered_map<std::string_view, Seen> seen;
  for (size_t at = 0; at < before.size(); ++at) {
    Seen& entry = seen[before[at]];
    entry = {at, entry.in_before + 1};
  }
  for (const std::string_view piece : after) {
    ++seen[piece].in_after;
  }
  Pairing unique;
  std::vector<size_t> previous;
  std::vector<size_t> chain_ends;
  for (size_t at = 0; at < after.size(); ++at) {
    if (const Seen& entry = seen[after[at]]; entry.in_before == 1 && entry.in_after == 1) {
      const auto end =
          std::ranges::lower_bound(chain_ends, entry.place, {}, [&](size_t id) { return unique[id].first; });
      previous.push_back(end == chain_ends.begin() ? SIZE_MAX : *(end - 1));
      (end == chain_ends.end() ? chain_ends.emplace_back() : *end) = unique.size();
      unique.emplace_back(entry.place, at);
    }
  }
  Pairing chain;
  for (size_t id = chain_ends.empty() ? SIZE_MAX : chain_ends.back(); id != SIZE_MAX; id = previous[id]) {
    chain.push_back(unique[id]);
  }
  std::ranges::reverse(chain);
  return chain;
}

/// Pairs what it can between two landmarks. `start` is where the spans begin in the whole texts.
void pair_between(Pairing& pairs, Pieces before, Pieces after, std::pair<size_t, size_t> start) {
  const size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  for (size_t at = 0; at < head; ++at) {
    pairs.emplace_back(start.first++, start.second++);
  }
  before = before.subspan(head);
  after = after.subspan(head);
  const size_t tail =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
  before = before.first(before.size() - tail);
  after = after.first(after.size() - tail);
  if (!before.empty() && !after.empty() && before.size() + after.size() <= k_most_searched_pieces) {
    dtl::Diff<std::string_view> diff({before.begin(), before.end()}, {after.begin(), after.end()});
    diff.compose();
    auto place = start;
    for (const auto& [piece, edit] : diff.getSes().getSequence()) {
      if (edit.type == dtl::SES_COMMON) {
        pairs.push_back(place);
      }
      place.first += edit.type == dtl::SES_ADD ? 0 : 1;
      place.second += edit.type == dtl::SES_DELETE ? 0 : 1;
    }
  }
  for (size_t at = 0; at < tail; ++at) {
    pairs.emplace_back(start.first + before.size() + at, start.second + after.size() + at);
  }
}

Pairing pair_pieces(Pieces before, Pieces after) {
  Pairing marks =
      before.size() + after.size() > k_most_searched_pieces ? landmarks(before, after) : Pairing();
  marks.emplace_back(before.size(), after.size());
  Pairing pairs;
  std::pair<size_t, size_t> start;
  for (const auto& mark : marks) {
    pair_between(pairs, before.subspan(start.first, mark.first - start.first),
                 after.subspan(start.second, mark.second - start.second), start);
    pairs.push_back(mark);
    start = {mark.first + 1, mark.second + 1};
  }
  pairs.pop_back();
  return pairs;
}

void add_run(std::vector<TextRun>& runs, TextRun::Kind kind, std::string_view text) {
  if (!runs.empty() && runs.back().kind == kind) {
    runs.back().text = {runs.back().text.data(), runs.back().text.size() + text.size()};
  } else if (!text.empty()) {
    runs.push_back({kind, text});
  }
}

void add_runs(std::vector<TextRun>& runs, std::string_view before, std::string_view after, bool by_line) {
  const auto old_pieces = pieces_of(before, by_line ? first_line_size : first_word_size);
  const auto new_pieces = pieces_of(after, by_line ? first_line_size : first_word_size);
  const auto add_change = [&](std::string_view removed, std::string_view added) {
    if (by_line && !removed.empty() && !added.empty()) {
      add_runs(runs, removed, added, false);
    } else {
      add_run(runs, TextRun::Kind::removed, removed);
      add_run(runs, TextRun::Kind::added, added);
    }
  };
  const Pairing pairs = pair_pieces(old_pieces, new_pieces);
  for (size_t at = 0; at < pairs.size(); ++at) {
    const std::string_view old_piece = old_pieces[pairs[at].first];
    const std::string_view new_piece = new_pieces[pairs[at].second];
    const bool follows_change = old_piece.data() > before.data() || new_piece.data() > after.data();
    const bool precedes_change =
        at + 1 == pairs.size() || pairs[at + 1] != std::pair(pairs[at].first + 1, pairs[at].second + 1);
    // A lone space would cut a rewritten phrase into confetti.
    if (new_piece == " " && follows_change && precedes_change) {
      continue;
    }
    add_change({before.data(), old_piece.data()}, {after.data(), new_piece.data()});
    add_run(runs, TextRun::Kind::same, new_piece);
    before.remove_prefix(old_piece.data() - before.data() + old_piece.size());
    after.remove_prefix(new_piece.data() - after.data() + new_piece.size());
  }
  add_change(before, after);
}

}  // namespace

std::vector<TextRun> compare_words(std::string_view before, std::string_view after) {
  std::vector<TextRun> runs;
  add_runs(runs, before, after, true);
  return runs;
}

}  // namespace planguard
