#include "watch/plans/comment_anchors.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

constexpr size_t k_anchor_context = 64;
/// The bytes by which an end of a reworded passage is looked for.
constexpr size_t k_edge = 12;

/// White space, and the mark in a task's box.
bool counts_as_blank(std::string_view text, size_t at) {
  const char byte = text[at];
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n' ||
         (at > 0 && text[at - 1] == '[' && text.substr(at + 1, 1) == "]" &&
          std::string_view("xX~-").find(byte) != std::string_view::npos);
}

/// Whether levelling keeps a byte for this one.
bool is_levelled_byte(std::string_view text, size_t at) {
  return at == 0 || !counts_as_blank(text, at) || !counts_as_blank(text, at - 1);
}

/// Calls `on_line_break` with the lengths so far, of the source and of the result.
template <typename OnLineBreak>
std::string levelled_text(std::string_view text, const OnLineBreak& on_line_break) {
  std::string level;
  level.reserve(text.size());
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (!counts_as_blank(text, at)) {
      level += byte;
    } else if (!level.ends_with(' ')) {
      level += ' ';
    }
    if (byte == '\n' || (byte == '\r' && text.substr(at + 1, 1) != "\n")) {
      on_line_break(at + 1, level.size());
    }
  }
  return level;
}

std::string levelled_passage(std::string_view quote) {
  return levelled_text(trim(quote), [](size_t /*source*/, size_t /*level*/) {});
}

bool starts_character(char byte) {
  return (byte & 0xC0) != 0x80;
}

/// From 0 to 1: the share of their runs of three bytes that both have. It needs no spaces between words.
double likeness_of(std::string_view one, std::string_view other) {
  constexpr size_t k_run = 3;
  const auto runs_of = [](std::string_view text) {
    std::vector<std::string_view> runs;
    for (size_t at = 0; at + k_run <= text.size(); ++at) {
      runs.push_back(text.substr(at, k_run));
    }
    std::ranges::sort(runs);
    return runs;
  };
  const auto ours = runs_of(one);
  const auto theirs = runs_of(other);
  std::vector<std::string_view> shared;
  std::ranges::set_intersection(ours, theirs, std::back_inserter(shared));
  return shared.empty()
             ? 0
             : 2.0 * static_cast<double>(shared.size()) / static_cast<double>(ours.size() + theirs.size());
}

size_t distance_between(size_t one, size_t other) {
  return std::max(one, other) - std::min(one, other);
}

/// Without the parts of characters at its ends, which JSON could not hold.
std::string whole_characters(std::string_view text, size_t start, size_t end) {
  const auto is_inside_character = [&](size_t at) { return at < text.size() && !starts_character(text[at]); };
  while (start < end && is_inside_character(start)) {
    ++start;
  }
  while (start < end && is_inside_character(end)) {
    --end;
  }
  return std::string(text.substr(start, end - start));
}

}  // namespace

AnchorText::AnchorText(std::string decoded)
    : m_source(std::move(decoded)), m_source_line_starts{0}, m_line_starts{0} {
  m_text = levelled_text(m_source, [&](size_t source, size_t level) {
    m_source_line_starts.push_back(source);
    m_line_starts.push_back(level);
  });
}

std::optional<Anchor> AnchorText::anchor(std::string_view quote, int64_t line, int64_t column) const {
  const std::string passage = levelled_passage(quote);
  const std::vector<size_t> found = occurrences_of(passage, line);
  if (found.empty()) {
    return std::nullopt;
  }
  const size_t wanted = offset_of(line, column);
  const size_t start = *std::ranges::min_element(found, {}, [&](size_t at) {
    return std::pair(std::abs(line_at(at) - line), distance_between(at, wanted));
  });
  const size_t end = start + passage.size();
  Anchor anchor{.quote = replace_all(quote, "\r\n", "\n"),
                .before = whole_characters(m_text, start - std::min(start, k_anchor_context), start),
                .after = whole_characters(m_text, end, std::min(end + k_anchor_context, m_text.size())),
                .line = line_at(start),
                .column = place_of({start, end}).column};
  for (const size_t rival : found) {
    if (rival != start) {
      anchor.least_fit = std::max(anchor.least_fit, fit(anchor, rival, passage.size()) + 1);
    }
  }
  anchor.least_fit = std::min(anchor.least_fit, fit(anchor, start, passage.size()));
  return anchor;
}

std::optional<PassagePlace> AnchorText::find(const Anchor& anchor,
                                             const std::function<const AnchorText&()>& original) const {
  const std::string passage = levelled_passage(anchor.quote);
  const std::vector<size_t> found = occurrences_of(passage, anchor.line);
  auto start = best_fitting(anchor, found, passage.size());
  const bool had_twins = anchor.least_fit > 0;
  if (start && had_twins &&
      fit(anchor, *start, passage.size()) < std::ssize(anchor.before) + std::ssize(anchor.after)) {
    start = own_among_twins(anchor, passage, found, original());
  }
  if (start) {
    return place_of({*start, *start + passage.size()});
  }
  const auto span = find_reworded(anchor, passage, original);
  if (!span) {
    return std::nullopt;
  }
  PassagePlace place = place_of(*span);
  place.reworded = true;
  return place;
}

/// Of equals, the nearest to where it was.
std::optional<size_t> AnchorText::best_fitting(const Anchor& anchor, const std::vector<size_t>& found,
                                               size_t size) const {
  const size_t was = found.size() > 1 ? offset_of(anchor.line, anchor.column) : 0;
  const auto best = std::ranges::min_element(
      found, {}, [&](size_t at) { return std::pair(-fit(anchor, at, size), distance_between(at, was)); });
  return best == found.end() ? std::nullopt : std::optional(*best);
}

/// For a passage whose surroundings have changed.
std::optional<size_t> AnchorText::own_among_twins(const Anchor& anchor, std::string_view passage,
                                                  const std::vector<size_t>& found,
                                                  const AnchorText& original) const {
  const std::vector<size_t> were = original.occurrences_of(passage, anchor.line);
  const auto own = original.best_fitting(anchor, were, passage.size());
  // A line that only a twin had is still that twin's.
  std::set<std::string_view> lines_of_twins;
  for (const size_t at : were) {
    lines_of_twins.insert(original.text_of_line_at(at));
  }
  lines_of_twins.erase(own ? original.text_of_line_at(*own) : "");
  std::vector<size_t> left = found;
  std::erase_if(left, [&](size_t at) { return lines_of_twins.contains(text_of_line_at(at)); });
  const auto best = best_fitting(anchor, left, passage.size());
  if (best && fit(anchor, *best, passage.size()) >= anchor.least_fit) {
    return best;
  }
  if (own && found.size() == were.size()) {
    return found[std::ranges::find(were, *own) - were.begin()];
  }
  return own && found.size() > were.size() ? best : std::nullopt;
}

/// Those of about its size that start and end as the passage does, or where its surroundings do.
std::vector<AnchorText::Span> AnchorText::spans_like(const Anchor& anchor, std::string_view passage) const {
  constexpr size_t k_most_starts = 4;
  const auto head = [](std::string_view text, size_t size = k_edge) {
    return whole_characters(text, 0, std::min(text.size(), size));
  };
  const auto tail = [](std::string_view text, size_t size = k_edge) {
    return whole_characters(text, text.size() - std::min(text.size(), size), text.size());
  };
  const size_t was = offset_of(anchor.line, anchor.column);
  std::set<size_t> starts;
  for (const auto& [edge, is_outside] :
       {std::pair(tail(anchor.before), true), std::pair(head(passage, k_edge / 2), false)}) {
    std::vector<size_t> found = edge.empty() ? std::vector<size_t>{0} : occurrences_of(edge, anchor.line);
    for (size_t& at : found) {
      at += is_outside ? edge.size() : 0;
    }
    std::ranges::sort(found, {}, [&](size_t at) {
      return std::pair(-fit({.before = anchor.before}, at, 0), distance_between(at, was));
    });
    starts.insert(found.begin(), found.begin() + std::min(found.size(), k_most_starts));
  }
  std::vector<Span> spans;
  for (const size_t start : starts) {
    const size_t longest = passage.size() * 3 / 2 + k_edge;
    const std::string_view room = std::string_view(m_text).substr(start, longest + k_edge);
    for (const auto& [edge, is_outside] :
         {std::pair(head(anchor.after), true), std::pair(tail(passage, k_edge / 2), false)}) {
      // Of its occurrences on either side of the old length, the first after and the last before.
      const size_t expected = passage.size() - (is_outside ? 0 : edge.size());
      const size_t at_end = start + room.size() == m_text.size() ? room.size() : std::string_view::npos;
      for (const size_t at : {edge.empty() ? at_end : room.find(edge, expected),
                              edge.empty() ? at_end : room.rfind(edge, expected)}) {
        const std::string_view words =
            at == std::string_view::npos ? "" : trim(room.substr(0, at + (is_outside ? 0 : edge.size())));
        if (!words.empty() && words.size() <= longest) {
          const size_t from = words.data() - m_text.data();
          spans.push_back({from, from + words.size()});
        }
      }
    }
  }
  return spans;
}

std::optional<AnchorText::Span> AnchorText::find_reworded(
    const Anchor& anchor, std::string_view passage,
    const std::function<const AnchorText&()>& original) const {
  constexpr double k_least_likeness = 0.6;
  constexpr double k_least_likeness_in_place = 0.35;
  const auto words_of = [&](Span span) {
    return std::string_view(m_text).substr(span.start, span.end - span.start);
  };
  std::multimap<double, Span, std::greater<>> ranked;
  for (const Span span : spans_like(anchor, passage)) {
    const double likeness = likeness_of(passage, words_of(span));
    const bool is_in_place = 4 * fit(anchor, span.start, span.end - span.start) >=
                             3 * (std::ssize(anchor.before) + std::ssize(anchor.after));
    if (likeness >= (is_in_place ? k_least_likeness_in_place : k_least_likeness)) {
      ranked.emplace(likeness, span);
    }
  }
  std::vector<Span> others;
  for (const auto& entry : ranked) {
    const Span span = entry.second;
    if (std::ranges::any_of(others,
                            [&](Span other) { return span.start < other.end && other.start < span.end; })) {
      continue;
    }
    const AnchorText& earlier = original();
    const auto own =
        earlier.best_fitting(anchor, earlier.occurrences_of(passage, anchor.line), passage.size());
    const auto is_own = [&](size_t at) { return at >= *own && at < *own + passage.size(); };
    // Words that the plan had elsewhere are not this passage's.
    if (own && std::ranges::all_of(earlier.occurrences_of(words_of(span), anchor.line), is_own)) {
      return span;
    }
    others.push_back(span);
  }
  return std::nullopt;
}

/// At most a few hundred on each side of the line, and none that overlap, which keeps a repetitive text
/// cheap.
std::vector<size_t> AnchorText::occurrences_of(std::string_view passage, int64_t near_line) const {
  constexpr size_t k_most_on_a_side = 500;
  if (passage.empty()) {
    return {};
  }
  const size_t pivot = m_line_starts[std::clamp<int64_t>(near_line - 1, 0, std::ssize(m_line_starts) - 1)];
  const std::boyer_moore_searcher searcher(passage.begin(), passage.end());
  std::vector<size_t> found;
  const auto search = [&](size_t from, size_t until, size_t most) {
    for (auto at = m_text.begin() + from; found.size() < most; at += std::ssize(passage)) {
      at = std::search(at, m_text.begin() + until, searcher);
      if (at == m_text.begin() + until) {
        return;
      }
      found.push_back(at - m_text.begin());
    }
  };
  search(0, std::min(pivot + passage.size() - 1, m_text.size()), m_text.size());
  found.erase(found.begin(), found.end() - std::min(found.size(), k_most_on_a_side));
  search(pivot, m_text.size(), found.size() + k_most_on_a_side);
  return found;
}

int64_t AnchorText::line_at(size_t offset) const {
  return std::ranges::upper_bound(m_line_starts, offset) - m_line_starts.begin();
}

std::string_view AnchorText::text_of_line_at(size_t offset) const {
  // Enough to tell lines apart, however long they are.
  constexpr size_t k_longest = 1000;
  const auto line = static_cast<size_t>(line_at(offset));
  const size_t end = line < m_line_starts.size() ? m_line_starts[line] : m_text.size();
  return trim(std::string_view(m_text).substr(m_line_starts[line - 1],
                                              std::min(end - m_line_starts[line - 1], k_longest)));
}

size_t AnchorText::offset_of(int64_t line, int64_t column) const {
  const size_t index = std::clamp<int64_t>(line - 1, 0, std::ssize(m_line_starts) - 1);
  size_t offset = m_line_starts[index];
  for (size_t at = m_source_line_starts[index]; at < m_source.size(); ++at) {
    if (starts_character(m_source[at]) && --column <= 0) {
      break;
    }
    offset += is_levelled_byte(m_source, at) ? 1 : 0;
  }
  return offset;
}

size_t AnchorText::source_offset_of(size_t offset) const {
  const size_t index = line_at(offset) - 1;
  size_t at = m_source_line_starts[index];
  for (size_t reached = m_line_starts[index]; at < m_source.size(); ++at) {
    if (is_levelled_byte(m_source, at) && reached++ == offset) {
      break;
    }
  }
  return at;
}

PassagePlace AnchorText::place_of(Span span) const {
  PassagePlace place{.line = line_at(span.start),
                     .last_line = line_at(span.end - 1),
                     .start = source_offset_of(span.start),
                     .end = source_offset_of(span.end - 1) + 1};
  const auto characters_up_to = [&](int64_t line, size_t end) {
    return std::count_if(m_source.begin() + m_source_line_starts[line - 1], m_source.begin() + end,
                         starts_character);
  };
  place.column = characters_up_to(place.line, place.start) + 1;
  place.last_column = characters_up_to(place.last_line, place.end);
  return place;
}

/// How many bytes next to the passage are as they were.
int64_t AnchorText::fit(const Anchor& anchor, size_t offset, size_t size) const {
  const std::string_view before = std::string_view(m_text).substr(0, offset);
  const std::string_view after = std::string_view(m_text).substr(offset + size);
  return (std::mismatch(before.rbegin(), before.rend(), anchor.before.rbegin(), anchor.before.rend()).first -
          before.rbegin()) +
         (std::ranges::mismatch(after, anchor.after).in1 - after.begin());
}

}  // namespace planguard
