#pragma once

#include <string>
#include <vector>

namespace planguard {

struct ConfinementReport {
  /// The kernel confines the shell. Otherwise it is limited to a list, refused or left alone.
  bool confined = false;
  /// One line: what a planning agent's shell gets here, and by which means.
  std::string summary;
  /// What else works, such as the scratch layer, with its size.
  std::vector<std::string> notes;
  /// Such as a `shell.writable` entry that has no effect.
  std::vector<std::string> warnings;
};

/// For `doctor`: tries the confinement of the working directory's project in a child process. Also
/// removes idle scratch layers.
ConfinementReport describe_confinement();

}  // namespace planguard
