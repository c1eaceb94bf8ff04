#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

struct ShellWord {
  /// With its quotes and escapes removed.
  std::string text;
  /// Where the first unquoted wildcard or brace stands: from there on, the shell may put other text, and more
  /// words.
  size_t expands_at = std::string::npos;

  bool expands() const { return expands_at != std::string::npos; }
};

using SimpleCommand = std::vector<ShellWord>;

struct ScriptReading {
  /// None of them is empty.
  std::vector<SimpleCommand> commands;
  /// A clause that names the syntax at which reading stopped; else empty.
  std::string problem;
};

/// Reads the part of the shell language on which the common shells agree: words, quotes, comments, redirects
/// that write no file, and `|`, `&&`, `||`, `;` or a line break between commands. Anything else is a problem.
ScriptReading read_script(std::string_view script);

}  // namespace planguard
