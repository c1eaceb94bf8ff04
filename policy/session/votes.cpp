#include "policy/session/votes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

using VoteIds = std::set<std::string_view>;

bool is_among(const std::vector<std::string>& addresses, const std::string& address) {
  return std::ranges::find(addresses, address) != addresses.end();
}

/// Whether the yes can be taken for its author's word at all.
std::string why_unproven(const Vote& vote, const TeamPolicy& team) {
  if (vote.source == Vote::Source::record && !team.share) {
    return "it came in a record, and team.share is off";
  }
  if (vote.source != Vote::Source::here && !team.trusts_git) {
    return "it came through git, and your own policy sets the gate. To trust git, add `team: {share: true}` "
           "to your user policy";
  }
  if (vote.is_from_branch() || team.signers.empty() || vote.signature == Signature::valid) {
    return "";
  }
  return vote.signature == Signature::unchecked ? "its signature could not be checked"
                                                : "it is not signed by a key in team.signers";
}

std::string why_void(const Vote& vote, const TeamPolicy& team, const std::vector<std::string>& builders) {
  if (vote.kind == Vote::Kind::status && vote.status == PlanStatus::ready && !team.trusts_git) {
    return "it came through git, and your own policy sets the gate";
  }
  if (vote.kind != Vote::Kind::approve) {
    return vote.signature == Signature::forged && vote.source != Vote::Source::here
               ? "it is not signed by its author's key in team.signers"
               : "";
  }
  if (vote.source == Vote::Source::no_longer_on_branch) {
    return team.approved_on.empty() ? "team.approved_on is not set"
                                    : "that text is no longer on " + team.approved_on;
  }
  if (vote.source != Vote::Source::branch && !team.approvers.empty() && !is_among(team.approvers, vote.by)) {
    return "its author is not in team.approvers";
  }
  if (vote.source != Vote::Source::branch && !team.self_approval &&
      (vote.by_builder || (vote.source == Vote::Source::here && !builders.empty()) ||
       is_among(builders, vote.by))) {
    return "team.self_approval is off, and its author is among those who build the plan";
  }
  return why_unproven(vote, team);
}

/// Who has seen what.
class Hindsight {
 public:
  Hindsight(const std::vector<Vote>& votes, const std::vector<std::string>& why_not, const TeamPolicy& team)
      : m_votes(votes) {
    for (size_t at = 0; at < votes.size(); ++at) {
      const Vote& vote = votes[at];
      const bool counts = why_not[at].empty();
      const bool approves = vote.kind == Vote::Kind::approve;
      if (vote.is_from_branch()) {
        m_merge = counts ? at : m_merge;
        continue;
      }
      if (counts) {
        note(m_by_any, at);
      }
      if (counts && vote.kind != Vote::Kind::status) {
        note(m_by_verdict, at);
      }
      if (counts && approves) {
        note(m_by_yes, at);
      }
      if (approves && why_unproven(vote, team).empty()) {
        note(m_by_own_yes[vote.by], at);
      } else if (approves && vote.signature == Signature::absent && team.trusts_git && team.share) {
        note(m_by_own_unsigned_yes[vote.by], at);
      }
      m_last_own_yes = approves && vote.source == Vote::Source::here ? at : m_last_own_yes;
    }
  }

  bool is_answered(size_t reject) const {
    const Vote& vote = m_votes[reject];
    const auto by_author = [&](const std::map<std::string_view, Sight>& sights) {
      const auto own = sights.find(vote.by);
      return own != sights.end() && has(own->second, reject);
    };
    return has(m_by_yes, reject) || by_author(m_by_own_yes) ||
           (vote.signature == Signature::absent && by_author(m_by_own_unsigned_yes)) ||
           (vote.id.empty() && m_last_own_yes > reject) || is_answered_by_merge(reject);
  }

  bool is_replaced(size_t at) const {
    return !m_votes[at].is_from_branch() &&
           has(m_votes[at].kind == Vote::Kind::status ? m_by_any : m_by_verdict, at);
  }

 private:
  struct Sight {
    VoteIds ids;
    /// A vote without an id is ordered by its place, and only against those that were given here.
    size_t last_here = 0;
    size_t last_without_id = 0;
  };

  void note(Sight& sight, size_t at) const {
    const Vote& vote = m_votes[at];
    sight.ids.insert(vote.seen.begin(), vote.seen.end());
    sight.last_here = vote.source == Vote::Source::here ? at : sight.last_here;
    sight.last_without_id = vote.id.empty() ? at : sight.last_without_id;
  }

  bool has(const Sight& sight, size_t at) const {
    const std::string& id = m_votes[at].id;
    return id.empty() ? sight.last_here > at : sight.ids.contains(id) || sight.last_without_id > at;
  }

  /// A merge answers the rejects of other texts that came before it.
  bool is_answered_by_merge(size_t reject) const {
    if (!m_merge) {
      return false;
    }
    const Vote& vote = m_votes[reject];
    const Vote& merge = m_votes[*m_merge];
    return vote.essence != merge.essence &&
           (vote.id.empty() ? reject < *m_merge : !is_among(vote.seen, merge.id));
  }

  const std::vector<Vote>& m_votes;
  Sight m_by_any;
  Sight m_by_verdict;
  Sight m_by_yes;
  std::map<std::string_view, Sight> m_by_own_yes;
  std::map<std::string_view, Sight> m_by_own_unsigned_yes;
  size_t m_last_own_yes = 0;
  std::optional<size_t> m_merge;
};

}  // namespace

std::string id_of_merge(const std::string& essence) {
  constexpr size_t k_digits = 20;
  return "merge-" + essence.substr(0, k_digits);
}

Tally count_votes(const std::vector<Vote>& votes, const TeamPolicy& team,
                  const std::vector<std::string>& builders) {
  Tally tally;
  for (const Vote& vote : votes) {
    tally.why_not.push_back(why_void(vote, team, builders));
  }
  const Hindsight hindsight(votes, tally.why_not, team);
  for (size_t at = 0; at < votes.size(); ++at) {
    const Vote::Kind kind = votes[at].kind;
    if (tally.why_not[at].empty() &&
        !(kind == Vote::Kind::reject ? hindsight.is_answered(at) : hindsight.is_replaced(at))) {
      (kind == Vote::Kind::reject    ? tally.rejects
       : kind == Vote::Kind::approve ? tally.approvals
                                     : tally.statuses)
          .push_back(at);
    }
  }
  std::erase_if(tally.statuses, [&](size_t status) {
    const Vote& vote = votes[status];
    return vote.seen.size() < tally.rejects.size() || !std::ranges::all_of(tally.rejects, [&](size_t reject) {
             return is_among(vote.seen, votes[reject].id);
           });
  });
  return tally;
}

std::string awaited_from_team(const TeamPolicy& team, const std::vector<std::string>& builders) {
  constexpr size_t k_most_named = 5;
  std::vector<std::string> approvers = team.approvers;
  std::erase_if(approvers, [&](const std::string& address) {
    return !team.self_approval && is_among(builders, address);
  });
  if (approvers.size() > k_most_named) {
    approvers.resize(k_most_named);
    approvers.emplace_back("another of team.approvers");
  }
  const std::string_view yes = team.signers.empty() ? "a yes" : "a signed yes";
  std::vector<std::string> ways;
  if (!approvers.empty()) {
    ways.push_back(fmt::format("{} from {}", yes, join(approvers, " or ")));
  } else if (!team.approvers.empty() && team.approved_on.empty()) {
    ways.emplace_back("a yes from another approver, whom team.approvers has yet to name");
  } else if (team.approvers.empty() && !team.self_approval && (team.share || team.approved_on.empty())) {
    ways.push_back(
        fmt::format("{} from {}", yes, builders.empty() ? "someone who does not build it" : "a teammate"));
  } else if (team.approvers.empty() && !team.signers.empty()) {
    ways.emplace_back(yes);
  }
  if (!team.approved_on.empty()) {
    ways.push_back("its merge to " + team.approved_on);
  }
  return join(ways, ", or ");
}

}  // namespace planguard
