#pragma once

#include <map>
#include <set>

#include "watch/verify/file_version.hpp"
#include "watch/verify/provenance.hpp"

namespace planguard {

struct CommittedWork {
  /// What each file would be at HEAD, and after a merge that is under way, had the plan's commits not been
  /// made. Only those that would differ from HEAD.
  std::map<std::string, FileVersion> files;
  /// Where that merge conflicts with what is older than the plan.
  std::set<std::string> foreign_conflicts;
  /// Changes with each commit that comes from elsewhere. Empty if none did.
  std::string arrivals;
  /// A merge from elsewhere waits for its commit.
  bool is_merging = false;
};

CommittedWork committed_work(const Git& git, const WorkStart& start, const std::string& head,
                             const std::string& branch);

}  // namespace planguard
