#include "policy/shell/person_commands.hpp"

#include <algorithm>
#include <span>

#include "policy/base/text.hpp"
#include "policy/shell/loose_reading.hpp"

namespace planguard {
namespace {

using Found = std::optional<std::string>;
using Argv = std::span<const std::string>;

/// Scripts within scripts may be this many times as long, together, as the outermost.
constexpr size_t k_reading_allowance = 16;
constexpr int k_deepest_script = 16;

std::string_view program_of(std::string_view word) {
  return word.substr(word.rfind('/') + 1);
}

/// It runs its arguments, or one of them, as a script.
bool runs_text(std::string_view program) {
  return is_shell(program) ||
         is_one_of(program, {"eval", "trap", "su", "ssh", "watch", "script", "tmux", "screen", "parallel"});
}

/// After a wrapper, one of these is the wrapped command, and what follows is only its text.
bool takes_mere_text(std::string_view program) {
  return is_one_of(program, {"echo", "printf", "grep", "egrep", "rg", "gh", "man", "sed", "awk", "cat"});
}

/// Given what follows the program's name.
Found person_command(Argv arguments) {
  std::vector<std::string_view> names;
  for (const std::string& word : arguments.first(std::min<size_t>(arguments.size(), 32))) {
    if (word == "--") {
      break;
    }
    if (word == "--help" || word == "-h") {
      // Elsewhere it may be an option's value, as in `--note --help`.
      if (&word == arguments.data() || !(&word - 1)->starts_with('-')) {
        return std::nullopt;
      }
    } else if (!word.starts_with('-')) {
      names.emplace_back(word);
    }
  }
  names.resize(2);
  const std::string in_group = fmt::format("{} {}", names[0], names[1]);
  const auto* const found = std::ranges::find_if(k_person_commands, [&](std::string_view command) {
    return command == names[0] || command == in_group;
  });
  return found == k_person_commands.end() ? std::nullopt : Found(*found);
}

class Finder {
 public:
  explicit Finder(size_t size) : m_allowance(size * k_reading_allowance) {}

  Found in_script(std::string_view script, int depth = 0) {
    if (script.size() > m_allowance || depth > k_deepest_script) {
      return in_bare_text(script);
    }
    m_allowance -= script.size();
    const LooseReading reading = read_loosely(script);
    Found found;
    for (size_t index = 0; !found && index < reading.commands.size(); ++index) {
      const LooseCommand& command = reading.commands[index];
      std::string input = command.input;
      if (command.piped && index > 0) {
        input += output_of(reading.commands[index - 1]);
      }
      found = in_command(command.words, input, depth + 1);
    }
    for (auto text = reading.substitutions.begin(); !found && text != reading.substitutions.end(); ++text) {
      found = in_script(*text, depth + 1);
    }
    return found;
  }

 private:
  /// What is nested too deeply to read counts if it so much as names one.
  static Found in_bare_text(std::string_view text) {
    for (const std::string_view name : k_person_commands) {
      if (contains(text, name)) {
        return std::string(name);
      }
    }
    return std::nullopt;
  }

  static std::string output_of(const LooseCommand& command) {
    if (!is_one_of(program_of(command.words[0]), {"echo", "printf"})) {
      return command.input;
    }
    const auto is_setting = [](const std::string& word) {
      return word.starts_with('-') || word.starts_with('%');
    };
    return join(
        {std::find_if_not(command.words.begin() + 1, command.words.end(), is_setting), command.words.end()},
        " ");
  }

  Found in_command(Argv words, const std::string& input, int depth) {
    bool wrapped = false;
    bool input_is_arguments = false;
    for (; !words.empty(); words = words.subspan(1)) {
      const std::string_view program = program_of(words[0]);
      const Argv rest = words.subspan(1);
      if (precedes_command(words[0])) {
        continue;
      }
      const bool unknown = program.find(k_unknown_text) != std::string_view::npos;
      if (program == "planguard" || unknown) {
        Found found = input_is_arguments ? with_input(rest, input) : person_command(rest);
        // Many programs have a command named "review".
        if (found && (!unknown || found != "review")) {
          return found;
        }
        wrapped = wrapped || unknown || (!rest.empty() && rest[0] == "exec");
      } else if (runs_text(program)) {
        return in_arguments(program, rest, input, depth);
      } else if (is_wrapper(program)) {
        wrapped = true;
        input_is_arguments = input_is_arguments || (program == "xargs" && words.size() < 64);
      } else if (takes_mere_text(program)) {
        return std::nullopt;
      }
      if (!wrapped) {
        return std::nullopt;
      }
      // As in `env -S TEXT`, `flock FILE -c TEXT` and `$SHELL -c TEXT`.
      if (Found found = is_one_of(words[0], {"-S", "-c", "-lc"}) && !rest.empty() ? in_script(rest[0], depth)
                                                                                  : std::nullopt) {
        return found;
      }
    }
    return std::nullopt;
  }

  static Found with_input(Argv arguments, std::string_view input) {
    std::vector<std::string> all;
    std::ranges::copy_if(arguments, std::back_inserter(all), [](const auto& word) { return word != "{}"; });
    for (const LooseCommand& line : read_loosely(input.substr(0, 256)).commands) {
      std::ranges::copy(line.words, std::back_inserter(all));
    }
    return person_command(all);
  }

  Found in_arguments(std::string_view program, Argv arguments, const std::string& input, int depth) {
    Found found = in_script(input, depth);
    for (auto word = arguments.begin(); !found && word != arguments.end(); ++word) {
      found = program_of(*word) == "planguard" ? person_command({word + 1, arguments.end()})
                                               : in_script(*word, depth);
    }
    return found || program != "eval" ? found
                                      : in_script(join({arguments.begin(), arguments.end()}, " "), depth);
  }

  size_t m_allowance;
};

}  // namespace

std::optional<std::string> person_command_in(std::string_view script) {
  return Finder(script.size()).in_script(script);
}

}  // namespace planguard
