#include "policy/rules/tool_rules.hpp"

#include "policy/base/text.hpp"
#include "policy/glob/wildcard.hpp"
#include "policy/shell/read_only_commands.hpp"

namespace planguard {

Verdict judge_planners_shell(const Policy& policy, const Writer& writer, std::string_view script,
                             bool confinable) {
  const Origin origin = policy.origin_of("shell.confine");
  if (policy.shell_confine == ShellConfinement::off) {
    return {true, Rule::shell_off, "`shell.confine` is off.", origin};
  }
  if (confinable) {
    return {true, Rule::shell_confined, "The command runs in a read-only shell.", origin, true};
  }
  if (policy.shell_confine == ShellConfinement::require) {
    return {false, Rule::shell_required,
            "The shell cannot be made read-only here, and `shell.confine: require` then refuses it in Plan "
            "mode. Use the reading and searching tools. " +
                what_planner_may_write(policy, writer),
            origin};
  }
  if (const auto objection = objection_to_script(script)) {
    return {false, Rule::shell_list,
            fmt::format("The shell cannot be made read-only here, so Plan mode runs only plainly read-only "
                        "commands, and {}. These work: {}. {}",
                        *objection, read_only_command_summary(), what_planner_may_write(policy, writer)),
            origin};
  }
  return {true, Rule::shell_list, "The command is on the read-only list.", origin};
}

Verdict judge_planners_tool(const Policy& policy, const Writer& writer, const std::string& tool) {
  const Origin origin = policy.origin_of("tools.read_only");
  for (const std::string& pattern : policy.read_only_tools) {
    if (name_matches(pattern, tool)) {
      return {true, Rule::read_only_tool,
              fmt::format("{} matches \"{}\" in `tools.read_only`.", tool, pattern), origin};
    }
  }
  return {false, Rule::tool,
          fmt::format(
              "Plan mode cannot call {}, which may change things. If it only reads, the user can permit it "
              "with this `tools.read_only` line in .planguard.yaml: `tools: {{read_only: [\"{}\"]}}`. {}",
              tool, tool, what_planner_may_write(policy, writer)),
          origin};
}

}  // namespace planguard
