#include "guard/cli/parser.hpp"

#include <CLI/CLI.hpp>

#include "guard/cli/help.hpp"
#include "policy/error.hpp"
#include "policy/text/spelling.hpp"
#include "policy/text/text.hpp"

namespace planguard {
namespace {

Error usage_error(const std::string& problem, std::string_view command) {
  return {ErrorCode::invalid_argument,
          concat(problem, " See `planguard ", command, command.empty() ? "" : " ", "--help`")};
}

std::string suggestion(std::string_view word, const std::vector<std::string>& valid) {
  const auto nearest = nearest_spelling(word, valid);
  return nearest ? concat(" Did you mean `", *nearest, "`?") : "";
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
    const std::vector<std::string> names = last_words(members);
    const auto found = std::find(names.begin(), names.end(), *word);
    if (found == names.end()) {
      throw usage_error(concat("there is no command `", group, group.empty() ? "" : " ", *word, "`.",
                               suggestion(*word, names)),
                        group);
    }
    chosen = members[found - names.begin()];
    word = words.erase(word);
  }
  return chosen;
}

void declare_option(CLI::App& app, const Parameter& parameter, std::vector<std::string>& values) {
  if (parameter.value_name.empty()) {
    app.add_flag(parameter.name)->disable_flag_override();
    return;
  }
  // Taken verbatim: given a vector, CLI11 would split a value that looks like "[a,b]".
  CLI::Option* option = app.add_option(parameter.name, [&values](const CLI::results_t& results) {
    values = results;
    return true;
  });
  option->multi_option_policy(parameter.repeatable ? CLI::MultiOptionPolicy::TakeAll
                                                   : CLI::MultiOptionPolicy::Throw);
}

void check_values(const Command& command, const Parameter& parameter, const std::vector<std::string>& values,
                  bool given) {
  if (parameter.required && !given) {
    throw usage_error(concat('`', command.name, "` needs ", parameter.name,
                             parameter.value_name.empty() ? "" : " ", parameter.value_name, '.'),
                      command.name);
  }
  for (const std::string& value : values) {
    if (!parameter.choices.empty() &&
        std::find(parameter.choices.begin(), parameter.choices.end(), value) == parameter.choices.end()) {
      throw usage_error(concat(parameter.name, " is one of ", join(parameter.choices, ", "), "; not \"",
                               value, "\".", suggestion(value, parameter.choices)),
                        command.name);
    }
  }
}

/// What CLI11 did not recognise: operands, in order. Throws for an unknown option.
std::vector<std::string> operands_in(const CLI::App& app, const Command& command,
                                     const std::vector<std::string>& option_names) {
  std::vector<std::string> operands = app.remaining();
  for (const std::string& word : operands) {
    if (word.size() > 1 && word[0] == '-' && !contains(word, " ")) {
      throw usage_error(concat('`', command.name, "` has no option ", word, '.',
                               suggestion(word.substr(0, word.find('=')), option_names)),
                        command.name);
    }
  }
  return operands;
}

Arguments parse_parameters(const Command& command, std::vector<std::string> words,
                           const std::vector<std::string>& literal) {
  std::vector<Parameter> parameters = command.parameters;
  parameters.push_back({"--json"});
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::map<std::string, std::vector<std::string>> values;
  std::vector<std::string> option_names;
  for (const Parameter& parameter : parameters) {
    if (parameter.name.starts_with("--") && !values.contains(parameter.name)) {
      declare_option(app, parameter, values[parameter.name]);
      option_names.push_back(parameter.name);
    }
  }
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    throw usage_error(concat(error.what(), '.'), command.name);
  }
  std::vector<std::string> operands = operands_in(app, command, option_names);
  operands.insert(operands.end(), literal.begin(), literal.end());

  Arguments arguments;
  auto next = operands.begin();
  for (const Parameter& parameter : parameters) {
    std::vector<std::string>& given = values[parameter.name];
    const bool is_option = parameter.name.starts_with("--");
    while (!is_option && next != operands.end() && (parameter.repeatable || given.empty())) {
      given.push_back(*next++);
    }
    const bool present = is_option ? app.count(parameter.name) > 0 : !given.empty();
    check_values(command, parameter, given, present);
    if (present) {
      arguments.set(parameter.name, given);
    }
  }
  if (next != operands.end()) {
    throw usage_error(
        concat('`', command.name, "` did not expect \"", *next, "\". Put text with spaces in quotes."),
        command.name);
  }
  return arguments;
}

}  // namespace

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
        concat("a command must come first: ", join(last_words(members_of(commands, group)), ", "), '.'),
        group);
  }
  return {command,
          parse_parameters(*command, rest, {dashes == words.end() ? dashes : dashes + 1, words.end()})};
}

}  // namespace planguard
