#include "watch/store/moves.hpp"

#include <array>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

struct PathColumn {
  std::string_view table;
  std::string_view column;
  std::string_view condition = "1";
};

constexpr std::array k_path_columns{
    PathColumn{"repositories", "place"},
    PathColumn{"projects", "root", "until = 0"},
    PathColumn{"projects", "top"},
    PathColumn{"projects", "plans_directory"},
    PathColumn{"projects", "user_policy"},
    PathColumn{"sessions", "root"},
    PathColumn{"sessions", "plan_path"},
    PathColumn{"sessions", "worktree"},
    PathColumn{"hook_memory", "named_plan"},
    PathColumn{"plans", "path"},
    PathColumn{"plans", "root"},
    PathColumn{"events", "path"},
    PathColumn{"events", "root"},
    PathColumn{"worklog_files", "path"},
};

/// The column is ?1 or lies below it. "0" is the character after "/".
std::string lies_in_first_value(std::string_view column) {
  return fmt::format("({0} = ?1 OR {0} > ?1 || '/' AND {0} < ?1 || '0')", column);
}

void rewrite_paths(Database& store, const FolderMove& move) {
  // A former root's `top` says where it is now, and so is rewritten below, at this move and at every later
  // one.
  store.run(
      "INSERT OR IGNORE INTO projects SELECT root, ?2, repository, root, '', '', '' FROM projects "
      "WHERE until = 0 AND " +
          lies_in_first_value("root"),
      move.from, now_ms());
  for (const auto& [table, column, condition] : k_path_columns) {
    // By bytes, since a path need not be UTF-8.
    store.run(
        fmt::format("UPDATE OR IGNORE {0} SET {1} = ?2 || substr(CAST({1} AS BLOB), ?3) WHERE {2} AND {3}",
                    table, column, condition, lies_in_first_value(column)),
        move.from, move.to, static_cast<int64_t>(move.from.size() + 1));
  }
}

}  // namespace

void move_stored_paths(Database& store, const FolderMove& move) {
  // What is stored of an earlier folder at that path makes way. If that folder turns up, it follows from
  // there.
  if (!is_within(move.from, move.to) && store.number("SELECT 1 FROM repositories WHERE place = ?1 UNION "
                                                     "SELECT 1 FROM projects WHERE top = ?1 AND until = 0",
                                                     move.to) != 0) {
    rewrite_paths(store, {move.to, fmt::format("{}.replaced-{}", move.to, now_ms())});
  }
  rewrite_paths(store, move);
}

}  // namespace planguard
