#include "watch/plans/anchors.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

constexpr size_t k_anchor_context = 64;

/// With one space for each run of white space, and every box open. Calls `on_line_break` with the length so
/// far.
template <typename OnLineBreak>
std::string levelled_text(std::string_view text, const OnLineBreak& on_line_break) {
  std::string level;
  level.reserve(text.size());
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    const bool is_mark = at > 0 && text[at - 1] == '[' && text.substr(at + 1, 1) == "]" &&
                         std::string_view("xX~-").find(byte) != std::string_view::npos;
    if (!is_mark && byte != ' ' && byte != '\t' && byte != '\r' && byte != '\n') {
      level += byte;
    } else if (!level.ends_with(' ')) {
      level += ' ';
    }
    if (byte == '\n' || (byte == '\r' && text.substr(at + 1, 1) != "\n")) {
      on_line_break(level.size());
    }
  }
  return level;
}

std::string levelled_passage(std::string_view quote) {
  return levelled_text(trim(quote), [](size_t /*length*/) {});
}

/// Without the parts of characters at its ends, which JSON could not hold.
std::string whole_characters(std::string_view text, size_t start, size_t end) {
  const auto is_inside_character = [&](size_t at) { return at < text.size() && (text[at] & 0xC0) == 0x80; };
  while (start < end && is_inside_character(start)) {
    ++start;
  }
  while (start < end && is_inside_character(end)) {
    --end;
  }
  return std::string(text.substr(start, end - start));
}

}  // namespace

AnchorText::AnchorText(std::string_view decoded) : m_line_starts{0} {
  m_text = levelled_text(decoded, [&](size_t length) { m_line_starts.push_back(length); });
}

std::optional<Anchor> AnchorText::anchor(std::string_view quote, int64_t line) const {
  const std::string passage = levelled_passage(quote);
  const std::vector<size_t> found = occurrences_of(passage, line);
  if (found.empty()) {
    return std::nullopt;
  }
  const size_t start =
      *std::ranges::min_element(found, {}, [&](size_t at) { return std::abs(line_at(at) - line); });
  const size_t end = start + passage.size();
  Anchor anchor{.quote = replace_all(quote, "\r\n", "\n"),
                .before = whole_characters(m_text, start - std::min(start, k_anchor_context), start),
                .after = whole_characters(m_text, end, std::min(end + k_anchor_context, m_text.size())),
                .line = line_at(start)};
  for (const size_t rival : found) {
    if (rival != start) {
      anchor.least_fit = std::max(anchor.least_fit, fit(anchor, rival, passage.size()) + 1);
    }
  }
  anchor.least_fit = std::min(anchor.least_fit, fit(anchor, start, passage.size()));
  return anchor;
}

std::optional<PassagePlace> AnchorText::find(const Anchor& anchor) const {
  const std::string passage = levelled_passage(anchor.quote);
  const std::vector<size_t> found = occurrences_of(passage, anchor.line);
  const auto best = std::ranges::max_element(found, {}, [&](size_t at) {
    return std::pair(fit(anchor, at, passage.size()), -std::abs(line_at(at) - anchor.line));
  });
  if (best == found.end() || fit(anchor, *best, passage.size()) < anchor.least_fit) {
    return std::nullopt;
  }
  return PassagePlace{line_at(*best), line_at(*best + passage.size() - 1)};
}

/// At most a few hundred on each side of the line, and none that overlap, which keeps a repetitive text
/// cheap.
std::vector<size_t> AnchorText::occurrences_of(const std::string& passage, int64_t near_line) const {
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

/// How many bytes next to the passage are as they were.
int64_t AnchorText::fit(const Anchor& anchor, size_t offset, size_t size) const {
  const std::string_view before = std::string_view(m_text).substr(0, offset);
  const std::string_view after = std::string_view(m_text).substr(offset + size);
  return (std::mismatch(before.rbegin(), before.rend(), anchor.before.rbegin(), anchor.before.rend()).first -
          before.rbegin()) +
         (std::ranges::mismatch(after, anchor.after).in1 - after.begin());
}

}  // namespace planguard
