#pragma once

#include "guard/app/judge/write_judge.hpp"

namespace planguard {

struct CheckRequest {
  std::string cwd;
  /// Empty for none.
  std::string session;
  /// Nothing means the session's, else build.
  std::optional<std::string> agent;
  /// A file to use in place of the project's policy.
  std::optional<std::string> candidate_policy;
};

/// The verdicts that the hook would give, with nothing recorded.
class WriteCheck {
 public:
  /// Throws if the policy is broken, or if a session is named and the store is unusable.
  explicit WriteCheck(const CheckRequest& request);

  WriteVerdict path(std::string_view spelled) const;
  /// Each file of a patch, named from the working directory. If the patch is refused for another cause than
  /// one of them, that comes last, with no name.
  std::vector<std::pair<std::string, WriteVerdict>> patch(std::string_view text) const;

  bool knows_session() const { return m_visit.session.updated != 0; }
  const std::string& agent() const { return m_visit.session.agent; }
  const std::string& root() const { return m_visit.project->root; }

 private:
  std::string m_cwd;
  Visit m_visit;
  WriteJudge m_judge;
};

/// Has `agent` make the next calls of a previewed visit, without loading the policy again.
void act_as(Visit& visit, std::string_view agent, bool under_planner = false);

}  // namespace planguard
