#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "policy/config/policy.hpp"
#include "policy/plans/plan_state.hpp"

// What a team's words on one plan add up to. Each names the others that its author had, and only that orders
// them: the same votes give the same result in every clone and in CI, whatever the clocks said.
namespace planguard {

enum class Signature {
  absent,
  valid,
  /// Its author has a key among the signers, and that key did not sign it.
  forged,
  /// A reject whose key was once among the signers. It only holds, so a new key does not end it.
  by_former_key,
  /// There was no time or no means to tell.
  unchecked,
};

struct Vote {
  enum class Kind { reject, approve, status };
  enum class Source { here, record, branch, no_longer_on_branch };

  Kind kind = Kind::reject;
  Source source = Source::record;
  /// Empty for one that was given here before there was a team.
  std::string id;
  /// In lower case.
  std::string by;
  std::string essence;
  std::vector<std::string> seen;
  Signature signature = Signature::absent;
  /// Of the kind `status`.
  PlanStatus status = PlanStatus::draft;
  /// Its author said that their own agent builds the plan.
  bool by_builder = false;

  bool is_from_branch() const { return source == Source::branch || source == Source::no_longer_on_branch; }
};

/// The same in every clone, so that a reject can say that it has seen the merge.
std::string id_of_merge(const std::string& essence);

/// Each list holds places among the votes, in their order.
struct Tally {
  /// For each vote: why it counts for nothing, or empty.
  std::vector<std::string> why_not;
  /// Those that nobody has answered with a yes. While there is one, no approval holds.
  std::vector<size_t> rejects;
  /// Those that count, and that no later verdict has replaced.
  std::vector<size_t> approvals;
  /// Those that no later word has replaced, and that knew of every standing reject.
  std::vector<size_t> statuses;
};

/// `votes` are in the order of their arrival, which matters only for those without an id. `builders` are the
/// addresses of those whose agents do the work, in lower case.
Tally count_votes(const std::vector<Vote>& votes, const TeamPolicy& team,
                  const std::vector<std::string>& builders);

/// "a yes from a@example.com or b@example.com, or its merge to origin/main". Empty if anybody's yes will do.
std::string awaited_from_team(const TeamPolicy& team, const std::vector<std::string>& builders);

}  // namespace planguard
