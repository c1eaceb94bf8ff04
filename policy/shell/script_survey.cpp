#include "policy/shell/script_survey.hpp"

#include <algorithm>
#include <cctype>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/shell/loose_reading.hpp"
#include "policy/shell/read_only_commands.hpp"

namespace planguard {
namespace {

constexpr int k_deepest_shell = 4;

bool handles_files(std::string_view program) {
  return is_one_of(program, {"cp", "dd", "find", "git", "ln", "mv", "patch", "rm", "rmdir", "rsync", "sed",
                             "tee", "touch", "truncate", "unlink"});
}

bool builds_nothing(std::string_view program) {
  return handles_files(program) ||
         is_one_of(program, {".", "[", "[[", "}", "awk", "chmod", "done", "exit", "export", "fi", "for",
                             "mkdir", "printf", "set", "sleep", "source", "test", "trap", "wait"});
}

bool names_a_script(std::string_view word) {
  const size_t dot = word.rfind('.');
  return dot != std::string_view::npos &&
         is_one_of(word.substr(dot + 1), {"sh", "py", "js", "mjs", "pl", "rb"});
}

bool may_bring_code(std::string_view word, const std::vector<std::string>& writable) {
  const std::string_view value = word.substr(word.find('=') + 1);
  // Perl's code needs no space or bracket.
  return word.find_first_of(" \t\n;(") != std::string_view::npos || names_a_script(value) || word == "perl" ||
         std::ranges::any_of(writable, [&](const std::string& place) { return is_within(value, place); });
}

bool only_runs_tools(std::string_view script, const std::vector<std::string>& writable) {
  const ScriptReading reading = read_script(script);
  // A command that only reads can still pipe code to a later one.
  bool has_code = false;
  for (const SimpleCommand& command : reading.commands) {
    bool has_handler = false;
    for (const ShellWord& word : command) {
      has_code = has_code || may_bring_code(word.text, writable);
      has_handler =
          has_handler || handles_files(file_name_of(word.text)) || is_shell(file_name_of(word.text));
    }
    if ((has_code || has_handler) && !is_read_only(command)) {
      return false;
    }
  }
  return reading.problem.empty();
}

/// From its program on, without what only starts that.
SimpleCommand unwrapped(const std::vector<std::string>& words) {
  const auto program = std::ranges::find_if_not(words, [](const std::string& word) {
    return word.empty() || precedes_command(word) || is_wrapper(file_name_of(word)) || word[0] == '-' ||
           std::isdigit(static_cast<unsigned char>(word[0])) != 0;
  });
  SimpleCommand command;
  std::for_each(program, words.end(), [&](const std::string& word) { command.push_back({word}); });
  return command;
}

bool stashes(const SimpleCommand& command) {
  const auto stash = std::ranges::find(command, "stash", &ShellWord::text);
  return command[0].text == "git" && stash != command.end() &&
         (stash == command.begin() + 1 || command[1].text == "-C") &&
         (stash + 1 == command.end() || stash[1].text.starts_with('-') ||
          is_one_of(stash[1].text, {"push", "save"}));
}

bool keeps_times(const std::vector<std::string>& words) {
  const auto has = [&](std::string_view program) { return std::ranges::count(words, program) > 0; };
  const auto preserves = [](const std::string& word) {
    return word.starts_with("--") ? word == "--archive" || word.starts_with("--preserve")
                                  : word.starts_with('-') && word.find_first_of("ap") != std::string::npos;
  };
  return has("mv") || has("rsync") || (has("cp") && std::ranges::any_of(words, preserves));
}

std::set<std::string, std::less<>> names_in(std::string_view script) {
  std::set<std::string, std::less<>> names;
  while (!script.empty()) {
    const std::string_view name = script.substr(0, script.find_first_of(" \t\n/\\'\"`;&|<>(){}=,:$"));
    names.emplace(name);
    script.remove_prefix(std::min(name.size() + 1, script.size()));
  }
  return names;
}

ScriptSurvey survey_within(std::string_view script, const std::vector<std::string>& writable, int depth) {
  const std::vector<LooseCommand> commands = read_loosely(script).commands;
  if (commands.size() == 1 && depth < k_deepest_shell) {
    const std::vector<std::string>& words = commands[0].words;
    if (words.size() == 3 && is_shell(file_name_of(words[0])) && is_one_of(words[1], {"-c", "-lc", "-ec"})) {
      return survey_within(words[2], writable, depth + 1);
    }
  }
  ScriptSurvey survey{.only_runs_tools = only_runs_tools(script, writable)};
  if (!survey.only_runs_tools) {
    survey.names = names_in(script);
  }
  const bool has_temp_variable = contains(script, "TMPDIR") || contains(script, "mktemp");
  const auto is_in_temp = [&](const std::string& word) {
    if (names_a_script(word)) {
      return false;
    }
    return (has_temp_variable && word.find(k_unknown_text) != std::string::npos) ||
           std::ranges::any_of(writable, [&](const std::string& place) {
             return !place.starts_with("/dev/") && contains(word, place + '/');
           });
  };
  for (const LooseCommand& loose : commands) {
    const SimpleCommand command = unwrapped(loose.words);
    if (command.empty()) {
      continue;
    }
    const std::string_view program = file_name_of(command[0].text);
    const bool is_tool = !is_read_only(command) && !builds_nothing(program);
    if (is_tool) {
      survey.tools.emplace_back(program);
    }
    survey.restores_files =
        survey.restores_files || (keeps_times(loose.words) && !is_in_temp(loose.words.back()));
    survey.sets_modes = survey.sets_modes || std::ranges::count(loose.words, "chmod") > 0;
    survey.stashes = survey.stashes || stashes(command);
    survey.may_build_in_temp =
        survey.may_build_in_temp ||
        ((is_tool || is_one_of(program, {"cd", "export"})) && std::ranges::any_of(loose.words, is_in_temp));
  }
  survey.may_push = survey.names.contains("git") && survey.names.contains("push") && !survey.stashes;
  return survey;
}

}  // namespace

ScriptSurvey survey_script(std::string_view script, const std::vector<std::string>& writable) {
  return survey_within(script, writable, 0);
}

}  // namespace planguard
