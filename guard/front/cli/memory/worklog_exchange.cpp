#include "guard/front/cli/memory/worklog_exchange.hpp"

#include "guard/front/cli/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/exchange/worklog_files.hpp"
#include "watch/exchange/worklog_merge.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/links.hpp"
#include "watch/project/project.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

std::string folder_of(const Arguments& arguments, const std::string& root) {
  return real_path(join_path(working_directory(), arguments.value("DIR").value_or(root + "/.worklog")));
}

int import_worklog(const Arguments& arguments) {
  const std::string root = find_project_root(working_directory());
  const std::string folder = folder_of(arguments, root);
  const WorklogReading reading = read_worklog_folder(folder);
  Database store = open_store(StoreAccess::write);
  MergeReport report;
  {
    ProgressLine progress("Importing");
    report = merge_entries(store, root, folder, reading.entries,
                           [&](size_t done) { progress.update(done, reading.entries.size()); });
  }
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

int export_files(const Arguments& arguments) {
  const std::string root = find_project_root(working_directory());
  Database store = open_store(StoreAccess::write);
  const std::vector<std::string> files =
      export_worklog(store, root, folder_of(arguments, root), arguments.has("--force"));
  if (arguments.json()) {
    print_json({{"files", files}});
    return k_exit_ok;
  }
  for (const std::string& file : files) {
    print_line("Wrote " + printable(short_path(file, root, home_directory())));
  }
  return k_exit_ok;
}

}  // namespace

Commands worklog_exchange_commands() {
  const Parameter folder{"DIR", "", "The folder (default: .worklog in the project)"};
  return {
      {"worklog import",
       "Read .worklog/ files from opencode-worklog or a teammate's export; safe to repeat",
       {folder},
       import_worklog,
       true},
      {"worklog export",
       "Write the worklog as .worklog/ files that a team can commit",
       {folder, {"--force", "", "Overwrite files that planguard did not write, or that were edited since"}},
       export_files,
       true},
  };
}

}  // namespace planguard
