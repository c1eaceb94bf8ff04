#include "guard/app/overview/board.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "guard/app/plans/wording.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/memory/checkpoint_change.hpp"
#include "watch/memory/worklog.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/verdict_log.hpp"

namespace planguard {
namespace {

constexpr int64_t k_day_ms = int64_t{24} * 60 * 60 * 1000;
constexpr int64_t k_week_ms = 7 * k_day_ms;

std::string board_line(std::string_view text) {
  constexpr size_t k_longest = 200;
  return shorten(on_one_line(text), k_longest);
}

/// A session's row changes at a prompt, so only its writes show that a long turn is still going.
std::map<std::string, int64_t> latest_calls() {
  constexpr int k_most_verdicts = 500;
  std::map<std::string, int64_t> times;
  int seen = 0;
  visit_verdicts({}, [&](LoggedVerdict&& verdict) {
    times.try_emplace(verdict.session, verdict.time);
    return ++seen < k_most_verdicts;
  });
  return times;
}

std::vector<std::string> blockers_of(Database& store, const std::string& session) {
  const CheckpointRows rows(store, session);
  const Checkpoint checkpoint = rows.current() ? decoded(*rows.current()) : Checkpoint();
  std::vector<std::string> blockers;
  if (checkpoint.status != "done") {
    std::ranges::transform(checkpoint.blockers, std::back_inserter(blockers), board_line);
  }
  if (blockers.empty() && checkpoint.status == "blocked") {
    blockers.push_back(checkpoint.summary.empty() ? "Its checkpoint gives no reason"
                                                  : board_line(checkpoint.summary));
  }
  return blockers;
}

std::string_view state_of_agent(const BoardEntry& entry, const SessionOverview& agent) {
  const Limits& limits = agent.limits;
  if (entry.wants_verdict) {
    return limits.held                       ? "held for your approval"
           : limits.stage == Stage::building ? "building a changed plan"
                                             : "plan to review";
  }
  if (entry.wants_start) {
    return "approved, not started";
  }
  if (!entry.blockers.empty()) {
    return "blocked";
  }
  if (entry.plan && entry.plan->is_rejected() && !limits.released) {
    return "changes requested";
  }
  if (limits.held) {
    return entry.waits ? "held for a plan" : limits.team.needs_others ? "held for your team" : "held";
  }
  if (limits.stage == Stage::finished) {
    return entry.plan ? "finished" : "plan is gone";
  }
  if (agent.session.idle) {
    return "idle";
  }
  return limits.stage == Stage::building || limits.stage == Stage::planning ? mode_of(limits) : "working";
}

class BoardMaker {
 public:
  BoardMaker(Database& store, const Project& here)
      : m_store(store), m_rules_of(store, here, m_board.warnings) {}

  void add_agent(const SessionOverview& agent) {
    const Session& session = agent.session;
    const auto& plan = agent.plan;
    BoardEntry entry{.key = "session:" + session.id, .plan = plan, .place = agent.place};
    entry.active = std::max({session.updated, m_calls[session.id], plan ? plan->updated : 0});
    if (m_now - entry.active > k_week_ms) {
      return;
    }
    entry.wants_verdict = plan && waits(*plan) && is_first_sight(*plan);
    if (!agent.place.removed) {
      entry.blockers = blockers_of(m_store, session.id);
      m_roots.insert(session.root);
    }
    // Under the gate for all, every session ends up held with a finished plan. That is no call for help.
    const bool lacks_plan = agent.awaited != Awaited::nothing && !agent.place.removed &&
                            (agent.awaited == Awaited::plan || agent.limits.obstacle == Obstacle::borrowed) &&
                            agent.limits.obstacle != Obstacle::done && m_now - entry.active <= k_day_ms;
    entry.wants_start = session.idle && !session.superseded && !agent.limits.held && plan &&
                        plan->status == PlanStatus::approved && !plan->verdicts.empty() &&
                        plan->verdicts.back().time >= session.updated &&
                        m_now - plan->verdicts.back().time <= k_day_ms;
    entry.waits = entry.wants_verdict || entry.wants_start || lacks_plan || !entry.blockers.empty();
    if (!entry.waits && m_now - entry.active > k_day_ms) {
      return;
    }
    entry.title = board_line(plan && !title_of(*plan).empty() ? title_of(*plan)
                             : !session.first_prompt.empty()  ? session.first_prompt
                             : plan                           ? plan->name()
                                                              : session.id);
    entry.state = state_of_agent(entry, agent);
    entry.agent = agent;
    add(std::move(entry), session.worktree.empty() ? session.root : session.worktree);
  }

  void add_plan(const Plan& stored) {
    constexpr size_t k_most_lone_plans = 50;
    if (!waits(stored) || !is_first_sight(stored)) {
      return;
    }
    if (m_now - stored.updated > k_week_ms || m_lone_plans == k_most_lone_plans) {
      ++m_board.older_plans;
      return;
    }
    Plan plan;
    try {
      // It may have been changed or deleted since it was stored.
      plan = record_plan(m_store, stored.path).plan;
    } catch (const Error& error) {
      m_board.warnings.emplace_back(error.what());
    }
    if (!waits(plan)) {
      return;
    }
    ++m_lone_plans;
    add({.key = fmt::format("plan:{}", plan.path),
         .title = board_line(title_of(plan).empty() ? plan.name() : title_of(plan)),
         .state = "plan to review",
         .waits = true,
         .wants_verdict = true,
         .plan = plan,
         .active = plan.updated},
        plan.root);
  }

  Board finish() {
    std::set<int64_t> repositories;
    for (const std::string& root : m_roots) {
      if (const int64_t repository = repository_of_stored_root(m_store, root);
          repositories.insert(repository).second) {
        add_worklog_blockers(repository, root);
      }
    }
    std::ranges::stable_sort(m_board.entries, std::greater(),
                             [](const BoardEntry& entry) { return std::pair(entry.waits, entry.active); });
    return std::move(m_board);
  }

 private:
  bool waits(const Plan& plan) { return plan.is_open() && waits_for_person(m_store, plan, m_rules_of(plan)); }

  /// A plan's sessions, and its copies in other worktrees that have the same text, ask for one verdict.
  bool is_first_sight(const Plan& plan) {
    return m_plans.emplace(plan.id == 0 ? plan.path : std::to_string(plan.id), plan.essence).second;
  }

  void add_worklog_blockers(int64_t repository, const std::string& root) {
    const std::string oldest = local_date(m_now - k_week_ms);
    for (const Entry& blocker :
         WorklogRows(m_store, repository).entries(EntryKind::blocker, Selection::open)) {
      if (blocker.created >= oldest) {
        const std::string needs = blocker.detail("needs");
        add({.key = fmt::format("blocker:{}:{}", repository, blocker.id.number),
             .title = board_line(fmt::format("{}: {}", blocker.id.text(), blocker.title)),
             .state = "blocker",
             .waits = true,
             .blockers = needs.empty() ? std::vector<std::string>() : std::vector{board_line(needs)}},
            root);
      }
    }
  }

  void add(BoardEntry entry, const std::string& folder) {
    const auto [names, is_new] = m_names.try_emplace(folder);
    try {
      names->second = is_new ? place_names(folder) : names->second;
    } catch (const Error& error) {
      m_board.warnings.emplace_back(error.what());
    }
    entry.names = names->second;
    if (!entry.agent) {
      entry.place = {.top = folder, .branch = entry.names.branch};
    }
    m_board.entries.push_back(std::move(entry));
  }

  Database& m_store;
  Board m_board;
  RulesOfPlans m_rules_of;
  int64_t m_now = now_ms();
  std::map<std::string, int64_t> m_calls = latest_calls();
  std::set<std::pair<std::string, std::string>> m_plans;
  size_t m_lone_plans = 0;
  std::set<std::string> m_roots;
  std::map<std::string, PlaceNames> m_names;
};

Board board_of_recent_sessions(Database& store, const Project& here, PlanList list) {
  std::vector<Session> sessions = sessions_changed_since(store, now_ms() - k_week_ms);
  std::map<std::string, std::string> directories;
  for (const KnownProject& project : known_projects(store)) {
    directories[project.root] = project.plans_directory;
  }
  for (Session& session : sessions) {
    if (session.parent.empty() && directories.contains(session.root)) {
      session.plan_path = plan_path_under(store, session, directories[session.root]);
    }
  }
  sort_latest_first(list.plans);
  Board board =
      board_of(store, here, describe_sessions(store, std::move(sessions), list.warnings), list.plans);
  std::ranges::move(list.warnings, std::back_inserter(board.warnings));
  return board;
}

}  // namespace

Board board_of(Database& store, const Project& here, const std::vector<SessionOverview>& sessions,
               const std::vector<Plan>& plans) {
  BoardMaker maker(store, here);
  for (const SessionOverview& agent : sessions) {
    maker.add_agent(agent);
  }
  for (const Plan& plan : plans) {
    maker.add_plan(plan);
  }
  return maker.finish();
}

Board board_everywhere(Database& store, const Project& here) {
  constexpr size_t k_most_plans = 500;
  return board_of_recent_sessions(store, here,
                                  {plans_changed_since(store, now_ms() - k_week_ms, k_most_plans)});
}

Board surveyed_board_everywhere(Database& store, const Project& here) {
  return board_of_recent_sessions(store, here, list_plans(store, here, true));
}

}  // namespace planguard
