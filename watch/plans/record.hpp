#pragma once

#include <optional>
#include <string>
#include <vector>

#include "watch/plans/plans.hpp"

namespace planguard {

/// Ends in ".md" and is not hidden, which leaves out editors' temporary and lock files.
bool is_plan_file_name(std::string_view name);

/// The plan files in a plans directory; with `nested`, in its subfolders too.
std::vector<std::string> plan_files_in(const std::string& directory, bool nested);

/// Changes whenever the file does. Nothing if it is absent. A plan whose stored stamp equals this needs no
/// reading.
std::optional<std::string> file_stamp(const std::string& path);

/// A plan as it is on the disk now.
struct Observation {
  enum class Change { none, revised, deleted };

  /// Has version 0 if the file was never seen.
  Plan plan;
  Change change = Change::none;
  /// Why what lies at the path cannot be a plan: a link, a FIFO, a file over the limit.
  std::string problem;
};

/// Compares the file with its latest revision and records any difference, with its events and any handoff
/// that follows. Any number of processes may do so at once: each text is recorded once. With a read-only
/// store, the result is the same and nothing is recorded.
Observation record_plan(Database& store, const std::string& path);

/// The plan that `record_plan` would return, with nothing recorded.
Plan observe_plan(Database& store, const std::string& path);

/// As `record_plan`, but throws unless the plan is there to be read.
Plan require_plan(Database& store, const std::string& path);

/// The text of a present plan that `record_plan` just returned.
std::string current_text(Database& store, const Plan& plan);

}  // namespace planguard
