#include <algorithm>

#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/memory/worklog_summary.hpp"
#include "guard/front/output/output.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/cli/verdicts/verdict_output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/daemon/control.hpp"
#include "watch/daemon/handoff/runs.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/catalog.hpp"
#include "watch/plans/session_plan.hpp"

namespace planguard {
namespace {

// So that it all fits on one screen.
constexpr size_t k_most_sessions = 6;
constexpr size_t k_most_plans = 4;
constexpr size_t k_most_denials = 4;

using Table = std::vector<std::vector<std::string>>;

struct Overview {
  Project project;
  std::vector<Session> sessions;
  /// The latest first.
  PlanList list;
  std::vector<LoggedVerdict> denials;
  WatcherHealth watcher;
  size_t unfinished_handoffs = 0;

  const Plan* plan_at(const std::string& path) const {
    const auto found = std::find_if(list.plans.begin(), list.plans.end(),
                                    [&](const Plan& plan) { return plan.path == path; });
    return found == list.plans.end() ? nullptr : &*found;
  }
};

Overview overview_of(Database& store) {
  Overview overview{load_current_project()};
  const Project& project = overview.project;
  ProgressLine progress("Reading plans");
  overview.list =
      list_plans(store, project, false, [&](size_t done, size_t total) { progress.update(done, total); });
  std::stable_sort(overview.list.plans.begin(), overview.list.plans.end(),
                   [](const Plan& a, const Plan& b) { return a.updated > b.updated; });
  overview.sessions = sessions_of_project(store, project.root);
  for (Session& session : overview.sessions) {
    session.plan_path = plan_path_under(store, session, project.policy.plans_directory);
  }
  overview.denials = latest_verdicts({.root = project.root, .denied_only = true}, k_most_denials);
  overview.watcher = watcher_health();
  overview.unfinished_handoffs = runs_needing_attention(store).size();
  return overview;
}

std::string mode_of(const Session& session) {
  return session.phase == Phase::planning ? "planning" : "building";
}

void print_as_json(Database& store, const Overview& overview) {
  Json sessions = Json::array();
  for (const Session& session : overview.sessions) {
    sessions.push_back({{"id", session.id},
                        {"host", text_or_null(session.host)},
                        {"agent", text_or_null(session.agent)},
                        {"mode", mode_of(session)},
                        {"plan_file", text_or_null(session.plan_path)},
                        {"handed_off", session.phase == Phase::handed_off},
                        {"updated_at", iso_time(session.updated)}});
  }
  Json plans = Json::array();
  std::transform(overview.list.plans.begin(), overview.list.plans.end(), std::back_inserter(plans.elements()),
                 plan_json);
  Json document = {{"project", overview.project.root},
                   {"plans_directory", overview.project.policy.plans_directory},
                   {"watcher",
                    {{"running", overview.watcher.running},
                     {"summary", overview.watcher.summary},
                     {"unfinished_handoffs", overview.unfinished_handoffs}}},
                   {"sessions", sessions},
                   {"plans", plans},
                   {"warnings", overview.list.warnings},
                   {"denials", verdicts_json(overview.denials)}};
  document.update(worklog_summary_json(store, overview.project.root));
  print_json(document);
}

void print_section(std::string_view title, const Table& table, size_t total, std::string_view where_more) {
  if (table.size() > 1) {
    print_line(fmt::format("\n{}", coloured(title, Colour::bold)));
    print_table(table, "  ");
  }
  if (total + 1 > table.size()) {
    print_line(fmt::format("  and {} more: planguard {}", total + 1 - table.size(), where_more));
  }
}

std::string status_text(const Plan& plan) {
  const bool lapsed = plan.approved_version > 0 && plan.status == PlanStatus::draft;
  return fmt::format("{}{}", name_of(plan.status), lapsed ? " (was approved)" : "");
}

void print_sessions_and_plans(const Overview& overview) {
  Table sessions{{"SESSION", "AGENT", "MODE", "PLAN", "STATUS", "TASKS"}};
  std::vector<const Plan*> shown;
  for (size_t at = 0; at < std::min(k_most_sessions, overview.sessions.size()); ++at) {
    const Session& session = overview.sessions[at];
    const Plan* plan = shown.emplace_back(overview.plan_at(session.plan_path));
    sessions.push_back({session.id, session.agent,
                        session.phase == Phase::handed_off ? "handed off" : mode_of(session),
                        plan != nullptr ? plan->name() : "", plan != nullptr ? status_text(*plan) : "",
                        plan != nullptr ? progress_text(*plan) : ""});
  }
  print_section("Sessions", sessions, overview.sessions.size(), "status --json");

  Table plans{{"PLAN", "STATUS", "TASKS", "TITLE"}};
  size_t others = 0;
  for (const Plan& plan : overview.list.plans) {
    if (std::find(shown.begin(), shown.end(), &plan) == shown.end() && ++others <= k_most_plans) {
      plans.push_back({plan.name(), status_text(plan), progress_text(plan),
                       shorten(plan.title.empty() ? plan.heading : plan.title, 50)});
    }
  }
  print_section("Other plans", plans, others, "plans list");
}

int run_status(const Arguments& arguments) {
  Database store = open_store(StoreAccess::write_if_possible);
  const Overview overview = overview_of(store);
  if (arguments.json()) {
    print_as_json(store, overview);
    return k_exit_ok;
  }
  const Project& project = overview.project;
  print_line("Project  " + printable(short_path(project.root, "/", project.home)));
  print_line("Plans    " + printable(short_path(project.policy.plans_directory, project.root, project.home)));
  print_line("Watcher  " + printable(overview.watcher.summary));
  if (const size_t count = overview.unfinished_handoffs; count > 0) {
    print_line(fmt::format("         {}{} not succeeded: planguard watch status", count,
                           count == 1 ? " handoff command has" : " handoff commands have"));
  }
  if (overview.sessions.empty()) {
    print_line("\nNo session has called planguard here yet. `planguard doctor` checks the wiring.");
  }
  print_sessions_and_plans(overview);
  Table denials{{"WHEN", "AGENT", "RULE", "CALL"}};
  for (const LoggedVerdict& denial : overview.denials) {
    denials.push_back({local_time(denial.time), denial.agent, denial.rule,
                       shorten(verdict_subject(denial, project.root), 60)});
  }
  print_section("Recent denials", denials, 0, "");
  print_worklog_summary(store, project.root);
  for (const std::string& warning : overview.list.warnings) {
    print_note("planguard: skipped: " + printable(warning));
  }
  return k_exit_ok;
}

}  // namespace

Commands status_commands() {
  return {{"status",
           "Show the project's sessions, plans, recent denials and worklog, and the watcher's health",
           {},
           run_status}};
}

}  // namespace planguard
