#pragma once

#include <optional>
#include <string>
#include <vector>

#include "watch/store/worklog_rows.hpp"
#include "watch/worklog/change.hpp"

namespace planguard {

/// The todos, blockers, decisions and log that a repository's worktrees share. No entry is ever deleted.
class Worklog {
 public:
  /// Of the repository that `root` lies in.
  Worklog(Database& store, std::string root);

  /// The most important first: open before closed, then todos by priority and decisions from the newest.
  std::vector<Entry> ranked(EntryKind kind, Selection selection) const;
  /// Throws `not_found`.
  Entry get(EntryId id) const;
  /// The earliest first.
  std::vector<Entry> latest_logs(int64_t most) const;
  std::vector<Entry> logs_of(const std::string& date) const;

  /// Takes the kind, title, priority, details and any status from `draft`.
  Entry add(Entry draft, std::optional<EntryId> supersedes = std::nullopt);
  Entry change(EntryId id, const EntryChange& change);
  /// Marks the decision `old` as replaced by the decision `successor`, and returns that one.
  Entry supersede(EntryId old, EntryId successor);
  /// Archives the closed todos, and returns them.
  std::vector<Entry> archive();
  /// Adds a section to today's log, under `heading` and the time.
  Entry log(std::string_view heading, std::string_view text);

 private:
  /// Saves the entries that `work` returns, and repeats it until no other process comes between.
  template <typename Work>
  std::vector<Entry> save(const Work& work);
  Entry require(WorklogRows& rows, EntryId id) const;

  Database& m_store;
  std::string m_root;
  /// 0 until the store knows it.
  int64_t m_repository;
};

constexpr std::string_view k_log_heading = "Checkpoint";
constexpr std::string_view k_close_out_heading = "Summary";
bool is_close_out(const Entry& log);

/// "2026-01-31", in the local time zone.
std::string local_date(int64_t ms);

/// `parse_entry_id`, but throws with the right spelling.
EntryId require_entry_id(std::string_view text, EntryKind bare);

}  // namespace planguard
