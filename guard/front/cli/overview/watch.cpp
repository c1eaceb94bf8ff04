
#include <array>

#include "guard/app/watcher/watching.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/daemon/event_feed.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/terminal.hpp"

namespace planguard {
namespace {

constexpr Milliseconds k_longest_timing = std::chrono::hours(24 * 365);

constexpr std::array<std::pair<std::string_view, Milliseconds Timings::*>, 8> k_timings = {{
    {"settle", &Timings::settle},
    {"grace", &Timings::grace},
    {"patience", &Timings::patience},
    {"rescan", &Timings::rescan},
    {"poll", &Timings::poll},
    {"idle", &Timings::idle},
    {"retry", &Timings::retry},
    {"stale", &Timings::stale},
}};

std::string timing_names() {
  std::vector<std::string> names;
  names.reserve(k_timings.size());
  for (const auto& [name, field] : k_timings) {
    names.emplace_back(name);
  }
  return join(names, ", ");
}

Timings timings_from(const Arguments& arguments) {
  Timings timings;
  for (const std::string& setting : arguments.values("--timing")) {
    const auto parts = split(setting, '=');
    const auto known =
        std::ranges::find(k_timings, parts.front(), [](const auto& timing) { return timing.first; });
    const Milliseconds value(parts.size() == 2 ? parse_integer(parts.back()).value_or(0) : 0);
    if (known == k_timings.end() || value.count() < 1 || value > k_longest_timing) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("--timing {} is not NAME=MS. Give one of {} and from 1 millisecond to a year, "
                              "as in --timing poll=500",
                              setting, timing_names()));
    }
    timings.*(known->second) = value;
  }
  return timings;
}

Json runs_json(const std::vector<HandoffRun>& runs) {
  Json list = Json::array();
  for (const HandoffRun& run : runs) {
    list.push_back({{"seq", run.seq},
                    {"path", run.path},
                    {"state", run.state},
                    {"attempts", run.attempts},
                    {"outcome", text_or_null(run.outcome)}});
  }
  return list;
}

void print_scan(const ScanReport& report) {
  for (const ScanReport::Change& change : report.changes) {
    print_line(change.deleted ? fmt::format("Recorded the deletion of {}", printable(change.path))
               : change.returned
                   ? fmt::format("Found version {} at {}", change.version, printable(change.path))
                   : fmt::format("Recorded version {} of {}", change.version, printable(change.path)));
  }
  if (report.changes.empty()) {
    print_line("Nothing new to record.");
  }
  for (const HandoffRun& run : report.handoffs) {
    if (run.state == k_run_done) {
      print_line(fmt::format("Ran handoff.run for {}", printable(run.path)));
    }
  }
}

int run_once(const Arguments& arguments) {
  const ScanReport report = [&] {
    ProgressLine progress("Recording plans");
    return scan_from_here(timings_from(arguments),
                          [&](size_t done, size_t total) { progress.update(done, total); });
  }();
  if (arguments.json()) {
    Json changes = Json::array();
    for (const ScanReport::Change& change : report.changes) {
      changes.push_back({{"type", change.deleted    ? "plan.deleted"
                                  : change.returned ? "plan.status"
                                                    : "plan.changed"},
                         {"path", change.path},
                         {"version", change.version}});
    }
    print_json(
        {{"changes", changes}, {"handoffs", runs_json(report.handoffs)}, {"warnings", report.warnings}});
  } else {
    print_scan(report);
    for (const std::string& warning : report.warnings) {
      print_note("warning: " + warning);
    }
  }
  return report.failed ? k_exit_error : k_exit_ok;
}

int run_watch(const Arguments& arguments) {
  if (arguments.has("--once")) {
    return run_once(arguments);
  }
  const ServiceOptions options{.autostarted = arguments.has("--autostarted"),
                               .portable = arguments.has("--portable"),
                               .timings = timings_from(arguments),
                               .echo = print_note};
  if (watch_from_here(options)) {
    return k_exit_ok;
  }
  const int pid = watcher_health().pid;
  print_note(fmt::format(
      "a watcher is already running{} and covers this project too. `planguard watch stop` ends it",
      pid != 0 ? fmt::format(" as pid {}", pid) : ""));
  if (arguments.json()) {
    print_json({{"already_running", true}, {"pid", pid}});
  }
  return k_exit_ok;
}

int run_watch_status(const Arguments& arguments) {
  const auto [health, log_path, runs, store_problem] = watcher_status();
  const WatcherReport& report = health.report;
  if (arguments.json()) {
    print_json({{"running", health.running},
                {"pid", health.pid != 0 ? Json(health.pid) : Json()},
                {"ready", report.ready},
                {"started", report.started != 0 ? Json(iso_time(report.started)) : Json()},
                {"source", text_or_null(report.source)},
                {"directories", report.directories},
                {"problem", text_or_null(report.problem.empty() ? store_problem : report.problem)},
                {"log", log_path},
                {"handoffs", runs_json(runs)}});
    return k_exit_ok;
  }
  print_line("Watcher: " + printable(health.summary));
  if (report.started != 0) {
    print_line("Started: " + local_time(report.started));
  }
  print_line("Log:     " + printable(log_path));
  if (!store_problem.empty()) {
    print_line("Store:   " + printable(store_problem));
  }
  if (!runs.empty()) {
    std::vector<std::vector<std::string>> rows = {{"EVENT", "STATE", "TIME", "PLAN", "OUTCOME"}};
    for (const HandoffRun& run : runs) {
      rows.push_back({fmt::format("{}", run.seq), run.state, local_time(run.due), run.path, run.outcome});
    }
    print_line("\nHandoff commands that have not succeeded:");
    print_table(rows, "  ");
  }
  if (!health.running) {
    print_line(
        "\n`planguard watch` starts it, and so does the next hook call unless watch.autostart is off.");
  }
  return k_exit_ok;
}

int run_stop(const Arguments& arguments) {
  const bool stopped = stop_watching();
  if (arguments.json()) {
    print_json({{"stopped", stopped}});
  } else {
    print_line(stopped ? "Stopped the watcher." : "The watcher is not running.");
  }
  return k_exit_ok;
}

void print_events(const std::vector<Event>& events) {
  for (const Event& event : events) {
    print_line(printable_json(event_json(event)));
  }
  flush_output();
}

int run_events(const Arguments& arguments) {
  const int64_t since = arguments.number("--since").value_or(0);
  if (arguments.has("--follow")) {
    follow_events(since, k_standard_output, print_events);
  } else if (arguments.json()) {
    Json list = Json::array();
    read_events(since, [&](const std::vector<Event>& events) {
      for (const Event& event : events) {
        list.push_back(parse_json(event_json(event), "an event"));
      }
    });
    print_json({{"events", std::move(list)}});
  } else {
    read_events(since, print_events);
  }
  return k_exit_ok;
}

}  // namespace

Commands watch_commands() {
  return {
      {.name = "watch",
       .summary = "Record every change to a plan and run handoff commands, until stopped",
       .parameters = {{"--once", "", "Scan once, run the handoff commands that are due, and exit"},
                      {"--portable", "", "Use libuv's file events and polling instead of inotify"},
                      {"--autostarted", "", "Exit when long idle, as when a hook starts it"},
                      {.name = "--timing",
                       .value_name = "NAME=MS",
                       .help = "Change a wait: " + timing_names(),
                       .repeatable = true}},
       .run = run_watch},
      {.name = "watch status",
       .summary = "Show the watcher's health and its handoff commands",
       .run = run_watch_status},
      {.name = "watch stop", .summary = "Stop the watcher", .run = run_stop},
      {.name = "events",
       .summary = "Print what happened to plans, as JSON lines",
       .parameters = {{"--since", "SEQ", "Only the events after this one"},
                      {"--follow", "", "Keep printing new events"}},
       .run = run_events},
  };
}

}  // namespace planguard
