#include "guard/app/plans/comments.hpp"

#include "guard/app/plans/reading.hpp"
#include "policy/base/error.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {
namespace {

void require_own_plan(Database& store, const Actor& agent, const PlanTarget& target) {
  if (agent.is_subagent || require_session(store, agent.session).plan_path != target.path) {
    throw Error(ErrorCode::denied,
                "only a plan's own session answers its comments. A subagent reports to its parent instead");
  }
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
  return add_comment(store, present_plan(store, target), comment);
}

PlacedComment answer_comment(Database& store, const Actor& actor, const PlanTarget& target, int64_t id,
                             const CommentAnswer& answer) {
  actor.is_person() ? require_person(actor, "answer a comment") : require_own_plan(store, actor, target);
  return change_comment(store, present_plan(store, target), id,
                        {.reply = answer.reply, .by_person = actor.is_person(), .resolved = answer.resolved});
}

void reword_own_comment(Database& store, const Actor& actor, const PlanTarget& target, int64_t id,
                        const std::string& text, const std::optional<std::string>& suggestion) {
  require_person(actor, "change a comment");
  reword_comment(store, present_plan(store, target), id, text, suggestion);
}

void remove_comment(Database& store, const Actor& actor, const PlanTarget& target, int64_t id) {
  require_person(actor, "delete a comment");
  delete_comment(store, present_plan(store, target), id);
}

}  // namespace planguard
