#pragma once

#include <optional>
#include <string>
#include <vector>

#include "watch/plans/comment_anchors.hpp"
#include "watch/store/comments.hpp"
#include "watch/store/projects.hpp"

// Comments on a plan that `record_plan` just returned. Each change is one transaction, and a `plan.comment`
// event. The caller decides who may make it.
namespace planguard {

constexpr int64_t k_max_open_comments = 1000;
constexpr size_t k_max_replies = 200;

struct NewComment {
  std::string text;
  /// A part of the plan's text. With only `line`, that whole line is the passage; with neither, the whole
  /// plan.
  std::string quote;
  /// From 1. With `quote`, it says which occurrence is meant.
  int64_t line = 0;
  /// The version that the person read, or 0 for the present one.
  int64_t version = 0;
  std::optional<std::string> suggestion;
  /// In characters from 1, for a `quote` that its line has more than once.
  int64_t column = 0;
  /// As in `Comment`. With a path, `quote` and `line` are of that file, and are taken as they are.
  std::string path;
  bool on_removed_line = false;
};

/// Its place is that of its passage in the present text: all 0 for the whole plan, for the work, and if it is
/// outdated.
struct PlacedComment : Comment, PassagePlace {
  /// Its passage is gone.
  bool outdated = false;
  /// In a folder: the file of the plan that holds the passage, and its line there.
  std::string file;
  int64_t file_line = 0;
};

PlacedComment add_comment(Database& store, const Plan& plan, const NewComment& comment);

/// The oldest first. Reads the plan's text only if a comment has a passage.
std::vector<PlacedComment> comments_of(Database& store, const Plan& plan);

struct CommentChange {
  /// Empty for no reply.
  std::string reply;
  bool by_person = false;
  /// True resolves it, and false opens it again.
  std::optional<bool> resolved;
};

/// Throws `not_found` for an id that the plan does not have.
PlacedComment change_comment(Database& store, const Plan& plan, int64_t id, const CommentChange& change);
/// The agent then has yet to receive it.
void reword_comment(Database& store, const Plan& plan, int64_t id, const std::string& text,
                    const std::optional<std::string>& suggestion);
/// An agent has been given these. One that the person has changed since it was read stays as it is.
void mark_received(Database& store, const Plan& plan, const std::vector<PlacedComment>& given);
void delete_comment(Database& store, const Plan& plan, int64_t id);

// The steps of those changes, for watch/plans/team/sharing.hpp, which saves them in another way.
Comment drafted_comment(Database& store, const Plan& plan, const NewComment& comment);
Comment require_comment(Database& store, const Plan& plan, int64_t id);
PlacedComment placed_comment(Database& store, const Plan& plan, int64_t id);
void check_room_for_comment(Database& store, const Plan& plan);
void check_comment_words(const std::string& text, const std::optional<std::string>& suggestion,
                         bool has_passage);
void check_comment_change(const Comment& comment, const CommentChange& change);

}  // namespace planguard
