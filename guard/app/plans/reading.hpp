#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/app/plans/finding.hpp"

// What a person reads of a plan. Each first records any edit that nobody has seen, where the store can be
// written.
namespace planguard {

/// It may be deleted, or not written yet.
Plan plan_at(Database& store, const PlanTarget& target);
/// Throws unless it is there to be read.
Plan present_plan(Database& store, const PlanTarget& target);

struct PlanText {
  /// Its `version` is that of the text.
  Plan plan;
  /// As they were saved; `decode_text` makes UTF-8 of them.
  std::string bytes;
  /// Why the file counts as deleted although something lies there.
  std::string problem;
};

/// An earlier `version` can be read even after a delete.
PlanText read_plan(Database& store, const PlanTarget& target, std::optional<int64_t> version = std::nullopt);

struct PlanHistory {
  Plan plan;
  /// The oldest first.
  std::vector<Revision> revisions;
  std::string problem;
  /// The oldest first.
  std::vector<Decision> decisions;
};

PlanHistory plan_history(Database& store, const PlanTarget& target);

struct PlanComparison {
  Plan plan;
  /// Version 0 is the empty text.
  int64_t from = 0;
  int64_t to = 0;
  /// In UTF-8.
  std::string before;
  std::string after;
  std::string problem;
};

/// With neither version: since the approval if there was one, else the last change.
PlanComparison compare_versions(Database& store, const PlanTarget& target, std::optional<int64_t> from,
                                std::optional<int64_t> to);

struct PlanExport {
  /// Absolute.
  std::string output;
  std::optional<int64_t> version;
  bool replace = false;
};

struct ExportedPlan {
  PlanText text;
  /// Free of links.
  std::string path;
};

ExportedPlan export_plan(Database& store, const PlanTarget& target, const PlanExport& request);

}  // namespace planguard
