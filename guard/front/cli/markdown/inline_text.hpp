#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "guard/front/output/output.hpp"

namespace planguard {

/// A run of text that is safe for a terminal.
struct Span {
  std::string text;
  std::optional<Colour> colour;
};

using Spans = std::vector<Span>;

/// One paragraph's Markdown, on one line. Nothing is hidden, since a person approves what they see: HTML
/// stays as written, and a link shows its target.
Spans spans_of(std::string_view markdown, std::optional<Colour> colour = std::nullopt);

size_t width_of(const Spans& spans);
std::string painted(const Spans& spans);
/// Painted lines, broken at spaces. A word that is wider than `width` stays whole.
std::vector<std::string> wrapped(const Spans& spans, size_t width);

}  // namespace planguard
