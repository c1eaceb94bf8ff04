#include "guard/cli/help.hpp"
#include "packaging/reference.hpp"
#include "policy/text/escape.hpp"
#include "policy/text/text.hpp"

// Each script first finds the command typed so far, as the longest run of words that names one.
namespace planguard {
namespace {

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
      cases += concat("    ", shell_quoted(concat(command.name, ':', parameter.name)),
                      ") words=", shell_quoted(join(parameter.choices, " ")), " ;;\n");
    }
  }
  return concat(cases, "    ", shell_quoted(command.name + ':'), "*) words=", shell_quoted(join(words, " ")),
                " options=", shell_quoted(join(options, " ")), " ;;\n");
}

std::string zsh_action(const Parameter& parameter) {
  if (!parameter.choices.empty()) {
    return concat('(', join(parameter.choices, " "), ')');
  }
  return takes_file(parameter) ? "_files" : " ";
}

std::string zsh_specification(const Parameter& parameter) {
  if (!is_option(parameter)) {
    return concat(parameter.repeatable ? "*:" : ":", parameter.name, ':', zsh_action(parameter));
  }
  const std::string help = replace_all(replace_all(parameter.help, "\\", "\\\\"), "]", "\\]");
  const std::string value =
      parameter.value_name.empty() ? "" : concat(':', parameter.value_name, ':', zsh_action(parameter));
  return concat(parameter.repeatable ? "*" : "", parameter.name, '[', help, ']', value);
}

std::string zsh_case(const Command& command, const Commands& commands) {
  std::string text = concat("  ", shell_quoted(command.name), ")\n    members=(");
  for (const Command* member : members_in(command, commands)) {
    text += concat("\n      ", shell_quoted(concat(last_word(*member), ':', member->summary)));
  }
  text += ")\n    specs=(";
  for (const Parameter& parameter : command.parameters) {
    text += concat("\n      ", shell_quoted(zsh_specification(parameter)));
  }
  return text + ") ;;\n";
}

std::string fish_quoted(std::string_view text) {
  return concat('\'', replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'"), '\'');
}

std::string fish_lines(const Command& command, const Commands& commands) {
  const std::string start =
      concat("complete -c planguard -n ", fish_quoted(concat("__planguard_at \"", command.name, '"')));
  std::string lines;
  for (const Command* member : members_in(command, commands)) {
    lines += concat(start, " -a ", last_word(*member), " -d ", fish_quoted(member->summary), '\n');
  }
  for (const Parameter& parameter : command.parameters) {
    std::string line = is_option(parameter) ? " -l " + parameter.name.substr(2) : "";
    line += parameter.value_name.empty() ? "" : takes_file(parameter) ? " -r" : " -x";
    line += takes_file(parameter) ? " -F" : "";
    line += parameter.choices.empty() ? "" : " -a " + fish_quoted(join(parameter.choices, " "));
    if (!line.empty()) {
      lines += concat(start, line, " -d ", fish_quoted(parameter.help), '\n');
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
  return concat(R"sh(# shellcheck shell=bash
_planguard() {
  local current=${COMP_WORDS[COMP_CWORD]} command='' word words='' options=''
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case ${command:+$command }$word in
      )sh",
                quoted_names(commands, "|"), R"sh() command=${command:+$command }$word ;;
      *) break ;;
    esac
  done
  case $command:${COMP_WORDS[COMP_CWORD-1]} in
)sh",
                cases, R"sh(  esac
  [[ $current == -* ]] && words=$options
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _planguard planguard
)sh");
}

std::string zsh_completion(const Commands& commands) {
  std::string cases;
  for (const Command& command : commands) {
    cases += zsh_case(command, commands);
  }
  return concat(R"sh(#compdef planguard
local command=''
local -a members specs
while (( CURRENT > 2 )); do
  case ${command:+$command }$words[2] in
    )sh",
                quoted_names(commands, "|"), R"sh() command=${command:+$command }$words[2] ;;
    *) break ;;
  esac
  shift words
  (( CURRENT-- ))
done
case $command in
)sh",
                cases, R"sh(esac
if (( CURRENT == 2 && $#members )) && [[ $PREFIX != -* ]]; then
  _describe command members
else
  _arguments -S : $specs
fi
)sh");
}

std::string fish_completion(const Commands& commands) {
  std::string script = concat(R"sh(function __planguard_at
    set -l command ''
    for word in (commandline -opc)[2..]
        set -l longer (string trim -- "$command $word")
        contains -- "$longer" )sh",
                              quoted_names(commands, " "), R"sh(; or break
        set command $longer
    end
    test "$command" = "$argv[1]"
end
complete -c planguard -f
)sh");
  for (const Command& command : commands) {
    script += fish_lines(command, commands);
  }
  return script;
}

}  // namespace planguard
