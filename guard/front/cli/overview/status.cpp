#include <algorithm>
#include <set>

#include "guard/app/overview/overview.hpp"
#include "guard/app/plans/wording.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/memory/worklog_summary.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/cli/verdicts/verdict_output.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

// So that it all fits on one screen.
constexpr size_t k_most_sessions = 6;
constexpr size_t k_most_plans = 4;

using Table = std::vector<std::vector<std::string>>;

Overview current_overview(Database& store) {
  ProgressLine progress("Reading plans");
  return overview_of(store, load_current_project(),
                     [&](size_t done, size_t total) { progress.update(done, total); });
}

void print_as_json(Database& store, const Overview& overview) {
  Json sessions = Json::array();
  for (const SessionOverview& entry : overview.sessions) {
    const Session& session = entry.session;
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

void print_sessions_and_plans(const Overview& overview) {
  Table sessions{{"SESSION", "AGENT", "MODE", "PLAN", "STATUS", "TASKS"}};
  std::set<std::string> shown;
  for (size_t at = 0; at < std::min(k_most_sessions, overview.sessions.size()); ++at) {
    const auto& [session, plan] = overview.sessions[at];
    shown.insert(session.plan_path);
    sessions.push_back({session.id, session.agent,
                        std::string(session.phase == Phase::handed_off ? "handed off" : mode_of(session)),
                        plan ? plan->name() : "", plan ? status_text(*plan) : "",
                        plan ? progress_text(*plan) : ""});
  }
  print_section("Sessions", sessions, overview.sessions.size(), "status --json");

  Table plans{{"PLAN", "STATUS", "TASKS", "TITLE"}};
  size_t others = 0;
  for (const Plan& plan : overview.list.plans) {
    if (!shown.contains(plan.path) && ++others <= k_most_plans) {
      plans.push_back({plan.name(), status_text(plan), progress_text(plan), shorten(title_of(plan), 50)});
    }
  }
  print_section("Other plans", plans, others, "plans list");
}

int run_status(const Arguments& arguments) {
  Database store = open_store(StoreAccess::write_if_possible);
  const Overview overview = current_overview(store);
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
