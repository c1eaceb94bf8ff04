#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/base/error.hpp"
#include "watch/plans/plans.hpp"
#include "watch/plans/status.hpp"

// Changes to plans. Each holds the store's write lock from its version check to its write, after recording
// any unseen edit, and throws `conflict` if `expected_version` is not the current one.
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
};

/// Atomic and synced. Refuses empty content, and content over the limit.
Plan write_plan(Database& store, const Project& project, const std::string& named, const PlanWrite& write);

/// Gives a plan that belongs to no project to this one, whose policy then governs its handoff.
void claim_plan(Database& store, const Project& project, const std::string& path);

/// The caller decides who may approve or reject. Copies of this text in other worktrees get the mark too.
Plan mark_plan(Database& store, const std::string& path, const PlanMark& mark,
               std::optional<int64_t> expected_version);
Plan mark_plan(Database& store, const std::string& path, PlanStatus status,
               std::optional<int64_t> expected_version);

/// Removes the file. Its revisions stay.
Plan delete_plan(Database& store, const std::string& path, std::optional<int64_t> expected_version);

/// Makes an existing plan the plan of a session, which need not have made a call yet.
Plan adopt_plan(Database& store, const Project& project, const std::string& path,
                const std::string& session_id);

}  // namespace planguard
