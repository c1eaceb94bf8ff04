#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/sandbox.hpp"

namespace planguard::test {

/// A system with less to offer than this one. A seccomp filter around the real binary plays the part.
struct Machine {
  std::string name;
  bool namespaces = true;
  /// Another program answers seccomp notifications, which leaves none to planguard.
  bool listener_taken = false;
  /// If not negative, the Landlock ABI that the kernel reports. Above 0 this takes the listener too.
  int abi = -1;
  /// Where the tests run as root, the command runs as nobody.
  bool ordinary_user = false;

  Outcome run(const Sandbox& sandbox, std::vector<std::string> argv, const std::string& input = "") const;
  /// Through `planguard exec`.
  Outcome confined(const Sandbox& sandbox, const std::string& script, const std::string& input = "") const;
  /// Whether planguard can tell one file from another when a mode or a time is set.
  bool exact(const Sandbox& sandbox) const;
};

/// Each way in which a shell can be confined, as root and as an ordinary user.
std::vector<Machine> confining_machines();
Machine machine_without_landlock();

/// False, with a warning, if this kernel cannot run a test of the confinement. In CI that fails the test.
bool kernel_has_landlock();

inline std::string shell_link() {
  return binary_path() + "-shell";
}

/// Everything about each file under `folder`. The time of change shows a new attribute or flag too.
std::map<std::string, std::string> snapshot(const std::string& folder);

}  // namespace planguard::test
