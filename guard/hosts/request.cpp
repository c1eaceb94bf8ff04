#include "guard/hosts/request.hpp"

#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {

std::string HookAnswer::context() const {
  if (reminder.empty() || briefing.empty() || reminder.size() + 1 + briefing.size() > k_max_context) {
    return reminder.empty() ? briefing : shorten(reminder, k_max_context);
  }
  return fmt::format("{}\n{}", reminder, briefing);
}

Tilde tilde_in(PatchDialect dialect) {
  // Only OpenCode v2 is sure to expand "~"; Codex did once.
  return dialect == PatchDialect::opencode_v2 ? Tilde::home
         : dialect == PatchDialect::codex     ? Tilde::either
                                              : Tilde::literal;
}

}  // namespace planguard
