#include "guard/app/plans/comments.hpp"

#include "guard/app/plans/reading.hpp"
#include "policy/base/error.hpp"
#include "watch/plans/team/sharing.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {
namespace {

void require_own_plan(Database& store, const Actor& agent, const PlanTarget& target) {
  if (agent.is_subagent || require_session(store, agent.session).plan_path != target.path) {
    throw Error(ErrorCode::denied,
                "only a plan's own session answers its comments. A subagent reports to its parent instead");
  }
}

/// Nothing for one that stays in this store.
std::optional<Comment> shared_comment(Database& store, const PlanTarget& target, const Plan& plan,
                                      int64_t id) {
  auto comment = is_shared_with_team(target.project, plan) ? find_comment(store, plan.id, id) : std::nullopt;
  return comment && !comment->thread.records.empty() ? comment : std::nullopt;
}

}  // namespace

PlanComments plan_comments(Database& store, const PlanTarget& target) {
  Plan plan = plan_at(store, target);
  if (plan.version == 0) {
    plan = present_plan(store, target);
  }
  std::vector<PlacedComment> comments = comments_of(store, plan);
  return {std::move(plan), std::move(comments)};
}

void note_comments_listed(Database& store, const Actor& agent, const PlanComments& listed) {
  if (!agent.is_subagent) {
    mark_received(store, listed.plan, listed.comments);
  }
}

PlacedComment comment_on_plan(Database& store, const Actor& actor, const PlanTarget& target,
                              const NewComment& comment) {
  require_person(actor, "comment on a plan");
  const Plan plan = present_plan(store, target);
  return is_shared_with_team(target.project, plan)
             ? share_comment(store, target.project, plan, actor.via, comment)
             : add_comment(store, plan, comment);
}

PlacedComment answer_comment(Database& store, const Actor& actor, const PlanTarget& target, int64_t id,
                             const CommentAnswer& answer) {
  actor.is_person() ? require_person(actor, "answer a comment") : require_own_plan(store, actor, target);
  const Plan plan = present_plan(store, target);
  const CommentChange change{
      .reply = answer.reply, .by_person = actor.is_person(), .resolved = answer.resolved};
  const auto shared = shared_comment(store, target, plan, id);
  if (!shared) {
    return change_comment(store, plan, id, change);
  }
  check_comment_change(*shared, change);
  share_comment_change(store, target.project, plan, actor.via, *shared,
                       {.kind = TeamRecord::Kind::reply, .text = answer.reply, .resolved = answer.resolved});
  return placed_comment(store, plan, id);
}

void reword_own_comment(Database& store, const Actor& actor, const PlanTarget& target, int64_t id,
                        const std::string& text, const std::optional<std::string>& suggestion) {
  require_person(actor, "change a comment");
  const Plan plan = present_plan(store, target);
  if (const auto shared = shared_comment(store, target, plan, id)) {
    check_comment_words(text, suggestion, !shared->anchor.quote.empty());
    share_comment_change(store, target.project, plan, actor.via, *shared,
                         {.kind = TeamRecord::Kind::reword, .text = text, .suggestion = suggestion});
  } else {
    reword_comment(store, plan, id, text, suggestion);
  }
}

void remove_comment(Database& store, const Actor& actor, const PlanTarget& target, int64_t id) {
  require_person(actor, "delete a comment");
  const Plan plan = present_plan(store, target);
  if (const auto shared = shared_comment(store, target, plan, id)) {
    share_comment_change(store, target.project, plan, actor.via, *shared, {.kind = TeamRecord::Kind::remove});
  } else {
    delete_comment(store, plan, id);
  }
}

}  // namespace planguard
