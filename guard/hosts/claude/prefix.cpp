#include "guard/hosts/claude/adapter.hpp"

#include "policy/base/text.hpp"
#include "policy/shell/loose_reading.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

/// Each command of the shell tool ends with this and the name of a file.
constexpr std::string_view k_directory_report = "pwd -P >| ";

bool is_claude_helper(std::string_view script) {
  // The agent's commands can inherit CLAUDE_PROJECT_DIR, so either sign of the agent outweighs it.
  const bool from_agent = environment_variable("AI_AGENT").value_or("").ends_with("_agent") ||
                          contains(script, k_directory_report);
  return environment_variable("CLAUDE_PROJECT_DIR") && !from_agent;
}

std::string directory_report_file(std::string_view script) {
  const size_t start = script.rfind(k_directory_report);
  std::string_view file =
      start == std::string_view::npos ? "" : trim(script.substr(start + k_directory_report.size()));
  if (file.size() > 2 && file.starts_with('\'') && file.ends_with('\'')) {
    file = file.substr(1, file.size() - 2);
  }
  return file.starts_with('/') && file.ends_with("-cwd") ? std::string(file) : std::string();
}

/// The host loads the user's shell settings, and then gives the command to `eval` as one word.
std::string evaluated_command(std::string_view script) {
  for (LooseCommand& command : read_loosely(script).commands) {
    if (command.words.size() == 2 && command.words[0] == "eval") {
      return std::move(command.words[1]);
    }
  }
  return "";
}

}  // namespace

PrefixedScript read_claude_script(std::string_view script) {
  return {!is_claude_helper(script), evaluated_command(script), directory_report_file(script)};
}

}  // namespace planguard
