#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace planguard {

struct ProbeResult {
  /// The exit status, 127 if the program did not start, or 128 plus a signal.
  int status = 0;
  std::string out;
  std::string err;

  /// "exit 127: No such file or directory", for a finding.
  std::string summary() const;
};

/// A throwaway home and project in which `doctor` runs the installed wiring, so that the user's store gets no
/// session or verdict from it. Its policy is the default one, without the watcher.
class Probe {
 public:
  Probe();
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe();

  const std::string& home() const { return m_home; }
  const std::string& project() const { return m_project; }

  /// Runs `argv`, whose first word is a full path, in the project. It gets PATH, HOME and `environment` only,
  /// and is killed after ten seconds.
  ProbeResult run(const std::vector<std::string>& argv, std::string_view input,
                  const std::map<std::string, std::string>& environment = {}) const;

 private:
  std::string m_folder;
  std::string m_home;
  std::string m_project;
};

}  // namespace planguard
