#pragma once

#include <string>
#include <vector>

#include "policy/config/policy.hpp"

namespace planguard {

/// What decided a verdict.
enum class Rule {
  error,
  plan_file,
  plans_directory,
  allow_list,
  unrestricted,
  harmless,
  read_only_tool,
  shell_confined,
  shell_off,
  shell_list,
  subagent,
  plan_mode,
  other_plan,
  tool,
  shell_required,
  remote,
  deny_list,
  not_listed,
  self_protect,
  link,
  bad_path,
  bad_patch,
  gate,
  needs_person,
  outside_plan,
  invalid_policy,
  store_unusable,
};

/// Its stable name, such as "plan-file". docs/hook.md lists them.
std::string_view name_of(Rule rule);

/// A decision with its reasons. The hook's reply, `check` and `log` all render this one value.
struct Verdict {
  bool allowed = false;
  Rule rule = Rule::error;
  /// What was compared and, for a denial, what to do instead.
  std::string reason;
  /// Of the policy line that decided, if one did.
  Origin origin;
  /// Allowed only through `planguard-shell`.
  bool confine = false;
  /// Allowed only under the agent's path rules, as `shell.enforce` has it.
  bool enforce = false;
};

}  // namespace planguard
