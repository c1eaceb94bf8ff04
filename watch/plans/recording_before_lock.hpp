#pragma once

#include <optional>
#include <string>

#include "watch/plans/handoff.hpp"
#include "watch/plans/renames_and_copies.hpp"
#include "watch/store/projects.hpp"

// The slow half of recording a plan: reading, parsing and compressing it. It needs no lock.
namespace planguard {

struct PlanLook {
  /// What the store had at the path. Its version is 0 if it had nothing.
  Plan stored;
  /// For a file that the store had not seen.
  PlanOrigin origin;
  /// Nothing if there is no file.
  std::optional<DiskEntry> entry;
  /// Why what lies at the path cannot be a plan: a link, a FIFO, a file over the limit.
  std::string problem;
  /// Of the text, unless the store knows it as this file's.
  std::optional<PlanDigest> digest;
  /// The revision that has this very text, or else the text, ready to be a new one.
  int64_t known_version = 0;
  std::optional<PackedText> packed;
  /// Of a workflow's plan that is seen for the first time: when git last saw it change.
  std::optional<int64_t> committed;
  /// For marks from format 1, which did not keep what the marked texts say.
  PlanDigest marked;
  PlanDigest approved;

  /// For the handoff that a change may cause.
  PlanPolicies policies;

  bool is_readable() const { return entry && problem.empty(); }
  /// The record that the file continues.
  const Plan& past() const { return origin.plan ? *origin.plan : stored; }
  /// Whether recording it would change more than the store's hints.
  bool differs() const {
    return packed || is_readable() != stored.present || (is_readable() && known_version != stored.version);
  }
};

/// For a folder that has just been archived, the look is at its new path.
PlanLook look_at_plan(Database& store, const std::string& path);

/// For a text that is about to be written to the plan's file. Its `entry` is still to be set.
PlanLook look_at_text(Database& store, const Plan& stored, const std::string& bytes);

}  // namespace planguard
