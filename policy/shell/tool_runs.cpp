#include "policy/shell/tool_runs.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/shell/loose_reading.hpp"
#include "policy/shell/read_only_commands.hpp"

namespace planguard {
namespace {

bool may_remove_files(const ShellWord& word) {
  return is_one_of(file_name_of(word.text), {"rm", "rmdir", "unlink", "mv", "git", "patch", "find", "rsync"});
}

bool may_bring_code(std::string_view word, const std::vector<std::string>& writable) {
  const std::string_view value = word.substr(word.find('=') + 1);
  return word.find_first_of(" \t\n;(") != std::string_view::npos ||
         std::ranges::any_of(writable, [&](const std::string& place) { return is_within(value, place); });
}

}  // namespace

bool only_runs_tools(std::string_view script, const std::vector<std::string>& writable) {
  const ScriptReading reading = read_script(script);
  // A command that only reads can still pipe code to a later one.
  bool has_code = false;
  for (const SimpleCommand& command : reading.commands) {
    has_code = has_code || std::ranges::any_of(command, [&](const ShellWord& word) {
                 return may_bring_code(word.text, writable);
               });
    if (!is_read_only(command) && (has_code || std::ranges::any_of(command, may_remove_files))) {
      return false;
    }
  }
  return reading.problem.empty();
}

std::vector<std::string> tools_in(std::string_view script) {
  std::vector<std::string> tools;
  for (const LooseCommand& loose : read_loosely(script).commands) {
    SimpleCommand command;
    for (const std::string& word : loose.words) {
      if (!command.empty() || !contains(word, "=")) {
        command.push_back({word});
      }
    }
    if (!command.empty() && !is_read_only(command)) {
      tools.emplace_back(file_name_of(command.front().text));
    }
  }
  return tools;
}

}  // namespace planguard
