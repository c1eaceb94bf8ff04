#include "policy/rules/tool_rules.hpp"

#include "policy/rules/wildcard.hpp"
#include "policy/shell/read_only_commands.hpp"
#include "policy/text/text.hpp"

namespace planguard {

Verdict judge_planners_shell(const Policy& policy, const Writer& writer, std::string_view script,
                             bool confinable) {
  const Origin origin = policy.origin_of("shell.confine");
  if (policy.shell_confine == ShellConfinement::off) {
    return {true, "shell-off", "`shell.confine` is off.", origin};
  }
  if (confinable) {
    return {true, "shell-confined", "The command runs in a read-only shell.", origin, true};
  }
  if (policy.shell_confine == ShellConfinement::require) {
    return {false, "shell-required",
            "The shell cannot be made read-only here, and `shell.confine: require` then refuses it in Plan "
            "mode. Use the reading and searching tools. " +
                what_planner_may_write(policy, writer),
            origin};
  }
  if (const auto objection = objection_to_script(script)) {
    return {false, "shell-list",
            concat("The shell cannot be made read-only here, so Plan mode runs only plainly read-only "
                   "commands, and ",
                   *objection, ". These work: ", read_only_command_summary(), ". ",
                   what_planner_may_write(policy, writer)),
            origin};
  }
  return {true, "shell-list", "The command is on the read-only list.", origin};
}

Verdict judge_planners_tool(const Policy& policy, const Writer& writer, const std::string& tool) {
  const Origin origin = policy.origin_of("tools.read_only");
  for (const std::string& pattern : policy.read_only_tools) {
    if (name_matches(pattern, tool)) {
      return {true, "read-only-tool", concat(tool, " matches \"", pattern, "\" in `tools.read_only`."),
              origin};
    }
  }
  return {false, "tool",
          concat("Plan mode cannot call ", tool,
                 ", which may change things. If it only reads, the user can permit it with this "
                 "`tools.read_only` line in .planguard.yaml: `tools: {read_only: [\"",
                 tool, "\"]}`. ", what_planner_may_write(policy, writer)),
          origin};
}

}  // namespace planguard
