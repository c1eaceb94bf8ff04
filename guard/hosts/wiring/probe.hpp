#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "watch/os/command.hpp"
#include "watch/os/folder.hpp"

namespace planguard {

/// "exit 127: No such file or directory", for a finding.
std::string summary_of(const Captured& result);

/// A throwaway home and project in which `doctor` runs the installed wiring, so that the user's store gets no
/// session or verdict from it. Its policy is the default one, without the watcher.
class Probe {
 public:
  Probe();

  std::string home() const { return m_folder.path() + "/home"; }
  std::string project() const { return home() + "/project"; }

  /// Runs `argv` in the project. It gets PATH, HOME and `environment` only, and is killed after ten seconds.
  /// A program that does not start has the status 127.
  Captured run(const std::vector<std::string>& argv, std::string_view input,
               const std::map<std::string, std::string>& environment = {}) const;

 private:
  TemporaryFolder m_folder{"planguard-doctor"};
};

}  // namespace planguard
