#include "guard/front/cli/help.hpp"

#include <algorithm>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

using HelpRows = std::vector<std::pair<std::string, std::string>>;

std::string wrapped(std::string_view text, size_t indent) {
  constexpr size_t k_width = 100;
  std::string out;
  size_t column = indent;
  for (const std::string_view word : split(text, ' ')) {
    if (column > indent) {
      const bool fits = column + 1 + word.size() <= k_width;
      out += fits ? " " : '\n' + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    out += word;
    column += word.size();
  }
  return out + '\n';
}

std::string section(std::string_view title, const HelpRows& rows) {
  size_t width = 0;
  for (const auto& [name, help] : rows) {
    width = std::max(width, name.size() + 2);
  }
  std::string text = rows.empty() ? "" : fmt::format("\n{}:\n", title);
  for (const auto& [name, help] : rows) {
    text += fmt::format("  {}{}{}", name, std::string(width - name.size(), ' '), wrapped(help, width + 2));
  }
  return text;
}

std::string spelling(const Parameter& parameter) {
  return fmt::format("{}{}{}{}", parameter.name, parameter.value_name.empty() ? "" : " ",
                     parameter.value_name, parameter.repeatable ? "..." : "");
}

std::string usage(const Command& command) {
  std::string line = "planguard " + command.name;
  for (const Parameter& parameter : command.parameters) {
    if (parameter.required || !parameter.name.starts_with("--")) {
      line += parameter.required ? fmt::format(" {}", spelling(parameter))
                                 : fmt::format(" [{}]", spelling(parameter));
    }
  }
  return line + (command.name == "exec" ? "" : " [OPTIONS]");
}

}  // namespace

std::vector<const Command*> members_of(const Commands& commands, std::string_view group) {
  std::vector<const Command*> members;
  for (const Command& command : commands) {
    const size_t space = command.name.rfind(' ');
    if (command.name.substr(0, space == std::string::npos ? 0 : space) == group) {
      members.push_back(&command);
    }
  }
  return members;
}

std::string last_word(const Command& command) {
  return command.name.substr(command.name.rfind(' ') + 1);
}

std::string help_text(const Commands& commands, const Command* command) {
  const Command program{
      "", "Keeps a coding agent's Plan mode to its plan, records the plan, and hands it to Build"};
  const Command& subject = command == nullptr ? program : *command;
  HelpRows members;
  for (const Command* member : members_of(commands, subject.name)) {
    members.emplace_back(last_word(*member), member->summary);
  }
  HelpRows parameters;
  for (const Parameter& parameter : subject.parameters) {
    parameters.emplace_back(
        spelling(parameter),
        parameter.help +
            (parameter.choices.empty() ? "" : fmt::format(" ({})", join(parameter.choices, ", "))));
  }
  if (subject.run != nullptr && !is_one_of(subject.name, {"hook", "exec", "mcp"})) {
    parameters.emplace_back("--json", "Print JSON");
  }
  std::string text = fmt::format("{}\nUsage: {}\n{}{}", wrapped(subject.summary + '.', 0),
                                 subject.run != nullptr ? usage(subject)
                                                        : fmt::format("planguard {}{}COMMAND", subject.name,
                                                                      command == nullptr ? "" : " "),
                                 section("Commands", members), section("Parameters", parameters));
  if (command == nullptr) {
    text +=
        "\nStart with `planguard init`. `planguard COMMAND --help` explains a command.\n"
        "Exit status: 0 done or allowed, 1 error, 2 denied, 3 version conflict.\n";
  }
  return text;
}

}  // namespace planguard
