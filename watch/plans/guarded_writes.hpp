#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/base/error.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/status_from_marks.hpp"
#include "watch/store/projects.hpp"

// Changes to plans' files. Each holds the store's write lock from its version check to its write, after
// recording any unseen edit, and throws `conflict` if `expected_version` is not the current one.
namespace planguard {

/// Of a note, a comment or a reply.
constexpr size_t k_max_note = size_t{64} << 10;
void check_note_size(std::string_view text, std::string_view what);

class VersionConflict : public Error {
 public:
  VersionConflict(const Plan& plan, int64_t expected);

  int64_t expected_version;
  int64_t current_version;
};

/// Throws `VersionConflict`. A plan that is absent has version 0 here.
void check_version(const Plan& plan, std::optional<int64_t> expected);

/// The file of a shared plan. Throws unless `name` is lower-case letters, digits, "-" and "_".
std::string shared_plan_path(const Project& project, const std::string& name);

struct PlanWrite {
  std::string content;
  /// 0 means that the plan must not exist. Nothing means no check.
  std::optional<int64_t> expected_version;
  /// Throw `not_found` instead of creating it.
  bool must_exist = false;
  /// The text is an earlier version, so a deleted plan comes back as itself, at the version that it had.
  bool restores = false;
  /// Nothing keeps a label as it is.
  std::optional<std::string> title;
  std::optional<std::string> author;
  Authorship writer;
};

/// Atomic and synced. Refuses empty content, and content over the limit.
Plan write_plan(Database& store, const Project& project, const std::string& named, const PlanWrite& write);

/// Gives a plan that belongs to no project to this one, whose policy then governs its handoff.
void claim_plan(LockedPlan& locked, const Project& project);

/// Removes the file. Its revisions and decisions stay.
Plan delete_plan(LockedPlan& locked, std::optional<int64_t> expected_version);

}  // namespace planguard
