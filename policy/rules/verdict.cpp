#include "policy/rules/verdict.hpp"

namespace planguard {

std::string_view name_of(Rule rule) {
  switch (rule) {
    case Rule::plan_file:
      return "plan-file";
    case Rule::plans_directory:
      return "plans-directory";
    case Rule::allow_list:
      return "allow-list";
    case Rule::unrestricted:
      return "unrestricted";
    case Rule::harmless:
      return "harmless";
    case Rule::read_only_tool:
      return "read-only-tool";
    case Rule::shell_confined:
      return "shell-confined";
    case Rule::shell_off:
      return "shell-off";
    case Rule::shell_list:
      return "shell-list";
    case Rule::subagent:
      return "subagent";
    case Rule::plan_mode:
      return "plan-mode";
    case Rule::other_plan:
      return "other-plan";
    case Rule::tool:
      return "tool";
    case Rule::shell_required:
      return "shell-required";
    case Rule::remote:
      return "remote";
    case Rule::deny_list:
      return "deny-list";
    case Rule::not_listed:
      return "not-listed";
    case Rule::self_protect:
      return "self-protect";
    case Rule::link:
      return "link";
    case Rule::bad_path:
      return "bad-path";
    case Rule::bad_patch:
      return "bad-patch";
    case Rule::gate:
      return "gate";
    case Rule::needs_person:
      return "needs-person";
    case Rule::outside_plan:
      return "outside-plan";
    case Rule::invalid_policy:
      return "invalid-policy";
    case Rule::store_unusable:
      return "store-unusable";
    case Rule::error:
      break;
  }
  return "error";
}

}  // namespace planguard
