#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// Some blocks of a plan.
struct RenderedPart {
  int line = 1;
  /// Added to a line of a `data-sourcepos` in `html`, it gives the plan's line.
  int shift = 0;
  std::string html;
  /// It is too long or too deep for cmark, and is shown as it was typed.
  bool plain = false;
};

/// GitHub's Markdown as HTML that runs, loads and hides nothing. The page finishes it (page/markup.js). Time
/// and memory are in proportion to the text.
std::vector<RenderedPart> render_plan(std::string_view markdown);

}  // namespace planguard
