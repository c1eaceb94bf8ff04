#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/shell/script_survey.hpp"

namespace planguard {

/// The limits under which a command ran.
struct ShellLimits {
  /// If not, the project was read-only.
  bool layered = false;
  /// It had mounts of its own, which an ordinary user gets in a user namespace.
  bool mounted = false;
  bool network_cut = false;
  bool ordinary_user = false;
  std::string temp_folder;
};

/// "a, b and 3 more", for a line that names files.
std::string first_few(std::vector<std::string> paths);

/// Listens to a confined command for the errors that its confinement causes. It knows them in English only.
class HintFinder {
 public:
  /// `only_errors`: the text came by a standard error that carries nothing else.
  void hear(std::string_view text, bool only_errors);

  /// One line on why the command failed and what to do. `status` is as a shell reports it. `unheard`: its
  /// errors went to a terminal.
  std::optional<std::string> hint(int status, bool unheard, const ShellLimits& limits) const;
  /// `git stash` fails without a word, and a script's later steps then run on what was to be put aside.
  std::optional<std::string> stash_hint(const ScriptSurvey& script) const;
  /// As `hint`, for a command under `shell.enforce`.
  std::optional<std::string> enforced_hint(int status) const;

 private:
  /// For the two kinds of stream: the end of the last text, as a message may arrive in pieces.
  std::string m_tails[2];
  std::bitset<16> m_heard;
  bool m_write_refused = false;
};

}  // namespace planguard
