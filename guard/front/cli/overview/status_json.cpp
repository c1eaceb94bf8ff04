#include "guard/front/cli/overview/status_json.hpp"

#include <algorithm>

#include "guard/front/cli/memory/worklog_summary.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/cli/verdicts/verdict_output.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

Json work_json(const Verification& work) {
  Json checks = Json::array();
  for (const Check& check : work.checks) {
    checks.push_back({{"command", check.run.command}, {"state", name_of(check.state)}});
  }
  return {{"planned", work.coverage.planned.size()},
          {"related", work.coverage.related.size()},
          {"unplanned", work.coverage.unplanned.size()},
          {"untouched", work.coverage.untouched.size()},
          {"denied", work.denied.size()},
          {"unproven", work.tasks.texts_where(&TaskReport::Entry::unproven).size()},
          {"checks", checks}};
}

Json session_json(const SessionOverview& entry) {
  const Session& session = entry.session;
  return {{"id", session.id},
          {"host", text_or_null(session.host)},
          {"agent", text_or_null(session.agent)},
          {"parent", text_or_null(session.parent)},
          {"mode", mode_of(entry.limits)},
          {"plan_file", text_or_null(session.plan_path)},
          {"handed_off", entry.limits.stage == Stage::building},
          {"held", entry.limits.held},
          {"awaits", text_or_null(std::string(name_of(entry.awaited)))},
          {"worktree", entry.place.top},
          {"branch", text_or_null(entry.place.branch)},
          {"verify", entry.work ? work_json(*entry.work) : Json()},
          {"updated_at", iso_time(session.updated)}};
}

Json board_entry_json(const BoardEntry& entry) {
  return {{"title", entry.title},
          {"state", entry.state},
          {"waits", entry.waits},
          {"blockers", entry.blockers},
          {"session", entry.agent ? Json(entry.agent->session.id) : Json()},
          {"host", text_or_null(entry.agent ? entry.agent->session.host : "")},
          {"plan_file", text_or_null(entry.plan ? entry.plan->path : "")},
          {"progress", entry.plan
                           ? Json{{"done", entry.plan->progress.done}, {"total", entry.plan->progress.total}}
                           : Json()},
          {"repository", text_or_null(entry.names.project)},
          {"worktree", text_or_null(entry.place.top)},
          {"branch", text_or_null(entry.place.branch)},
          {"active_at", entry.active == 0 ? Json() : Json(iso_time(entry.active))}};
}

Json unguarded_json(const UnguardedWorktree& worktree) {
  return {{"host", worktree.host}, {"path", worktree.path}, {"message", worktree.message}};
}

template <typename Item>
Json json_list(const std::vector<Item>& items, Json (*describe)(const Item&)) {
  Json list = Json::array();
  std::ranges::transform(items, std::back_inserter(list.elements()), describe);
  return list;
}

}  // namespace

Json board_json(const Board& board) {
  Json sessions = Json::array();
  for (const BoardEntry& entry : board.entries) {
    if (entry.agent) {
      sessions.push_back(session_json(*entry.agent));
    }
  }
  return {{"board", json_list(board.entries, board_entry_json)},
          {"older_waiting_plans", board.older_plans},
          {"sessions", sessions},
          {"warnings", board.warnings}};
}

Json overview_json(const Overview& overview) {
  Json document = {{"project", overview.project.root},
                   {"plans_directory", overview.project.policy.plans_directory},
                   {"watcher",
                    {{"running", overview.watcher.running},
                     {"summary", overview.watcher.summary},
                     {"unfinished_handoffs", overview.unfinished_handoffs}}},
                   {"unguarded_worktrees", json_list(overview.unguarded, unguarded_json)},
                   {"board", json_list(overview.board.entries, board_entry_json)},
                   {"older_waiting_plans", overview.board.older_plans},
                   {"sessions", json_list(overview.sessions, session_json)},
                   {"plans", json_list(overview.list.plans, plan_json)},
                   {"warnings", overview.list.warnings},
                   {"denials", verdicts_json(overview.denials)}};
  document.update(memory_summary_json(overview.memory));
  return document;
}

}  // namespace planguard
