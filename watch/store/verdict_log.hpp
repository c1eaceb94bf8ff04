#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/base/limits.hpp"
#include "watch/store/database.hpp"

// The record of verdicts: JSON lines beside the store, because one append costs a fraction of a transaction.
namespace planguard {

/// The log is two files of at most this size. When the newer is full, the older is dropped.
constexpr size_t k_verdict_file_size = 16 * k_mebibyte;

/// Never holds a file's contents or a command's text.
struct LoggedVerdict {
  int64_t time = 0;
  std::string root;
  std::string session;
  std::string agent;
  std::string tool;
  /// "write", "shell" or "tool": which rules judged it.
  std::string kind;
  bool allowed = false;
  std::string rule;
  std::string reason;
  /// Absolute, as the host would open them.
  std::vector<std::string> paths;
  /// The caller was a subagent of a planning session.
  bool under_planner = false;
};

/// For a caller that may come before any store. Never fails.
void prepare_verdict_log() noexcept;

/// Never fails: a verdict stands whether or not it could be recorded.
void log_verdict(const LoggedVerdict& verdict) noexcept;

/// A folder, for as long as it belonged to a repository.
struct VerdictRoot {
  std::string root;
  int64_t since = 0;
  /// 0 if it still does.
  int64_t until = 0;
};

/// Empty fields select everything.
struct VerdictFilter {
  std::string root;
  std::string session;
  bool denied_only = false;
  /// Like `session`, for any of several.
  std::vector<std::string> sessions;
  /// Like `root`, for any of several.
  std::vector<VerdictRoot> roots;
};

/// For `VerdictFilter::roots`: `root`, and every other that its repository has or had.
std::vector<VerdictRoot> verdict_roots(Database& store, const std::string& root);

/// Calls `visit` with each verdict, the newest first, until it returns false.
void visit_verdicts(const VerdictFilter& filter, const std::function<bool(LoggedVerdict&&)>& visit);

/// How far the log had got at some moment. Unlike a time, it holds when the clock is set back. Empty for the
/// log's start.
using VerdictPosition = std::string;

/// Like `visit_verdicts`, for those logged since `start`. Returns where the next such call should start.
VerdictPosition visit_verdicts_since(const VerdictPosition& start, const VerdictFilter& filter,
                                     const std::function<bool(LoggedVerdict&&)>& visit);

}  // namespace planguard
