#include "watch/store/repositories.hpp"

#include <algorithm>

#include "watch/store/moves.hpp"
#include "watch/store/whereabouts.hpp"

namespace planguard {
namespace {

/// What the store and the disk together say of a root.
struct Recognition {
  int64_t repository = 0;
  std::optional<FolderMove> move;
};

/// 0 if the root is new, or another folder has taken its place.
int64_t repository_if_unmoved(Database& store, const std::string& root) {
  Rows row = store.query("SELECT repository, top, identity FROM projects WHERE root = ? AND until = 0", root);
  return row.next() && !is_another_folder(row.text(1), row.text(2)) ? row.integer(0) : 0;
}

Recognition recognise_folder(Rows row, const std::string& folder, const std::string& identity) {
  if (!row.next()) {
    return {};
  }
  // A bind mount shows one folder at two paths.
  const std::string known = row.text(1);
  const bool has_moved = known != folder && folder_identity(known) != identity;
  return {row.integer(0), has_moved ? std::optional(FolderMove{known, folder}) : std::nullopt};
}

/// A move to another disk is a copy and then a deletion.
Recognition recognise_copy(Database& store, const Whereabouts& here) {
  for (Rows rows = store.query("SELECT id, place FROM repositories WHERE hallmark = ? AND hallmark != ''",
                               here.hallmark);
       rows.next();) {
    if (const std::string known = rows.text(1); known != here.place && !holds_repository(known)) {
      return {rows.integer(0), FolderMove{known, here.place}};
    }
  }
  return {};
}

/// Another folder stands where a known one stood. It is taken to be the same, as a backup that was restored
/// or on a file system without birth times, unless the known one turns up beside it and this is no copy of
/// that.
Recognition recognise_place(Database& store, const Whereabouts& here) {
  Rows row = store.query("SELECT id, identity FROM repositories WHERE place = ?", here.place);
  if (!row.next()) {
    return {};
  }
  if (const auto renamed = find_folder_beside(here.place, row.text(1));
      renamed && !is_faithful_copy(here, *renamed)) {
    return {0, FolderMove{here.place, *renamed}};
  }
  return {row.integer(0)};
}

Recognition recognise(Database& store, const Whereabouts& here) {
  Recognition by_place =
      recognise_folder(store.query("SELECT id, place FROM repositories WHERE identity = ? AND identity != ''",
                                   here.place_identity),
                       here.place, here.place_identity);
  if (by_place.move) {
    return by_place;
  }
  // A linked worktree moves by itself, and may have lost its way to the repository.
  Recognition by_top = recognise_folder(
      store.query("SELECT repository, top FROM projects WHERE identity = ? AND identity != '' AND until = 0",
                  here.top_identity),
      here.top, here.top_identity);
  if (by_place.repository != 0 || by_top.repository != 0) {
    by_top.repository = by_place.repository != 0 ? by_place.repository : by_top.repository;
    return by_top;
  }
  const Recognition by_copy = recognise_copy(store, here);
  return by_copy.repository != 0 ? by_copy : recognise_place(store, here);
}

/// Under the write lock.
int64_t follow_moves(Database& store, const Whereabouts& here) {
  constexpr int k_most_moves = 2;  // The repository's, and then this worktree's.
  Recognition found = recognise(store, here);
  for (int moves = 0; found.move && moves < k_most_moves; ++moves) {
    move_stored_paths(store, *found.move);
    found = recognise(store, here);
  }
  store.run("UPDATE repositories SET identity = ?, hallmark = ? WHERE id = ? AND place = ?",
            here.place_identity, here.hallmark, found.repository, here.place);
  return found.repository;
}

}  // namespace

int64_t find_repository(Database& store, const std::string& root) {
  if (const int64_t known = repository_if_unmoved(store, root); known != 0) {
    return known;
  }
  const Whereabouts here = whereabouts_of(root);
  const Recognition found = recognise(store, here);
  if (!found.move || !store.writable()) {
    return found.repository;
  }
  Transaction transaction(store);
  const int64_t repository = follow_moves(store, here);
  transaction.commit();
  return repository;
}

int64_t ensure_repository(Database& store, const std::string& root) {
  if (const int64_t known = repository_if_unmoved(store, root); known != 0) {
    return known;
  }
  const Whereabouts here = whereabouts_of(root);
  Transaction transaction(store);
  int64_t repository = follow_moves(store, here);
  if (repository == 0) {
    store.run("INSERT INTO repositories VALUES (NULL, ?, ?, ?)", here.place, here.place_identity,
              here.hallmark);
    repository = store.last_inserted_id();
  }
  store.run(
      "INSERT INTO projects VALUES (?1, 0, ?2, ?3, ?4, '', '') "
      "ON CONFLICT DO UPDATE SET repository = ?2, top = ?3, identity = ?4",
      root, repository, here.top, here.top_identity);
  transaction.commit();
  return repository;
}

int64_t repository_of_stored_root(Database& store, const std::string& root) {
  return store.number("SELECT repository FROM projects WHERE root = ? AND until = 0", root);
}

std::optional<std::string> top_of_stored_root(Database& store, const std::string& root) {
  Rows row = store.query("SELECT top FROM projects WHERE root = ? AND until = 0", root);
  return row.next() ? std::optional(row.text(0)) : std::nullopt;
}

std::vector<std::string> worktree_tops(Database& store, int64_t repository, const std::string& any_top) {
  std::vector<std::string> known;
  if (!any_top.empty()) {
    known.push_back(any_top);
  }
  for (Rows rows = store.query("SELECT place FROM repositories WHERE id = ?1 UNION ALL "
                               "SELECT DISTINCT top FROM projects WHERE repository = ?1 AND until = 0",
                               repository);
       rows.next();) {
    known.push_back(rows.text(0));
  }
  std::vector<std::string> tops;
  for (auto top = known.begin(); top != known.end() && tops.empty(); ++top) {
    if (const auto worktree = usable_worktree_of(*top); worktree && worktree->top == *top) {
      std::ranges::transform(worktrees_of(*worktree), std::back_inserter(tops), &Worktree::top);
    }
  }
  for (std::string& top : known) {
    if (std::ranges::count(tops, top) == 0) {
      tops.push_back(std::move(top));
    }
  }
  return tops;
}

std::vector<RepositoryRoot> roots_of_repository(Database& store, int64_t repository) {
  std::vector<RepositoryRoot> roots;
  for (Rows rows =
           store.query("SELECT root, top, until, (SELECT max(until) FROM projects WHERE root = own.root AND "
                       "repository != ?1 AND (own.until = 0 OR until < own.until)) FROM projects AS own "
                       "WHERE repository = ?1",
                       repository);
       rows.next();) {
    const bool is_former = rows.integer(2) != 0;
    roots.push_back({.root = rows.text(0),
                     .present = rows.text(is_former ? 1 : 0),
                     .top = is_former ? "" : rows.text(1),
                     .since = rows.integer(3),
                     .until = rows.integer(2)});
  }
  return roots;
}

}  // namespace planguard
