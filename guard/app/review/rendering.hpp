#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// Some blocks of a plan. The `data-sourcepos` in `html` counts from its first line.
struct RenderedPart {
  int line = 1;
  std::string html;
  /// It is too long or too deep for cmark, and is shown as it was typed.
  bool plain = false;
};

/// GitHub's Markdown as HTML that runs and loads nothing. The plan's own HTML is shown as code, so that no
/// comment hides from its reader. Time and memory are in proportion to the text.
std::vector<RenderedPart> render_plan(std::string_view markdown);

}  // namespace planguard
