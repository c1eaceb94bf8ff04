#include "watch/plans/team/threads.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "policy/base/text.hpp"
#include "watch/plans/comments.hpp"

namespace planguard {
namespace {

using RecordKind = TeamRecord::Kind;

constexpr int64_t k_longest_leap = 1000;

/// Sorts as text. Of two words that knew nothing of each other, the one that leaves the comment open wins.
std::string rank_of(const TeamRecord& record) {
  return fmt::format("{:010}{}{}", record.step, record.resolved == true ? 'a' : 'b', record.id);
}

Comment comment_from(const ThreadRecord& first, const Plan& plan) {
  const TeamRecord& record = first.record;
  Comment comment{.text = record.text,
                  .suggestion = record.suggestion,
                  .version = first.version > 0 ? first.version : plan.version,
                  .anchor = record.anchor,
                  .time = record.time,
                  .path = record.path,
                  .on_removed_line = record.on_removed_line};
  comment.author = first.is_own ? "" : record.by;
  comment.thread = {.records = {record.id}, .by = record.by, .is_signed = first.is_signed};
  return comment;
}

bool is_by_its_author(const Comment& comment, const ThreadRecord& change) {
  return lowercase(change.record.by) == lowercase(comment.thread.by) &&
         (change.is_signed || !comment.thread.is_signed);
}

/// Returns why it was left out, or nothing.
std::string_view take_answer(Comment& comment, const ThreadRecord& answer) {
  const TeamRecord& record = answer.record;
  CommentThread& thread = comment.thread;
  const std::string rank = rank_of(record);
  if (record.kind != RecordKind::reply && !is_by_its_author(comment, answer)) {
    return "only its author changes a comment";
  }
  // Or it could take a step that no later word can follow.
  if (record.step > thread.step + k_longest_leap) {
    return "it follows records that are not here";
  }
  if (record.kind == RecordKind::reword && rank > thread.text_rank) {
    thread.text_rank = rank;
    comment.text = record.text;
    comment.suggestion = record.suggestion;
    comment.received = false;
  }
  if (record.kind == RecordKind::reply && !trim(record.text).empty()) {
    if (comment.replies.size() >= k_max_replies) {
      return "its comment has reached the limit of replies";
    }
    const auto later =
        std::ranges::find_if(comment.replies, [&](const CommentReply& reply) { return reply.rank > rank; });
    comment.replies.insert(
        later, {record.text, !record.by_agent, record.time, answer.is_own ? "" : record.by, rank});
    comment.received = record.by_agent && (comment.received || answer.is_own);
  }
  if (record.resolved && rank > thread.state_rank) {
    thread.state_rank = rank;
    comment.resolved = *record.resolved;
  }
  thread.step = std::max(thread.step, record.step);
  thread.records.push_back(record.id);
  return "";
}

}  // namespace

bool take_thread_records(Database& store, const Plan& plan, std::vector<ThreadRecord> records,
                         std::vector<std::string>& problems) {
  if (records.empty()) {
    return false;
  }
  std::map<std::string, Comment> threads;
  for (Comment& comment : stored_comments(store, plan.id)) {
    if (!comment.thread.records.empty()) {
      const std::string id = comment.thread.records.front();
      threads.emplace(id, std::move(comment));
    }
  }
  std::ranges::sort(records, {}, [](const ThreadRecord& one) {
    return std::tie(one.record.step, one.record.time, one.record.id);
  });
  std::vector<std::string> changed;
  std::set<std::string> removed;
  for (const ThreadRecord& one : records) {
    const TeamRecord& record = one.record;
    const std::string& id = record.kind == RecordKind::comment ? record.id : record.thread;
    const auto thread = threads.find(id);
    if (thread == threads.end() && record.kind == RecordKind::comment) {
      threads.emplace(id, comment_from(one, plan));
      changed.push_back(id);
    }
    if (thread == threads.end() || std::ranges::count(thread->second.thread.records, record.id) > 0) {
      continue;
    }
    if (const std::string_view why = take_answer(thread->second, one); !why.empty()) {
      problems.push_back(fmt::format("The record {} counts for nothing: {}.", record.file_name(), why));
      continue;
    }
    changed.push_back(id);
    if (record.kind == RecordKind::remove) {
      removed.insert(id);
    }
  }
  bool any_saved = false;
  int64_t open = open_comment_count(store, plan.id);
  for (const std::string& id : changed) {
    auto thread = threads.extract(id);
    if (!thread || (removed.contains(id) && thread.mapped().id == 0)) {
      continue;
    }
    Comment& comment = thread.mapped();
    if (comment.id == 0 && !comment.resolved && ++open > k_max_open_comments) {
      problems.push_back(
          fmt::format("The record comment-{}.json waits: the plan has reached the limit of {} open comments.",
                      id, k_max_open_comments));
      continue;
    }
    removed.contains(id) ? erase_comment(store, plan.id, comment.id) : save_comment(store, plan.id, comment);
    any_saved = true;
  }
  return any_saved;
}

}  // namespace planguard
