#pragma once

#include <optional>
#include <string>

#include "guard/hosts/request.hpp"

namespace planguard {

/// What a write, an edit or a patch would leave in `file`, which is free of links and now holds `before`. A
/// relative path starts at `base`. Nothing where a host would have to guess, as when the text to replace is
/// not there letter for letter.
std::optional<std::string> text_after(const ToolCall& call, const std::string& base, const std::string& file,
                                      const std::string& before);

}  // namespace planguard
