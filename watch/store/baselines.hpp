#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "watch/project/worktree.hpp"
#include "watch/store/database.hpp"

// The record of the work on a plan: one for each worktree in which it was handed off, checked or reverted.
namespace planguard {

struct HandoffMoment {
  std::string session;
  int64_t plan = 0;
  int64_t version = 0;
  int64_t time = 0;
};

struct CheckRun {
  std::string command;
  /// Of the worktree's contents when it began.
  std::string fingerprint;
  /// As a shell reports it.
  int status = 0;
  /// Why it was stopped, if it was.
  std::string stopped;
  /// The end of it.
  std::string output;
  int64_t time = 0;
  int64_t duration_ms = 0;

  bool operator==(const CheckRun&) const = default;
};

struct WorkRecord {
  int64_t plan = 0;
  /// From `checkout_name`.
  std::string checkout;
  /// Of the first handoff here, which is the baseline. 0 if the work came here from another worktree.
  int64_t time = 0;
  /// The latest handoff here.
  std::string session;
  int64_t version = 0;
  int64_t handed_off = 0;
  std::vector<CheckRun> checks;
  /// The digests of their journals among the kept contents, the latest last.
  std::vector<std::string> reverts;
  int64_t reverted = 0;
  /// Fingerprints of what the person has been told at the end of a turn.
  std::vector<std::string> told;
  /// What Build is to hear in its context.
  std::string news;
  /// The plan was done when a turn last ended.
  bool saw_end = false;
  /// Sorted: the reverted files that Build is to hear of, and all that in words. Both go at the end of a turn
  /// in which a context has carried them.
  std::vector<std::string> put_back;
  std::string revert_news;
  bool revert_was_heard = false;

  bool operator==(const WorkRecord&) const = default;
};

/// Empty for the main checkout. It outlasts a move of the repository, which the worktree's path does not.
std::string checkout_name(const Worktree& worktree);

/// For the handoff's own transaction. Only the plan's first in the session's worktree makes a baseline, and
/// that has no snapshot yet.
void save_baseline(Database& store, const HandoffMoment& handoff);
/// Does nothing if it has one already. The store does not read a snapshot, so that holds no absolute path.
void complete_baseline(Database& store, const WorkRecord& record, const std::string& snapshot);
/// Empty if none was taken.
std::string stored_snapshot(Database& store, const WorkRecord& record);
std::vector<WorkRecord> baselines_awaiting_snapshot(Database& store, int64_t since_ms);

/// The oldest baseline first, and records without one last.
std::vector<WorkRecord> work_records(Database& store, int64_t plan);
std::vector<WorkRecord> all_work_records(Database& store);
/// Reads or starts a record, changes it and saves it, under the write lock.
void change_work_record(Database& store, int64_t plan, const std::string& checkout,
                        const std::function<void(WorkRecord&)>& change);

/// Format 2 had a baseline for each session. A plan's earliest in each worktree becomes the plan's.
void upgrade_baselines_of_format_2(Database& store);

}  // namespace planguard
