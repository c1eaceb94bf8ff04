#include "guard/front/cli/memory/worklog.hpp"

#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/memory/worklog_summary.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

int summarise(const Arguments& arguments) {
  Memory memory = memory_here();
  if (arguments.json()) {
    print_json(memory_summary_json(memory.overview()));
  } else {
    print_line("Worklog of " + printable(memory.root()));
    print_memory_summary(memory.overview());
  }
  return k_exit_ok;
}

WorklogImport import_with_progress(const std::string& folder) {
  ProgressLine progress("Importing");
  return memory_here().import_files(folder, [&](size_t done, size_t total) { progress.update(done, total); });
}

int import_entries(const Arguments& arguments) {
  const auto [reading, report] = import_with_progress(folder_operand(arguments));
  std::vector<std::string> warnings = reading.warnings;
  warnings.insert(warnings.end(), report.warnings.begin(), report.warnings.end());
  if (arguments.json()) {
    print_json({{"added", report.added},
                {"updated", report.updated},
                {"unchanged", report.unchanged},
                {"warnings", warnings}});
  } else {
    print_line(fmt::format("Imported the worklog: {} added, {} updated, {} unchanged.", report.added,
                           report.updated, report.unchanged));
    for (const std::string& warning : warnings) {
      print_note("warning: " + printable(warning));
    }
  }
  flush_output();
  reading.fail_if_incomplete();
  return k_exit_ok;
}

int export_entries(const Arguments& arguments) {
  Memory memory = memory_here();
  const std::vector<std::string> files =
      memory.export_files(folder_operand(arguments), arguments.has("--force"));
  if (arguments.json()) {
    print_json({{"files", files}});
    return k_exit_ok;
  }
  for (const std::string& file : files) {
    print_line("Wrote " + printable(short_path(file, memory.root(), home_directory())));
  }
  return k_exit_ok;
}

}  // namespace

Memory memory_here() {
  return {working_directory(), "cli"};
}

std::string folder_operand(const Arguments& arguments) {
  const std::optional<std::string> folder = arguments.value("DIR");
  return folder ? join_path(working_directory(), *folder) : "";
}

Json entries_json(const std::vector<Entry>& entries) {
  Json list = Json::array();
  for (const Entry& entry : entries) {
    list.push_back(entry_json(entry));
  }
  return list;
}

Commands worklog_commands() {
  const Parameter folder{"DIR", "", "The folder (default: .worklog in the project)"};
  const Commands exchange = {
      {"worklog import",
       "Read .worklog/ files from opencode-worklog or a teammate's export; safe to repeat",
       {folder},
       import_entries},
      {"worklog export",
       "Write the worklog as .worklog/ files that a team can commit",
       {folder, {"--force", "", "Overwrite files that planguard did not write, or that were edited since"}},
       export_entries},
  };
  Commands commands = {{"worklog", "The repository's todos, blockers, decisions and daily log"},
                       {"worklog status", "Show what is open", {}, summarise}};
  for (const Commands& group : {worklog_entry_commands(), worklog_day_commands(), exchange}) {
    commands.insert(commands.end(), group.begin(), group.end());
  }
  return commands;
}

}  // namespace planguard
