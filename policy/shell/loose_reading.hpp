#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// Stands in a word for what only the running shell knows: a variable or a substitution.
constexpr char k_unknown_text = '\0';

struct LooseCommand {
  /// Without quotes and redirects.
  std::vector<std::string> words;
  /// Its here-documents and here-strings.
  std::string input;
  /// It reads the output of the command before it.
  bool piped = false;
};

struct LooseReading {
  std::vector<LooseCommand> commands;
  /// The text of each `$(...)`, `<(...)` and backquote.
  std::vector<std::string> substitutions;
};

bool is_shell(std::string_view program);
/// It runs a command that stands somewhere among its arguments.
bool is_wrapper(std::string_view program);
/// A keyword or an assignment.
bool precedes_command(std::string_view word);

/// Finds the simple commands of any script, as nearly as text allows. Unlike `read_script` it never gives up,
/// so it can show that a script runs something, but not that it runs nothing else.
LooseReading read_loosely(std::string_view script);

}  // namespace planguard
