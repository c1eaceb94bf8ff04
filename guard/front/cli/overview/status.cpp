#include <algorithm>
#include <set>

#include "guard/app/overview/overview.hpp"
#include "guard/app/plans/wording.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/memory/worklog_summary.hpp"
#include "guard/front/cli/overview/status_board.hpp"
#include "guard/front/cli/overview/status_json.hpp"
#include "guard/front/cli/verdicts/verdict_output.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/terminal.hpp"

namespace planguard {
namespace {

// So that it all fits on one screen.
constexpr size_t k_most_plans = 4;

using Table = std::vector<std::vector<std::string>>;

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

void print_team(const std::vector<TeamNews>& team) {
  if (!team.empty()) {
    print_heading("Your team");
  }
  for (const auto& [plan, lines] : team) {
    print_line("  " + printable(plan));
    for (const std::string& line : lines) {
      print_line("    " + printable(line));
    }
  }
}

void print_work(const Board& board) {
  Table table{{"SESSION", "FILES"}};
  for (const BoardEntry& entry : board.entries) {
    if (entry.agent && entry.agent->work) {
      table.push_back({entry.agent->session.id, counts_text(*entry.agent->work)});
    }
  }
  print_section("Work against the plan (planguard plans verify --session ID)", table);
}

void print_other_plans(const Overview& overview) {
  std::set<std::pair<int64_t, std::string>> shown;
  for (const BoardEntry& entry : overview.board.entries) {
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

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    print_note("planguard: skipped: " + printable(warning));
  }
}

Board current_board(const Arguments& arguments, const Project& here) {
  Database store = store_for(Purpose::read);
  return arguments.has("--all") ? surveyed_board_everywhere(store, here) : board_of_repository(store, here);
}

void show_board(const Arguments& arguments, const Board& board, const Project& here) {
  if (arguments.json()) {
    print_json(board_json(board));
    return;
  }
  print_board(board, here);
  if (board.entries.empty()) {
    print_line("\nNothing waits for you, and no agent has been at work in the last day.");
  }
  print_warnings(board.warnings);
}

/// A terminal is drawn afresh. A pipe gets the board again when it has changed.
[[noreturn]] void watch_board(const Arguments& arguments) {
  constexpr int k_rest_for_work = 20;
  const bool redraws = is_terminal(Stream::output) && !arguments.json();
  const Project first = load_current_project();
  for (std::string shown;;) {
    const Instant start = instant_now();
    Project here = first;
    Board board;
    try {
      here = load_current_project();
      board = current_board(arguments, here);
    } catch (const Error& error) {
      board.warnings.emplace_back(error.what());  // A policy that is being edited, or a busy store.
    }
    const std::string state = json_text(board_json(board));
    if (std::exchange(shown, state) != state || redraws) {
      const auto waiting = std::ranges::count_if(board.entries, &BoardEntry::waits);
      print(redraws ? fmt::format("\x1b[H\x1b[J{} waiting. Ctrl-C ends this.\n", waiting) : "");
      show_board(arguments, board, here);
      flush_output();
    }
    sleep_for(std::clamp(std::chrono::duration_cast<Milliseconds>(instant_now() - start) * k_rest_for_work,
                         Milliseconds(1000), Milliseconds(10'000)));
  }
}

int run_status(const Arguments& arguments) {
  if (arguments.has("--watch")) {
    watch_board(arguments);
  }
  if (arguments.has("--all")) {
    const Project here = load_current_project();
    show_board(arguments, current_board(arguments, here), here);
    return k_exit_ok;
  }
  const Overview overview = current_overview();
  if (arguments.json()) {
    print_json(overview_json(overview));
    return k_exit_ok;
  }
  print_project(overview);
  if (overview.sessions.empty()) {
    print_line("\nNo session has called planguard here yet. `planguard doctor` checks the wiring.");
  }
  print_board(overview.board, overview.project);
  print_team(overview.team);
  print_work(overview.board);
  print_other_plans(overview);
  print_denials(overview);
  print_memory_summary(overview.memory);
  print_warnings(overview.list.warnings);
  return k_exit_ok;
}

}  // namespace

Commands status_commands() {
  return {{"status",
           "Show who waits for you, and the repository's agents, plans, recent denials and worklog",
           {{"--all", "", "Show only the agents and what waits, in every repository"},
            {"--watch", "", "Show only those, and keep them up to date"}},
           run_status}};
}

}  // namespace planguard
