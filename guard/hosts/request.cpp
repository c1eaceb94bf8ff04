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

}  // namespace planguard
