#include <algorithm>
#include <set>

#include "guard/app/overview/overview.hpp"
#include "guard/app/plans/wording.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/memory/worklog_summary.hpp"
#include "guard/front/cli/overview/status_json.hpp"
#include "guard/front/cli/verdicts/verdict_output.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

// So that it all fits on one screen.
constexpr size_t k_most_plans = 4;
constexpr size_t k_most_waiting = 3;

using Table = std::vector<std::vector<std::string>>;
using Sessions = std::vector<SessionOverview>;

Overview current_overview() {
  Database store = store_for(Purpose::read);
  ProgressLine progress("Reading plans");
  return overview_of(store, load_current_project(),
                     [&](size_t done, size_t total) { progress.update(done, total); });
}

void print_heading(std::string_view title) {
  print_line(fmt::format("\n{}", coloured(title, Colour::bold)));
}

void print_section(std::string_view title, const Table& table, size_t total = 0,
                   std::string_view where_more = "", std::optional<size_t> fold = std::nullopt) {
  if (table.size() > 1) {
    print_heading(title);
    print_table(table, "  ", fold);
  }
  if (total + 1 > table.size()) {
    print_line(fmt::format("  and {} more: planguard {}", total + 1 - table.size(), where_more));
  }
}

void print_project(const Overview& overview) {
  const Project& project = overview.project;
  print_line("Project  " + printable(short_path(project.root, "/", project.home)));
  print_line("Plans    " + printable(short_path(project.policy.plans_directory, project.root, project.home)));
  print_line("Watcher  " + printable(overview.watcher.summary));
  if (const size_t count = overview.unfinished_handoffs; count > 0) {
    print_line(fmt::format("         {}{} not succeeded: planguard watch status", count,
                           count == 1 ? " handoff command has" : " handoff commands have"));
  }
  if (!overview.unguarded.empty()) {
    print_heading("Unguarded worktrees");
  }
  for (const UnguardedWorktree& worktree : overview.unguarded) {
    print_line("  " + coloured(printable(worktree.message), Colour::yellow));
  }
}

std::string_view stage_in_words(const SessionOverview& entry) {
  return entry.limits.held                       ? "held"
         : entry.limits.stage == Stage::building ? "handed off"
                                                 : mode_of(entry.limits);
}

/// "~/shop-cache (add-cache)"
std::string workplace_in_words(const Workplace& place, const Project& project) {
  const std::string folder =
      short_path(place.top, place.top == project.top ? "/" : project.top, project.home);
  const std::string_view note = place.removed ? std::string_view("removed") : place.branch;
  return note.empty() ? folder : fmt::format("{} ({})", folder, note);
}

void print_sessions(const Overview& overview, const Sessions& current) {
  const Project& project = overview.project;
  const bool has_worktrees = std::ranges::any_of(current, [&](const SessionOverview& entry) {
    return entry.place.top != project.top || !entry.place.branch.empty();
  });
  constexpr int k_plan_columns = 3;
  Table table{{"SESSION", "AGENT", "MODE", "PLAN", "STATUS", "TASKS"}};
  if (has_worktrees) {
    table.front().insert(table.front().end() - k_plan_columns, "WORKTREE");
  }
  for (const SessionOverview& entry : current) {
    const std::optional<Plan>& plan = entry.plan;
    table.push_back({entry.session.id, entry.session.agent, std::string(stage_in_words(entry)),
                     plan ? plan->name() : "", plan ? status_text(*plan) : "",
                     plan ? progress_text(*plan) : ""});
    if (has_worktrees) {
      table.back().insert(table.back().end() - k_plan_columns, workplace_in_words(entry.place, project));
    }
  }
  print_section("Sessions", table, overview.sessions.size(), "status --json",
                table.front().size() - k_plan_columns);
}

/// By session, which names one plan from any folder.
void print_wait(const SessionOverview& entry) {
  const std::string session = "--session " + shell_quoted(entry.session.id);
  print_line(printable(fmt::format("  {} {}:", entry.session.id, awaited_in_words(entry.limits))));
  const auto print_command = [&](std::string_view verb) {
    print_line(coloured(printable(fmt::format("    planguard plans {} {}", verb, session)), Colour::cyan));
  };
  if (entry.limits.obstacle == Obstacle::borrowed && entry.plan) {
    print_command("use " + shell_quoted(entry.plan->name()));
  } else if (entry.awaited == Awaited::plan) {
    print_command("use NAME");
  } else {
    print_command("show");
    print_command("approve");
  }
  if (entry.awaited != Awaited::review) {
    print_command("release");
  }
}

void print_waits(const Sessions& current) {
  size_t waiting = 0;
  for (const SessionOverview& entry : current) {
    if (entry.awaited == Awaited::nothing) {
      continue;
    }
    if (++waiting == 1) {
      print_heading("Waiting for you");
    }
    if (waiting <= k_most_waiting) {
      print_wait(entry);
    } else {
      print_line(printable(fmt::format("  {} {}.", entry.session.id, awaited_in_words(entry.limits))));
    }
  }
}

void print_work(const Sessions& current) {
  Table table{{"SESSION", "FILES"}};
  for (const SessionOverview& entry : current) {
    if (entry.work) {
      table.push_back({entry.session.id, counts_text(*entry.work)});
    }
  }
  print_section("Work against the plan (planguard plans verify --session ID)", table);
}

void print_other_plans(const Overview& overview, const Sessions& current) {
  std::set<std::pair<int64_t, std::string>> shown;
  for (const SessionOverview& entry : current) {
    if (entry.plan) {
      shown.emplace(entry.plan->id, entry.plan->name());
    }
  }
  Table plans{{"PLAN", "STATUS", "TASKS", "TITLE"}};
  size_t others = 0;
  for (const Plan& plan : overview.list.plans) {
    if (!shown.contains({plan.id, plan.name()}) && ++others <= k_most_plans) {
      plans.push_back({plan.name(), status_text(plan), progress_text(plan), shorten(title_of(plan), 50)});
    }
  }
  print_section("Other plans", plans, others, "plans list", plans.front().size() - 1);
}

void print_denials(const Overview& overview) {
  Table denials{{"WHEN", "AGENT", "RULE", "CALL"}};
  for (const LoggedVerdict& denial : overview.denials) {
    denials.push_back({local_time(denial.time), denial.agent, denial.rule,
                       shorten(verdict_subject(denial, overview.project.root), 60)});
  }
  print_section("Recent denials", denials, 0, "", denials.front().size() - 1);
}

int run_status(const Arguments& arguments) {
  const Overview overview = current_overview();
  if (arguments.json()) {
    print_json(overview_json(overview));
    return k_exit_ok;
  }
  Sessions current;
  std::ranges::copy_if(overview.sessions, std::back_inserter(current), &SessionOverview::is_current);
  print_project(overview);
  if (current.empty()) {
    print_line("\nNo session has called planguard here yet. `planguard doctor` checks the wiring.");
  }
  print_sessions(overview, current);
  print_waits(current);
  print_work(current);
  print_other_plans(overview, current);
  print_denials(overview);
  print_memory_summary(overview.memory);
  for (const std::string& warning : overview.list.warnings) {
    print_note("planguard: skipped: " + printable(warning));
  }
  return k_exit_ok;
}

}  // namespace

Commands status_commands() {
  return {{"status",
           "Show the repository's sessions, plans, recent denials and worklog, and the watcher's health",
           {},
           run_status}};
}

}  // namespace planguard
