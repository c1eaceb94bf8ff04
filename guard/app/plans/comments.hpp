#pragma once

#include <vector>

#include "guard/app/plans/actor.hpp"
#include "guard/app/plans/finding.hpp"
#include "watch/plans/comments.hpp"

// Comments on a plan. Each change is saved at once.
namespace planguard {

struct PlanComments {
  Plan plan;
  /// The oldest first, each with its place in the present text.
  std::vector<PlacedComment> comments;
};

/// A deleted plan keeps its comments.
PlanComments plan_comments(Database& store, const PlanTarget& target);

/// A tool has listed these to the plan's agent.
void note_comments_listed(Database& store, const Actor& agent, const PlanComments& listed);

/// Only a person starts a comment.
PlacedComment comment_on_plan(Database& store, const Actor& actor, const PlanTarget& target,
                              const NewComment& comment);

struct CommentAnswer {
  /// Empty for no reply.
  std::string reply;
  /// True resolves the comment, and false opens it again.
  std::optional<bool> resolved;
};

/// An agent may answer only the comments on its own plan.
PlacedComment answer_comment(Database& store, const Actor& actor, const PlanTarget& target, int64_t id,
                             const CommentAnswer& answer);

/// Only a person may.
void reword_own_comment(Database& store, const Actor& actor, const PlanTarget& target, int64_t id,
                        const std::string& text, const std::optional<std::string>& suggestion);

/// With its replies. Only a person may.
void remove_comment(Database& store, const Actor& actor, const PlanTarget& target, int64_t id);

}  // namespace planguard
