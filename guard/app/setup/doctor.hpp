#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

struct DoctorRequest {
  /// In the project.
  std::string directory;
  /// Of the hosts, only this one.
  std::optional<std::string> host;
  /// Rebuild a damaged store.
  bool repair = false;
};

struct Topic {
  std::string name;
  Findings findings;
};

struct Diagnosis {
  std::vector<Topic> topics;

  size_t count(Finding::Level level) const;
  bool healthy() const { return count(Finding::Level::problem) == 0; }
};

/// A check that cannot be made is a problem, and the other checks still run.
Diagnosis diagnose(const DoctorRequest& request);

}  // namespace planguard
