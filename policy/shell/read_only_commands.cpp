#include "policy/shell/read_only_commands.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

using Words = std::span<const ShellWord>;
using Objection = std::optional<std::string>;

std::string shown(std::string_view word) {
  return fmt::format("`{}`", inert(shorten(word, 60)));
}

Objection only_prints_lines(Words arguments) {
  const auto is_range = [](std::string_view script) {
    return script.ends_with('p') && script.find_first_not_of("0123456789,$") == script.size() - 1;
  };
  const auto is_option = [](const ShellWord& word) { return word.text.starts_with('-'); };
  if (arguments.size() >= 2 && arguments[0].text == "-n" && is_range(arguments[1].text) &&
      std::ranges::none_of(arguments.subspan(2), is_option)) {
    return std::nullopt;
  }
  return "`sed` is permitted only as in `sed -n 10,20p FILE`";
}

Objection has_no_output_file(Words arguments) {
  for (const ShellWord& word : arguments) {
    const bool option = word.text.size() > 1 && word.text.starts_with('-') && word.text != "--";
    if (word.expands() || (!option && &word != &arguments.back())) {
      return "`uniq` writes to its second operand, so it may have only options and then one plain file name";
    }
  }
  return std::nullopt;
}

Objection only_lists(Words arguments) {
  for (const ShellWord& word : arguments) {
    if (!is_one_of(word.text, {"-a", "-r", "-v", "-vv", "-l", "--all", "--remotes", "--verbose", "--list",
                               "--show-current", "--merged", "--no-merged"})) {
      return fmt::format("with {} it may do more than list", shown(word.text));
    }
  }
  return std::nullopt;
}

Objection starts_with_list(Words arguments) {
  return !arguments.empty() && is_one_of(arguments[0].text, {"list", "show"})
             ? Objection()
             : "only its `list` and `show` forms are sure to change nothing";
}

Objection only_shows_submodules(Words arguments) {
  return arguments.empty() || arguments[0].text == "status"
             ? Objection()
             : "only its `status` form is sure to change nothing";
}

/// Git takes the first word as an action, and any other as a reference.
Objection only_shows_reflog(Words arguments) {
  const auto changes = [](const ShellWord& word) {
    return word.expands() || is_one_of(word.text, {"expire", "delete", "drop", "write"});
  };
  return std::ranges::any_of(arguments, changes) ? Objection("`git reflog` may only show") : std::nullopt;
}

/// An action must come first: after a name, "--get" would be the value to set.
Objection only_gets_settings(Words arguments) {
  for (const ShellWord& word : arguments) {
    if (is_one_of(word.text, {"--get", "--get-all", "--get-regexp", "--list", "-l"})) {
      return std::nullopt;
    }
    if (!is_one_of(word.text, {"--global", "--local", "--system", "--show-origin", "--show-scope"})) {
      break;
    }
  }
  return "`git config` is permitted only as in `git config --get NAME` and `git config --list`";
}

struct Listed {
  std::string_view name;
  /// Options that write or run something, with spaces between them.
  std::string_view barred;
  Objection (*check)(Words) = nullptr;
};

constexpr std::string_view k_git_barred = "--output --ext-diff --show-signature --help";

constexpr auto k_listed = std::to_array<Listed>({
    {"basename"},
    {"cat"},
    {"cd"},
    {"cmp"},
    {"cut"},
    {"diff"},
    {"dirname"},
    {"du"},
    {"echo"},
    {"file", "-C -p -z -Z --compile --preserve-date --uncompress-noreport"},
    {"find", "-delete -rm -exec -execdir -ok -okdir -fls -fprint -fprint0 -fprintf"},
    {"git blame", k_git_barred},
    {"git branch", "", only_lists},
    {"git cat-file", k_git_barred},
    {"git config", "--help", only_gets_settings},
    {"git describe", k_git_barred},
    {"git diff", k_git_barred},
    {"git for-each-ref", k_git_barred},
    {"git grep", "-O --open-files-in-pager --help"},
    {"git log", k_git_barred},
    {"git ls-files", k_git_barred},
    {"git ls-tree", k_git_barred},
    {"git merge-base", k_git_barred},
    {"git reflog", k_git_barred, only_shows_reflog},
    {"git remote", "", only_lists},
    {"git rev-list", k_git_barred},
    {"git rev-parse", k_git_barred},
    {"git shortlog", k_git_barred},
    {"git show", k_git_barred},
    {"git show-ref", k_git_barred},
    {"git stash", k_git_barred, starts_with_list},
    {"git status", k_git_barred},
    {"git submodule", "--help", only_shows_submodules},
    {"git tag", "", only_lists},
    {"git worktree", "--help", starts_with_list},
    {"grep"},
    {"head"},
    {"jq"},
    {"ls"},
    {"nl"},
    {"pwd"},
    {"readlink"},
    {"realpath"},
    {"rg", "-z --pre --hostname-bin --search-zip"},
    {"sed", "", only_prints_lines},
    {"sort", "-o -T --output --temporary-directory --compress-program"},
    {"stat"},
    {"tail"},
    {"tr"},
    {"tree", "-o -R"},
    {"true"},
    {"uniq", "", has_no_output_file},
    {"wc"},
    {"which"},
});

/// Short options may be bundled, and long ones abbreviated.
bool spells(std::string_view word, std::string_view option) {
  if (option.starts_with("--")) {
    return word.size() > 2 && option.starts_with(word.substr(0, word.find('=')));
  }
  if (option.size() == 2) {
    return word.starts_with('-') && !word.starts_with("--") && contains(word, option.substr(1));
  }
  return word == option;
}

/// A file in the project may be named "--output=x".
bool may_become_an_option(const ShellWord& word) {
  const std::string_view fixed = std::string_view(word.text).substr(0, word.expands_at);
  return word.expands() && (fixed.empty() || (fixed.starts_with('-') && !contains(fixed, "=")));
}

Objection objection_to_arguments(const Listed& command, Words arguments) {
  if (command.barred.empty() && command.check == nullptr) {
    return std::nullopt;
  }
  const auto barred = split(command.barred, ' ');
  for (const ShellWord& word : arguments) {
    if (may_become_an_option(word)) {
      return fmt::format("{} could expand to an option; quote it, or start it with ./", shown(word.text));
    }
    if (std::ranges::any_of(barred,
                            [&](auto option) { return !option.empty() && spells(word.text, option); })) {
      return fmt::format("{} can write or run something",
                         shown(fmt::format("{} {}", command.name, word.text)));
    }
  }
  return command.check != nullptr ? command.check(arguments) : std::nullopt;
}

/// The other options before git's subcommand can make it run any program.
Words without_git_options(Words words) {
  while (words.size() > 1) {
    if (words[0].text == "-C" && !words[1].expands()) {
      words = words.subspan(2);
    } else if (is_one_of(words[0].text, {"--no-pager", "-P", "--no-optional-locks"})) {
      words = words.subspan(1);
    } else {
      break;
    }
  }
  return words;
}

Objection objection_to_command(Words words) {
  std::string name = words[0].text;
  const bool one_word = !contains(name, " ");
  words = words.subspan(1);
  if (name == "git") {
    words = without_git_options(words);
    if (!words.empty()) {
      name += ' ' + words[0].text;
      words = words.subspan(1);
    }
  }
  const auto* const listed = std::ranges::find(k_listed, name, &Listed::name);
  if (listed == k_listed.end() || !one_word) {
    return shown(name) + (contains(name, "=") ? " sets a variable or an option" : " is not on the list");
  }
  return objection_to_arguments(*listed, words);
}

}  // namespace

std::optional<std::string> objection_to_script(std::string_view script) {
  const ScriptReading reading = read_script(script);
  if (!reading.problem.empty()) {
    return reading.problem;
  }
  for (const SimpleCommand& command : reading.commands) {
    if (Objection objection = objection_to_command(command)) {
      return objection;
    }
  }
  return std::nullopt;
}

bool is_read_only(const SimpleCommand& command) {
  return !objection_to_command(command);
}

std::string read_only_command_summary() {
  std::vector<std::string> names;
  names.reserve(k_listed.size());
  for (const Listed& command : k_listed) {
    names.push_back(fmt::format("{}{}", command.name,
                                command.check == only_prints_lines       ? " -n"
                                : command.check == starts_with_list      ? " list"
                                : command.check == only_shows_submodules ? " status"
                                : command.check == only_gets_settings    ? " --get"
                                                                         : ""));
  }
  return join(names, ", ");
}

}  // namespace planguard
