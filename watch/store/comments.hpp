#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "watch/store/database.hpp"

// Comments as they were made. watch/plans/comments.hpp finds their places in a plan's present text.
namespace planguard {

/// A passage of a plan, and enough of its surroundings to tell it from others like it.
struct Anchor {
  /// With LF line ends. Empty for the whole plan.
  std::string quote;
  std::string before;
  std::string after;
  /// Of its start, from 1.
  int64_t line = 0;
  /// How many bytes of the surroundings must match, so that a passage like it is not taken for it once it is
  /// gone.
  int64_t least_fit = 0;
  /// In characters, from 1. 0 in a comment that release 1.1 made.
  int64_t column = 0;
};

struct CommentReply {
  std::string text;
  bool by_person = false;
  int64_t time = 0;
  /// The teammate whose word, or whose agent's, it is. Empty if it was made here.
  std::string author;
  /// Orders the replies of a shared comment alike in every clone.
  std::string rank;
};

/// What a comment that is shared with a team has taken from its records.
struct CommentThread {
  /// Their ids, the comment's own first. Empty if it is not shared.
  std::vector<std::string> records;
  /// Who made it, here or elsewhere.
  std::string by;
  bool is_signed = false;
  int64_t step = 0;
  /// Of the records that set its text and its state.
  std::string text_rank;
  std::string state_rank;

  bool operator==(const CommentThread&) const = default;
};

struct Comment {
  /// From 1 in each plan, and never used again.
  int64_t id = 0;
  std::string text;
  /// What should stand in the passage's place. Empty text suggests removing it.
  std::optional<std::string> suggestion;
  /// The revision that it was made on, and its place there.
  int64_t version = 0;
  Anchor anchor;
  int64_t time = 0;
  bool resolved = false;
  std::vector<CommentReply> replies;
  /// An agent has been given all that the person has said in it.
  bool received = false;
  /// For a comment on the work: the file, from its worktree's top. The anchor is then a line of that file as
  /// it was.
  std::string path;
  /// The work has removed that line, so its number is the baseline's.
  bool on_removed_line = false;
  /// The teammate who made it. Empty if it was made here.
  std::string author;
  CommentThread thread;
};

/// Sets the `id` of a new comment. Call it under the write lock.
void save_comment(Database& store, int64_t plan, Comment& comment);
std::optional<Comment> find_comment(Database& store, int64_t plan, int64_t id);
/// The oldest first.
std::vector<Comment> stored_comments(Database& store, int64_t plan);
int64_t open_comment_count(Database& store, int64_t plan);
/// Among the open ones.
bool has_unreceived_comments(Database& store, int64_t plan);
void resolve_all_comments(Database& store, int64_t plan);
void erase_comment(Database& store, int64_t plan, int64_t id);

}  // namespace planguard
