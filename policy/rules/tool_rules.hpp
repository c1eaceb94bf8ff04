#pragma once

#include <string_view>

#include "policy/rules/write_rules.hpp"

// A planning agent's other ways out: the shell, and tools whose effects planguard cannot see.
namespace planguard {

/// `confinable`: both the kernel and the caller can confine the command.
Verdict judge_planners_shell(const Policy& policy, const Writer& writer, std::string_view script,
                             bool confinable);

/// The reason of a denial by the rule "shell-list" quotes the command, so the log keeps this instead.
constexpr std::string_view k_logged_shell_list_reason = "The command is not on the read-only list.";

/// The one spelling of a tool's name, or of a pattern, that serves every host: "mcp__docs_rs__search" and
/// "docs.rs-search" are both "docs_rs_search".
std::string common_tool_name(std::string_view name);

/// An entry of `tools.read_only` may use the host's spelling or the common one.
Verdict judge_planners_tool(const Policy& policy, const Writer& writer, const std::string& tool);

}  // namespace planguard
