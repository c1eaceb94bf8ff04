#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace planguard {

constexpr int k_exit_ok = 0;
constexpr int k_exit_error = 1;
constexpr int k_exit_denied = 2;
constexpr int k_exit_conflict = 3;

constexpr std::string_view k_where_to_get_help = "For help by symptom, run `planguard troubleshooting`.";

/// What was typed, by each parameter's name ("--agent", "NAME").
class Arguments {
 public:
  void set(const std::string& name, std::vector<std::string> values) { m_values[name] = std::move(values); }

  bool has(std::string_view name) const { return m_values.contains(name); }
  std::optional<std::string> value(std::string_view name) const;
  std::vector<std::string> values(std::string_view name) const;
  /// Throws unless it is a whole number of at least `least`.
  std::optional<int64_t> number(std::string_view name, int64_t least = 0) const;
  /// Every command takes `--json`.
  bool json() const { return has("--json"); }

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> m_values;
};

/// An option if its name starts with "--", else an operand.
struct Parameter {
  std::string name;
  /// An option's placeholder, such as "ID". Empty for a flag or an operand.
  std::string value_name;
  std::string help;
  bool required = false;
  bool repeatable = false;
  /// If any, the only values that it takes.
  std::vector<std::string> choices;
  /// The shells complete it with the names of plans.
  bool names_plan = false;
};

enum class Operands {
  plain,
  /// They are another command, whose own options are not ours.
  a_command,
};

/// One row of the table from which parsing, help, the man page and the completions are made.
struct Command {
  /// With its group: "plans get".
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  /// Returns the exit status, or throws `Error`. Null for a mere group of commands, which precedes its
  /// members.
  int (*run)(const Arguments&) = nullptr;
  Operands operands = Operands::plain;
  /// What the last word of its name was once. That still works, and no help shows it.
  std::string former_word;
};

using Commands = std::vector<Command>;

}  // namespace planguard
