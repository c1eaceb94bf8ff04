#include "watch/plans/team/hearing.hpp"

#include <algorithm>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/plans/status_from_marks.hpp"

namespace planguard {
namespace {

Tally tally_of(const TeamLook& look, const TeamPolicy& team) {
  return count_votes(look.votes, team, look.builders);
}

/// Of those that are about this text, the one that every clone would choose.
std::optional<size_t> vote_on(const std::string& essence, const std::vector<size_t>& places,
                              const TeamLook& look) {
  std::optional<size_t> chosen;
  const auto rank = [&](size_t at) { return std::tie(look.votes[at].status, look.votes[at].id); };
  for (const size_t at : places) {
    chosen = look.votes[at].essence == essence && (!chosen || rank(at) > rank(*chosen)) ? at : chosen;
  }
  return chosen;
}

/// A verdict can decide if it counts, and an approval only once its text, and so its scope, is known here.
bool can_decide(const TeamLook& look, const Tally& tally, size_t at) {
  return tally.why_not[at].empty() &&
         (look.verdicts[at].kind == Decision::Kind::reject || look.verdicts[at].version > 0);
}

std::optional<size_t> deciding_verdict(const Plan& plan, const TeamLook& look, const Tally& tally) {
  if (!tally.rejects.empty()) {
    return tally.rejects.back();
  }
  if (const auto approval = vote_on(plan.essence, tally.approvals, look)) {
    return approval;
  }
  // No edit may choose among approvals of other texts, since their scopes differ. So the one that decided
  // stays, and otherwise it is that of the latest text.
  std::optional<size_t> standing;
  const auto rank = [&](size_t at) {
    const Decision& verdict = look.verdicts[at];
    return std::tuple(!plan.verdicts.empty() && plan.verdicts.back().number == verdict.number,
                      verdict.version, at);
  };
  for (const size_t at : tally.approvals) {
    standing = can_decide(look, tally, at) && (!standing || rank(at) > rank(*standing)) ? at : standing;
  }
  if (standing) {
    return standing;
  }
  // The last approval still gives the scope, and a reject after it still ends a handoff.
  std::optional<size_t> last;
  for (size_t at = 0; at < look.verdicts.size(); ++at) {
    const bool ends_approval = last && tally.approvals.empty();
    last = can_decide(look, tally, at) && (look.verdicts[at].kind == Decision::Kind::approve || ends_approval)
               ? at
               : last;
  }
  return last;
}

/// It, and those before it from which `Plan::sum_up` takes a scope, a note or a time. Every hook call reads
/// these.
std::vector<Decision> verdicts_up_to(size_t deciding, const Plan& plan, const TeamLook& look,
                                     const Tally& tally) {
  std::map<std::string_view, size_t> roles;
  for (size_t at = 0; at <= deciding; ++at) {
    const Decision& verdict = look.verdicts[at];
    if (!can_decide(look, tally, at)) {
      continue;
    }
    const bool approves = verdict.kind == Decision::Kind::approve;
    roles[approves ? "approval" : "reject"] = at;
    if (!verdict.note.empty()) {
      roles[approves ? "approval's note" : "reject's note"] = at;
    }
    if (approves) {
      roles.erase("withdrawal");
    } else {
      roles.try_emplace("withdrawal", at);
    }
  }
  std::set<size_t> places;
  for (const auto& [role, at] : roles) {
    places.insert(at);
  }
  std::vector<Decision> verdicts;
  for (const size_t at : places) {
    Decision& verdict = verdicts.emplace_back(look.verdicts[at]);
    verdict.version = verdict.version > 0 ? verdict.version : plan.version;
  }
  return verdicts;
}

/// What the votes say that the plan's mark should be.
struct CountedMark {
  PlanStatus status = PlanStatus::draft;
  std::string essence;
  int64_t version = 0;
  /// Of the vote that says so.
  std::string id;
  /// Tells it from any other. Empty if the votes say nothing of this text.
  std::string key;
};

CountedMark counted_mark(const Plan& plan, const TeamLook& look, const Tally& tally,
                         std::optional<size_t> deciding) {
  const auto mark = [&](size_t at, PlanStatus status, const std::string& essence, int64_t version) {
    const std::string& id = look.votes[at].id;
    return CountedMark{status, essence, version, id,
                       id.empty() ? std::to_string(look.verdicts[at].number) : id};
  };
  const auto status = vote_on(plan.essence, tally.statuses, look);
  const bool is_approved =
      deciding && tally.rejects.empty() && std::ranges::count(tally.approvals, *deciding) > 0;
  if (status && !(is_approved && look.votes[*status].status == PlanStatus::ready &&
                  look.votes[*deciding].essence == plan.essence)) {
    return mark(*status, look.votes[*status].status, plan.essence, plan.version);
  }
  if (is_approved) {
    return mark(*deciding, PlanStatus::approved, plan.verdicts.back().essence, plan.verdicts.back().version);
  }
  return deciding && vote_on(plan.essence, tally.rejects, look)
             ? mark(*deciding, PlanStatus::draft, plan.essence, plan.verdicts.back().version)
             : CountedMark{};
}

void take_counted_mark(Plan& plan, const CountedMark& counted, const TeamLook& look) {
  const bool is_of_this_text = counted.essence == plan.essence;
  const bool has_own_word = plan.marked_essence == plan.essence &&
                            (plan.mark == PlanStatus::ready || plan.mark == PlanStatus::done);
  if (has_own_word && !is_of_this_text) {
    return;
  }
  plan.announced = plan.announced && meets(plan.status, HandoffRequirement::ready) &&
                   meets(counted.status, HandoffRequirement::ready);
  plan.mark = counted.status;
  plan.marked_essence = counted.essence;
  plan.marked_version = counted.version;
  plan.ticked_off = plan.ticked_off && !(is_of_this_text && look.all_ticked.contains(counted.id));
}

std::vector<std::string> remarks_on(const Plan& plan, const TeamLook& look, const Tally& tally, bool shares) {
  constexpr size_t k_most_remarks = 8;
  std::vector<std::string> remarks;
  std::set<std::pair<std::string_view, Decision::Kind>> named;
  const auto remark = [&](size_t at, const std::string& words) {
    const Decision& verdict = look.verdicts[at];
    if (remarks.size() < k_most_remarks && named.emplace(verdict.by, verdict.kind).second) {
      remarks.push_back(fmt::format(
          "{}{} {}.{}", verdict.source == Decision::Source::branch ? "The merge to " : "", verdict.by, words,
          shares && look.votes[at].id.empty()
              ? " No record says so, and your team does not see it. `planguard doctor` checks your setup."
          : shares && verdict.source == Decision::Source::here &&
                  look.votes[at].signature == Signature::forged
              ? " Your team will take it for a forgery, since your listed key did not sign it. `planguard "
                "doctor` says what to set."
              : ""));
    }
  };
  for (const size_t at : tally.rejects) {
    constexpr size_t k_longest_note = 200;
    const std::string& note = look.verdicts[at].note;
    remark(at, fmt::format("asked for changes{}{}",
                           note.empty() ? "" : fmt::format(" (\"{}\")", shorten(note, k_longest_note)),
                           look.votes[at].essence == plan.essence
                               ? ""
                               : " to another text, which stands until they or an approver say yes"));
  }
  for (const size_t at : tally.approvals) {
    remark(at, look.votes[at].essence != plan.essence ? "approved another text"
               : tally.rejects.empty()                ? "approved this text"
                                       : "approved this text. That does not count while a request for "
                                         "changes stands that it had not seen");
  }
  for (size_t at = look.verdicts.size(); at-- > 0;) {
    if (!tally.why_not[at].empty() && look.votes[at].essence == plan.essence) {
      remark(at, fmt::format("{} this text. That does not count here: {}",
                             look.votes[at].kind == Vote::Kind::approve ? "approved" : "rejected",
                             tally.why_not[at]));
    }
  }
  return remarks;
}

void see_who_is_needed(Plan& plan, const TeamLook& look, const TeamPolicy& team) {
  const bool is_approver = team.approvers.empty() || std::ranges::count(team.approvers, look.address) > 0;
  plan.team.awaited = awaited_from_team(team, look.builders);
  plan.team.needs_others = !is_approver || (!team.self_approval && !look.builders.empty());
  plan.team.assumes_no_builder = !team.self_approval && look.builders.empty();
}

/// Changes only the plan and the look.
void take_count(Plan& plan, TeamLook& look, const TeamPolicy& team) {
  const Tally tally = tally_of(look, team);
  for (size_t at = 0; at < look.verdicts.size(); ++at) {
    if (Decision& verdict = look.verdicts[at];
        std::exchange(verdict.why_not, tally.why_not[at]) != tally.why_not[at]) {
      look.unsaved.insert(verdict.number);
    }
  }
  const TeamState before = std::exchange(plan.team, look.state);
  const int64_t decided_before = plan.verdicts.empty() ? 0 : plan.verdicts.back().number;
  const auto deciding = deciding_verdict(plan, look, tally);
  plan.verdicts = deciding ? verdicts_up_to(*deciding, plan, look, tally) : std::vector<Decision>();
  for (const Decision& verdict : plan.verdicts) {
    // A reject of a text that was never here stands against the present one.
    if (Decision& kept = *std::ranges::lower_bound(look.verdicts, verdict.number, {}, &Decision::number);
        kept.version == 0) {
      kept.version = verdict.version;
      look.unsaved.insert(kept.number);
    }
  }
  // Its work was done in another clone, so nobody here saw its boxes open.
  if (!before.counted && team.uses_git() && plan.session.empty() && plan.marked_version == 0) {
    plan.ticked_off = plan.progress.total > 0 && plan.progress.done == plan.progress.total;
  }
  const CountedMark counted = counted_mark(plan, look, tally, deciding);
  // A verdict that was taken before does not undo what came after it: a mark made without a team, or a `done`
  // whose record has left the worktree.
  const bool is_old_news =
      deciding && look.verdicts[*deciding].number == decided_before &&
      look.votes[*deciding].id == counted.id &&
      (before.stamp.empty() || (plan.mark == PlanStatus::done && plan.marked_essence == plan.essence));
  if (counted.key.empty() ? plan.mark == PlanStatus::approved
                          : counted.key != before.outcome && !is_old_news) {
    take_counted_mark(plan, counted, look);
  }
  plan.team.outcome = counted.key;
  plan.team.counted = true;
  plan.team.remarks = team.is_set() ? remarks_on(plan, look, tally, team.share && !look.state.names.empty())
                                    : std::vector<std::string>();
  see_who_is_needed(plan, look, team);
  plan.sum_up();
}

bool is_hint_only(const Plan& before, const Plan& after, const TeamLook& look) {
  return look.unsaved.empty() && look.thread_records.empty() && before.verdicts == after.verdicts &&
         before.status == after.status && before.mark == after.mark;
}

void hear_with(TeamReader& reader, Database& store, const TeamPolicy& team, Plan& plan, Hearing hearing) {
  constexpr int k_most_looks = 20;
  for (int looks = 1;; ++looks) {
    TeamLook look = reader.look_at(plan);
    Plan counted = plan;
    take_count(counted, look, team);
    const bool is_hint = is_hint_only(plan, counted, look);
    if (hearing == Hearing::only_observed || !store.writable() || looks == k_most_looks ||
        (is_hint && counted.team == plan.team)) {
      plan = std::move(counted);
      return;
    }
    PlanPolicies policies;
    bool is_stored = false;
    const auto write = [&] {
      Plan stored = find_plan(store, plan.path).value_or(Plan());
      is_stored = store_team_look(store, team, policies, std::move(look), stored);
      counted = is_stored ? std::move(stored) : std::move(counted);
    };
    if (is_hint) {
      write_if_convenient(store, write);
    } else {
      policies.read_for_sessions(store, plan);
      policies.read(store, plan.root);
      Transaction transaction(store);
      write();
      transaction.commit();
    }
    plan = is_hint || is_stored ? std::move(counted) : record_plan(store, plan.path).plan;
    if (is_hint || is_stored || !plan.present) {
      return;
    }
  }
}

}  // namespace

bool store_team_look(Database& store, const TeamPolicy& team, const PlanPolicies& policies, TeamLook look,
                     Plan& plan) {
  if (plan.version == 0 || plan.version != look.version || (!plan.session.empty() && look.builders.empty()) ||
      last_decision_number(store, plan.id) != look.last_number) {
    return false;
  }
  const Plan before = plan;
  take_count(plan, look, team);
  bool has_new_verdict = false;
  for (Decision& verdict : look.verdicts) {
    if (look.unsaved.contains(verdict.number)) {
      save_decision(store, plan.id, verdict);
      has_new_verdict |= verdict.number > look.last_number;
    }
  }
  std::vector<std::string> left_out;
  const bool has_new_comment = take_thread_records(store, plan, std::move(look.thread_records), left_out);
  left_out.resize(std::min<size_t>(left_out.size(), 3));
  std::ranges::move(left_out, std::back_inserter(plan.team.problems));
  save_plan(store, plan);
  for (Plan& copy : has_new_verdict ? copies_of_plan(store, plan.id) : std::vector<Plan>()) {
    if (copy.path != plan.path) {
      copy.team.stamp = "outdated";
      save_plan(store, copy);
    }
  }
  if (has_new_comment) {
    append_plan_event(store, "plan.comment", plan);
  }
  if (has_new_verdict || plan.status != before.status) {
    append_plan_event(store, "plan.status", plan);
  }
  settle_handoffs(store, policies, plan);
  return true;
}

bool hear_team(Database& store, const Project& project, Plan& plan, Milliseconds patience, Hearing hearing) {
  // A session may go on with a plan that is gone, until a teammate rejects it.
  const bool is_known = plan.present || (plan.team.counted && !plan.retired);
  if (!is_known || is_count_current(project.policy.team, plan)) {
    return false;
  }
  TeamReader reader(store, project, patience);
  hear_with(reader, store, project.policy.team, plan, hearing);
  return true;
}

bool hear_teams(Database& store, const Project& project, std::vector<Plan>& plans, Milliseconds patience) {
  const Instant deadline = instant_now() + patience;
  std::map<std::string, std::vector<Plan*>> by_root;
  for (Plan& plan : plans) {
    by_root[plan.root == project.root ? "" : plan.root].push_back(&plan);
  }
  bool has_looked = false;
  for (const auto& [root, own_plans] : by_root) {
    std::optional<Project> other;
    try {
      other = root.empty() ? other : load_known_project(store, root);
    } catch (const Error&) {
      continue;  // Its last count stays until its policy is mended.
    }
    const Project& owner = other ? *other : project;
    TeamReader reader(store, owner, std::chrono::ceil<Milliseconds>(deadline - instant_now()));
    for (Plan* plan : own_plans) {
      if (plan->present && !is_count_current(owner.policy.team, *plan) && instant_now() < deadline) {
        hear_with(reader, store, owner.policy.team, *plan, Hearing::recorded);
        has_looked = true;
      }
    }
  }
  return has_looked;
}

std::vector<std::string> votes_to_name(const TeamLook& look, const TeamPolicy& team) {
  // The older ones have been replaced by these, which say so themselves.
  constexpr size_t k_latest_named = 100;
  const Tally tally = tally_of(look, team);
  std::set<std::string> ids;
  for (size_t at = look.votes.size() - std::min(look.votes.size(), k_latest_named); at < look.votes.size();
       ++at) {
    ids.insert(look.votes[at].id);
  }
  for (const auto* standing : {&tally.rejects, &tally.approvals, &tally.statuses}) {
    for (const size_t at : *standing) {
      ids.insert(look.votes[at].id);
    }
  }
  ids.erase("");
  return {ids.begin(), ids.end()};
}

}  // namespace planguard
