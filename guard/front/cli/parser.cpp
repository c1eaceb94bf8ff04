#include "guard/front/cli/parser.hpp"

#include <getopt.h>

#include <algorithm>

#include "guard/front/cli/help.hpp"
#include "policy/base/error.hpp"
#include "policy/base/spelling.hpp"
#include "policy/base/text.hpp"
#include "watch/os/argv.hpp"

namespace planguard {
namespace {

Error usage_error(const std::string& problem, std::string_view command) {
  return {ErrorCode::invalid_argument,
          fmt::format("{} See `planguard {}{}--help`", problem, command, command.empty() ? "" : " ")};
}

std::string suggestion(std::string_view word, const std::vector<std::string>& valid) {
  const auto nearest = nearest_spelling(word, valid);
  return nearest ? fmt::format(" Did you mean `{}`?", *nearest) : "";
}

std::vector<std::string> last_words(const std::vector<const Command*>& members) {
  std::vector<std::string> names;
  names.reserve(members.size());
  for (const Command* member : members) {
    names.push_back(last_word(*member));
  }
  return names;
}

/// Removes from `words` those that name the command. Null if there are none.
const Command* take_command(const Commands& commands, std::vector<std::string>& words) {
  const Command* chosen = nullptr;
  for (auto word = words.begin(); word != words.end();) {
    if (*word == "--json") {
      ++word;
      continue;
    }
    const std::string group = chosen == nullptr ? "" : chosen->name;
    const std::vector<const Command*> members = members_of(commands, group);
    if (word->starts_with('-') || members.empty()) {
      break;
    }
    for (const Command* member : members) {
      *word = !word->empty() && *word == member->former_word ? last_word(*member) : *word;
    }
    const std::vector<std::string> names = last_words(members);
    const auto found = std::find(names.begin(), names.end(), *word);
    if (found == names.end()) {
      // In a host, these words are typed without their group.
      const bool is_of_plans =
          group.empty() && std::ranges::count(commands, "plans " + *word, &Command::name) > 0;
      throw usage_error(fmt::format("there is no command `{}{}{}`.{}", group, group.empty() ? "" : " ", *word,
                                    is_of_plans ? fmt::format(" Did you mean `plans {}`?", *word)
                                                : suggestion(*word, names)),
                        group);
    }
    chosen = members[found - names.begin()];
    word = words.erase(word);
  }
  return chosen;
}

void check_values(const Command& command, const Parameter& parameter,
                  const std::vector<std::string>& values) {
  if (values.size() > 1 && !parameter.repeatable) {
    throw usage_error(parameter.name + " can be given only once.", command.name);
  }
  if (parameter.required && values.empty()) {
    throw usage_error(fmt::format("`{}` needs {}{}{}.", command.name, parameter.name,
                                  parameter.value_name.empty() ? "" : " ", parameter.value_name),
                      command.name);
  }
  for (const std::string& value : values) {
    if (!parameter.choices.empty() &&
        std::find(parameter.choices.begin(), parameter.choices.end(), value) == parameter.choices.end()) {
      throw usage_error(
          fmt::format("{} is one of {}; not \"{}\".{}", parameter.name, join(parameter.choices, ", "), value,
                      suggestion(value, parameter.choices)),
          command.name);
    }
  }
}

using Values = std::map<std::string, std::vector<std::string>>;

/// Moves the options among `words` into `values`, and returns the operands.
std::vector<std::string> take_options(const Command& command, const std::vector<Parameter>& parameters,
                                      std::vector<std::string> words, Values& values) {
  std::vector<std::string> names;
  std::vector<option> options;
  for (const Parameter& parameter : parameters) {
    if (parameter.name.starts_with("--")) {
      names.push_back(parameter.name);
      options.push_back(
          {&parameter.name[2], parameter.value_name.empty() ? no_argument : required_argument, nullptr, 0});
    }
  }
  options.emplace_back();
  words.insert(words.begin(), "planguard");
  const std::vector<char*> argv = argv_of(words);

  std::vector<std::string> operands;
  optind = 1;
  while (argv[optind] != nullptr && std::string_view(argv[optind]) != "--") {
    const std::string word = argv[optind];
    const std::string name = word.substr(0, word.find('='));
    if (word.size() < 2 || word[0] != '-' || contains(name, " ")) {
      if (command.operands == Operands::a_command) {
        return {words.begin() + optind, words.end()};
      }
      operands.emplace_back(argv[optind++]);
      continue;
    }
    // getopt would take an abbreviation, which a later option could make ambiguous.
    if (std::find(names.begin(), names.end(), name) == names.end()) {
      throw usage_error(fmt::format("`{}` has no option {}.{}", command.name, name, suggestion(name, names)),
                        command.name);
    }
    if (const int result =
            getopt_long(static_cast<int>(argv.size()) - 1, argv.data(), "+:", options.data(), nullptr);
        result != 0) {
      throw usage_error(name + (result == ':' ? " needs a value." : " takes no value."), command.name);
    }
    values[name].emplace_back(optarg == nullptr ? "" : optarg);
  }
  operands.insert(operands.end(), words.begin() + std::min<ptrdiff_t>(optind + 1, std::ssize(words)),
                  words.end());
  return operands;
}

}  // namespace

Arguments parse_parameters(const Command& command, const std::vector<std::string>& words) {
  std::vector<Parameter> parameters = command.parameters;
  parameters.push_back({.name = "--json", .repeatable = true});
  Values values;
  const std::vector<std::string> operands = take_options(command, parameters, words, values);

  Arguments arguments;
  auto next = operands.begin();
  for (const Parameter& parameter : parameters) {
    std::vector<std::string>& given = values[parameter.name];
    const bool is_option = parameter.name.starts_with("--");
    while (!is_option && next != operands.end() && (parameter.repeatable || given.empty())) {
      given.push_back(*next++);
    }
    check_values(command, parameter, given);
    if (!given.empty()) {
      arguments.set(parameter.name, given);
    }
  }
  if (next != operands.end()) {
    throw usage_error(
        fmt::format("`{}` did not expect \"{}\". Put text with spaces in quotes.", command.name, *next),
        command.name);
  }
  return arguments;
}

Invocation parse_command_line(const Commands& commands, const std::vector<std::string>& words) {
  const auto dashes = std::find(words.begin(), words.end(), "--");
  std::vector<std::string> rest(words.begin(), dashes);
  if (rest.size() == 1 && is_one_of(rest[0], {"--version", "-V", "version"})) {
    return {.help = "planguard " PLANGUARD_VERSION "\n"};
  }
  if (!rest.empty() && rest[0] == "help") {
    rest.erase(rest.begin());
    rest.emplace_back("--help");
  }
  const Command* command = take_command(commands, rest);
  const bool wants_help = std::any_of(rest.begin(), rest.end(), [](const std::string& word) {
    return is_one_of(word, {"--help", "-h"});
  });
  if (wants_help || words.empty()) {
    return {.help = help_text(commands, command)};
  }
  if (command == nullptr || command->run == nullptr) {
    const std::string group = command == nullptr ? "" : command->name;
    throw usage_error(
        fmt::format("a command must come first: {}.", join(last_words(members_of(commands, group)), ", ")),
        group);
  }
  rest.insert(rest.end(), dashes, words.end());
  return {command, parse_parameters(*command, rest)};
}

}  // namespace planguard
