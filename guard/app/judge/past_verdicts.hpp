#pragma once

#include <optional>

#include "watch/store/verdict_log.hpp"

namespace planguard {

/// The newest `most`, the oldest of them first.
std::vector<LoggedVerdict> latest_verdicts(const VerdictFilter& filter, size_t most);

struct LogQuery {
  std::string cwd;
  /// Empty for every session.
  std::string session;
  bool all_projects = false;
  bool denied_only = false;
  std::optional<int64_t> limit;
};

struct LogExtract {
  /// Of the working directory's project.
  std::string root;
  /// Not only that project's repository was searched.
  bool everywhere = false;
  /// The oldest first.
  std::vector<LoggedVerdict> verdicts;
  /// Why the other worktrees are missing, if they are.
  std::string store_problem;
};

LogExtract read_log(const LogQuery& query);

struct Replay {
  std::string root;
  size_t replayed = 0;
  /// Shell commands, and calls that the policy did not decide.
  size_t skipped = 0;
  /// With their new decision, rule and reason; the oldest first.
  std::vector<LoggedVerdict> changed;
};

/// Judges the project's logged calls again, under `candidate` and against the disk as it is now.
Replay replay_log(const std::string& cwd, const std::optional<std::string>& candidate);

}  // namespace planguard
