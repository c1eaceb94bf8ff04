#include "watch/plans/comments.hpp"

#include <algorithm>
#include <map>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/folder_text.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/guarded_writes.hpp"
#include "watch/plans/recording.hpp"

namespace planguard {
namespace {

std::string_view line_to_quote(std::string_view text, const Plan& plan, int64_t line) {
  size_t start = 0;
  int64_t lines = 0;
  for (; start < text.size() && lines + 1 < line; ++lines) {
    start = std::min(text.find('\n', start), text.size() - 1) + 1;
  }
  if (line < 1 || start == text.size()) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("the plan {} has no line {}. `planguard plans get` shows its text", plan.name(), line));
  }
  const std::string_view quote = trim(text.substr(start, text.find('\n', start) - start));
  if (quote.empty()) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("line {} of the plan {} is blank. Name a line with text, or none", line, plan.name()));
  }
  return quote;
}

Anchor anchor_for(Database& store, const Plan& plan, const NewComment& comment, int64_t version) {
  if (!comment.path.empty()) {
    return {.quote = comment.quote, .line = comment.line};
  }
  const std::string text = decode_text(revision_text(store, plan, version));
  if (comment.quote.empty() && comment.line == 0) {
    return {};
  }
  const std::string_view quote =
      comment.quote.empty() ? line_to_quote(text, plan, comment.line) : comment.quote;
  check_note_size(quote, "quoted passage");
  auto anchor = AnchorText(text).anchor(quote, comment.line, comment.column);
  if (!anchor) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("version {} of the plan {} does not have the quoted passage. Quote its text exactly",
                    version, plan.name()));
  }
  return std::move(*anchor);
}

std::vector<PlacedComment> place_comments(Database& store, const Plan& plan, std::vector<Comment> comments) {
  std::optional<AnchorText> text;
  std::map<int64_t, std::string, std::greater<>> files;
  // Comments come in the order of their versions, nearly, so one earlier text at a time will do.
  std::optional<AnchorText> earlier;
  int64_t earlier_version = 0;
  std::vector<PlacedComment> placed;
  placed.reserve(comments.size());
  for (Comment& stored : comments) {
    PlacedComment& comment = placed.emplace_back(PlacedComment{std::move(stored)});
    if (comment.anchor.quote.empty() || !comment.path.empty()) {
      continue;
    }
    if (!text) {
      std::string present = decode_text(plan.present ? current_text(store, plan) : "");
      for (const FileSection& section : sections_of(present)) {
        files.emplace(section.line, section.name);
      }
      text.emplace(std::move(present));
    }
    const auto place = text->find(comment.anchor, [&]() -> const AnchorText& {
      if (std::exchange(earlier_version, comment.version) != comment.version || !earlier) {
        earlier.emplace(decode_text(find_revision(store, plan, comment.version).value_or("")));
      }
      return *earlier;
    });
    static_cast<PassagePlace&>(comment) = place.value_or(PassagePlace{});
    comment.outdated = !place;
    if (const auto file = files.lower_bound(comment.line); file != files.end()) {
      comment.file = file->second;
      comment.file_line = comment.line - file->first;
    }
  }
  return placed;
}

}  // namespace

void check_comment_words(const std::string& text, const std::optional<std::string>& suggestion,
                         bool has_passage) {
  if (trim(text).empty() && !suggestion) {
    throw Error(ErrorCode::invalid_argument, "the comment is empty. Say what should change");
  }
  if (suggestion && !has_passage) {
    throw Error(ErrorCode::invalid_argument, "a suggestion replaces a passage. Name the passage or its line");
  }
  check_note_size(text, "comment");
  check_note_size(suggestion.value_or(""), "suggestion");
}

Comment require_comment(Database& store, const Plan& plan, int64_t id) {
  auto comment = find_comment(store, plan.id, id);
  if (!comment) {
    throw Error(
        ErrorCode::not_found,
        fmt::format("the plan {} has no comment {}. List its comments to see their ids", plan.name(), id));
  }
  return std::move(*comment);
}

Comment drafted_comment(Database& store, const Plan& plan, const NewComment& comment) {
  check_comment_words(comment.text, comment.suggestion, !comment.quote.empty() || comment.line != 0);
  const int64_t version = comment.version == 0 ? plan.version : comment.version;
  return {.text = comment.text,
          .suggestion = comment.suggestion,
          .version = version,
          .anchor = anchor_for(store, plan, comment, version),
          .time = now_ms(),
          .path = comment.path,
          .on_removed_line = comment.on_removed_line};
}

void check_room_for_comment(Database& store, const Plan& plan) {
  if (open_comment_count(store, plan.id) >= k_max_open_comments) {
    throw Error(ErrorCode::limit,
                fmt::format("the plan {} has reached the limit of {} open comments. Resolve some",
                            plan.name(), k_max_open_comments));
  }
}

PlacedComment placed_comment(Database& store, const Plan& plan, int64_t id) {
  return std::move(place_comments(store, plan, {require_comment(store, plan, id)}).front());
}

PlacedComment add_comment(Database& store, const Plan& plan, const NewComment& comment) {
  Comment stored = drafted_comment(store, plan, comment);
  Transaction transaction(store);
  check_room_for_comment(store, plan);
  save_comment(store, plan.id, stored);
  append_plan_event(store, "plan.comment", plan);
  transaction.commit();
  return std::move(place_comments(store, plan, {stored}).front());
}

std::vector<PlacedComment> comments_of(Database& store, const Plan& plan) {
  return place_comments(store, plan, stored_comments(store, plan.id));
}

void check_comment_change(const Comment& comment, const CommentChange& change) {
  const bool replies = !trim(change.reply).empty();
  if (!replies && !change.resolved) {
    throw Error(ErrorCode::invalid_argument, "the reply is empty. Write one, or resolve the comment");
  }
  check_note_size(change.reply, "reply");
  if (replies && comment.replies.size() >= k_max_replies) {
    throw Error(ErrorCode::limit, fmt::format("comment {} has reached the limit of {} replies. Start another",
                                              comment.id, k_max_replies));
  }
}

PlacedComment change_comment(Database& store, const Plan& plan, int64_t id, const CommentChange& change) {
  Transaction transaction(store);
  Comment comment = require_comment(store, plan, id);
  check_comment_change(comment, change);
  if (!trim(change.reply).empty()) {
    comment.replies.push_back({change.reply, change.by_person, now_ms()});
    comment.received = !change.by_person;
  }
  comment.resolved = change.resolved.value_or(comment.resolved);
  save_comment(store, plan.id, comment);
  append_plan_event(store, "plan.comment", plan);
  transaction.commit();
  return std::move(place_comments(store, plan, {comment}).front());
}

void reword_comment(Database& store, const Plan& plan, int64_t id, const std::string& text,
                    const std::optional<std::string>& suggestion) {
  Transaction transaction(store);
  Comment comment = require_comment(store, plan, id);
  check_comment_words(text, suggestion, !comment.anchor.quote.empty());
  comment.received = comment.received && comment.text == text && comment.suggestion == suggestion;
  comment.text = text;
  comment.suggestion = suggestion;
  save_comment(store, plan.id, comment);
  append_plan_event(store, "plan.comment", plan);
  transaction.commit();
}

void mark_received(Database& store, const Plan& plan, const std::vector<PlacedComment>& given) {
  if (!store.writable() || std::ranges::all_of(given, &Comment::received)) {
    return;
  }
  Transaction transaction(store);
  for (const Comment& read : given) {
    auto comment = read.received ? std::nullopt : find_comment(store, plan.id, read.id);
    if (comment && comment->text == read.text && comment->suggestion == read.suggestion &&
        comment->replies.size() == read.replies.size()) {
      comment->received = true;
      save_comment(store, plan.id, *comment);
    }
  }
  transaction.commit();
}

void delete_comment(Database& store, const Plan& plan, int64_t id) {
  Transaction transaction(store);
  require_comment(store, plan, id);
  erase_comment(store, plan.id, id);
  append_plan_event(store, "plan.comment", plan);
  transaction.commit();
}

}  // namespace planguard
