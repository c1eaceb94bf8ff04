#pragma once

#include <string>
#include <vector>

#include "policy/config/policy.hpp"

namespace planguard {

/// A decision with its reasons. The hook's reply, `check` and `log` all render this one value.
struct Verdict {
  bool allowed = false;
  /// A stable name, such as "plan-file" or "deny-list". docs/hook.md lists them.
  std::string rule;
  /// What was compared and, for a denial, what to do instead.
  std::string reason;
  /// Of the policy line that decided, if one did.
  Origin origin;
  /// Allowed only through `planguard-shell`.
  bool confine = false;
};

}  // namespace planguard
