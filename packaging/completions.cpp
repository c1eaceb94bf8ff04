#include <algorithm>

#include "guard/front/cli/help.hpp"
#include "packaging/reference.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"

// Each script first finds the command typed so far, as the longest run of words that names one.
namespace planguard {
namespace {

constexpr std::string_view k_list_names = "planguard plans list --names 2>/dev/null";

/// Without the nameless row of the program itself.
std::vector<const Command*> members_in(const Command& group, const Commands& commands) {
  auto members = members_of(commands, group.name);
  std::erase(members, &group);
  return members;
}

std::string quoted_names(const Commands& commands, std::string_view separator) {
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (!command.name.empty()) {
      names.push_back(shell_quoted(command.name));
    }
  }
  return join(names, separator);
}

bool takes_file(const Parameter& parameter) {
  return is_one_of(is_option(parameter) ? parameter.value_name : parameter.name,
                   {"F", "FILE", "PATH", "DIR", "COMMAND"});
}

std::string bash_cases(const Command& command, const Commands& commands) {
  std::string cases;
  std::vector<std::string> words;
  std::vector<std::string> options;
  for (const Command* member : members_in(command, commands)) {
    words.push_back(last_word(*member));
  }
  for (const Parameter& parameter : command.parameters) {
    if (!is_option(parameter)) {
      words.insert(words.end(), parameter.choices.begin(), parameter.choices.end());
      continue;
    }
    options.push_back(parameter.name);
    if (!parameter.value_name.empty()) {
      cases += fmt::format("    {}) words={} ;;\n",
                           shell_quoted(fmt::format("{}:{}", command.name, parameter.name)),
                           shell_quoted(join(parameter.choices, " ")));
    }
  }
  const bool takes_plan = std::ranges::any_of(command.parameters, &Parameter::names_plan);
  return fmt::format("{}    {}*) words={} options={}{} ;;\n", cases, shell_quoted(command.name + ':'),
                     shell_quoted(join(words, " ")), shell_quoted(join(options, " ")),
                     takes_plan ? " plans=yes" : "");
}

std::string zsh_action(const Parameter& parameter) {
  if (!parameter.choices.empty()) {
    return fmt::format("({})", join(parameter.choices, " "));
  }
  return parameter.names_plan ? "_planguard_plans" : takes_file(parameter) ? "_files" : " ";
}

std::string zsh_specification(const Parameter& parameter) {
  if (!is_option(parameter)) {
    return fmt::format("{}{}:{}", parameter.repeatable ? "*:" : ":", parameter.name, zsh_action(parameter));
  }
  const std::string help = replace_all(replace_all(parameter.help, "\\", "\\\\"), "]", "\\]");
  const std::string value =
      parameter.value_name.empty() ? "" : fmt::format(":{}:{}", parameter.value_name, zsh_action(parameter));
  return fmt::format("{}{}[{}]{}", parameter.repeatable ? "*" : "", parameter.name, help, value);
}

std::string zsh_case(const Command& command, const Commands& commands) {
  std::string text = fmt::format("  {})\n    members=(", shell_quoted(command.name));
  for (const Command* member : members_in(command, commands)) {
    text +=
        fmt::format("\n      {}", shell_quoted(fmt::format("{}:{}", last_word(*member), member->summary)));
  }
  text += ")\n    specs=(";
  for (const Parameter& parameter : command.parameters) {
    text += fmt::format("\n      {}", shell_quoted(zsh_specification(parameter)));
  }
  return text + ") ;;\n";
}

std::string fish_quoted(std::string_view text) {
  return fmt::format("'{}'", replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'"));
}

std::string fish_lines(const Command& command, const Commands& commands) {
  const std::string start = fmt::format("complete -c planguard -n {}",
                                        fish_quoted(fmt::format("__planguard_at \"{}\"", command.name)));
  std::string lines;
  for (const Command* member : members_in(command, commands)) {
    lines += fmt::format("{} -a {} -d {}\n", start, last_word(*member), fish_quoted(member->summary));
  }
  for (const Parameter& parameter : command.parameters) {
    std::string line = is_option(parameter) ? " -l " + parameter.name.substr(2) : "";
    line += parameter.value_name.empty() ? "" : takes_file(parameter) ? " -r" : " -x";
    line += takes_file(parameter) ? " -F" : "";
    line += parameter.choices.empty() ? "" : " -a " + fish_quoted(join(parameter.choices, " "));
    if (parameter.names_plan) {
      lines += fmt::format("{} -a '({})' -d plan\n", start, k_list_names);
    } else if (!line.empty()) {
      lines += fmt::format("{}{} -d {}\n", start, line, fish_quoted(parameter.help));
    }
  }
  return lines;
}

}  // namespace

std::string bash_completion(const Commands& commands) {
  std::string cases;
  for (const Command& command : commands) {
    cases += bash_cases(command, commands);
  }
  // `compgen -W` would expand a plan's name, and an agent chooses that.
  return fmt::format(R"sh(# shellcheck shell=bash
_planguard() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} command='' word words='' options='' plans=''
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case ${{command:+$command }}$word in
      {}) command=${{command:+$command }}$word ;;
      *) break ;;
    esac
  done
  case $command:${{COMP_WORDS[COMP_CWORD-1]}} in
{}  esac
  [[ $current == -* ]] && words=$options plans=''
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  [[ -n $plans ]] || return 0
  local -a inside=()
  while IFS= read -r word; do
    printf -v word %q "$word"
    [[ $word == "$current"* ]] && COMPREPLY+=("$word")
    [[ $word == *"$current"* ]] && inside+=("$word")
  done < <({})
  # Several would be cut back to their common start, and what was typed would be lost.
  ((${{#COMPREPLY[@]}} == 0 && ${{#inside[@]}} == 1)) && COMPREPLY=("${{inside[0]}}")
  return 0
}}
complete -o default -F _planguard planguard
)sh",
                     quoted_names(commands, "|"), cases, k_list_names);
}

std::string zsh_completion(const Commands& commands) {
  std::string cases;
  for (const Command& command : commands) {
    cases += zsh_case(command, commands);
  }
  return fmt::format(R"sh(#compdef planguard
_planguard_plans() {{
  local -a plans=(${{(f)"$({})"}})
  compadd "$@" -a plans || compadd "$@" -M 'l:|=* r:|=*' -a plans
}}
local command=''
local -a members specs
while (( CURRENT > 2 )); do
  case ${{command:+$command }}$words[2] in
    {}) command=${{command:+$command }}$words[2] ;;
    *) break ;;
  esac
  shift words
  (( CURRENT-- ))
done
case $command in
{}esac
if (( CURRENT == 2 && $#members )) && [[ $PREFIX != -* ]]; then
  _describe command members
else
  _arguments -S : $specs
fi
)sh",
                     k_list_names, quoted_names(commands, "|"), cases);
}

std::string fish_completion(const Commands& commands) {
  std::string script = fmt::format(R"sh(function __planguard_at
    set -l command ''
    for word in (commandline -opc)[2..]
        set -l longer (string trim -- "$command $word")
        contains -- "$longer" {}; or break
        set command $longer
    end
    test "$command" = "$argv[1]"
end
complete -c planguard -f
)sh",
                                   quoted_names(commands, " "));
  for (const Command& command : commands) {
    script += fish_lines(command, commands);
  }
  return script;
}

}  // namespace planguard
