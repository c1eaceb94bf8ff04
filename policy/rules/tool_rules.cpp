#include "policy/rules/tool_rules.hpp"

#include <algorithm>
#include <cctype>

#include "policy/base/text.hpp"
#include "policy/glob/wildcard.hpp"
#include "policy/shell/read_only_commands.hpp"

namespace planguard {

namespace {

Verdict denial_while_limited(Rule rule, const Writer& writer, const std::string& reason, const Policy& policy,
                             const Origin& origin) {
  const std::string whole = fmt::format("{} {}", reason, what_planner_may_write(policy, writer));
  if (writer.held.empty()) {
    return {false, rule, whole, origin};
  }
  return {false, Rule::gate,
          fmt::format("The gate keeps Plan mode's limits on this session. {} {}", writer.held, whole),
          policy.origin_of("handoff.gate")};
}

}  // namespace

Verdict judge_planners_shell(const Policy& policy, const Writer& writer, std::string_view script,
                             bool confinable) {
  const Origin origin = policy.origin_of("shell.confine");
  if (policy.shell_confine == ShellConfinement::off) {
    return {true, Rule::shell_off, "`shell.confine` is off.", origin};
  }
  if (confinable) {
    return {true, Rule::shell_confined, "The command runs in a shell that cannot change the project.", origin,
            true};
  }
  if (policy.shell_confine == ShellConfinement::require) {
    return denial_while_limited(
        Rule::shell_required, writer,
        "The shell cannot be made read-only here, and `shell.confine: require` then refuses it in Plan "
        "mode. Use the reading and searching tools.",
        policy, origin);
  }
  if (const auto objection = objection_to_script(script)) {
    return denial_while_limited(
        Rule::shell_list, writer,
        fmt::format("The shell cannot be made read-only here, so Plan mode runs only plainly read-only "
                    "commands, and {}. These work: {}.",
                    *objection, read_only_command_summary()),
        policy, origin);
  }
  return {true, Rule::shell_list, "The command is on the read-only list.", origin};
}

std::string common_tool_name(std::string_view name) {
  for (const std::string_view prefix : {"mcp__", "mcp_"}) {
    if (name.starts_with(prefix)) {
      name.remove_prefix(prefix.size());
      break;
    }
  }
  std::string common = replace_all(name, "__", "_");
  std::replace_if(
      common.begin(), common.end(),
      [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '*' && letter != '?'; }, '_');
  return common;
}

Verdict judge_planners_tool(const Policy& policy, const Writer& writer, const std::string& tool) {
  const Origin origin = policy.origin_of("tools.read_only");
  const std::string common = common_tool_name(tool);
  for (const std::string& pattern : policy.read_only_tools) {
    if (name_matches(pattern, tool) || name_matches(pattern, common)) {
      return {true, Rule::read_only_tool,
              fmt::format("{} matches \"{}\" in `tools.read_only`.", tool, pattern), origin};
    }
  }
  return denial_while_limited(
      Rule::tool, writer,
      fmt::format(

          "Plan mode cannot call {}, which may change things. If it only reads, the user can add it to "
          "`tools.read_only` by running: planguard policy allow-tool \"{}\".",
          tool, replace_all(replace_all(common, "*", "_"), "?", "_")),
      policy, origin);
}

}  // namespace planguard
