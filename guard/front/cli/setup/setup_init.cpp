#include <algorithm>

#include "guard/app/setup/init.hpp"
#include "guard/app/setup/workflows.hpp"
#include "guard/front/cli/setup/setup.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

Json workflows_json() {
  Json list = Json::array();
  for (const Workflow& workflow : workflows_to_set_up(working_directory())) {
    list.push_back({{"workflow", workflow.title}, {"policy", workflow.policy()}});
  }
  return list;
}

void print_workflows() {
  for (const Workflow& workflow : workflows_to_set_up(working_directory())) {
    print(fmt::format(
        "\nThis project uses {} ({}/). To review its plans and hold Build until you approve, put this "
        "in .planguard.yaml:\n\n{}",
        workflow.title, workflow.trace, workflow.policy()));
  }
}

int list_hosts(const Arguments& arguments) {
  const Site site = site_around(working_directory(), arguments.has("--global"));
  Json hosts = Json::array();
  std::vector<std::vector<std::string>> rows = {{"HOST", "FOUND", "WIRED", "TO WIRE IT"}};
  for (const auto& [identity, trace, wired] : find_hosts(site.root)) {
    hosts.push_back({{"host", identity.host}, {"title", identity.title}, {"found", trace}, {"wired", wired}});
    rows.push_back({std::string(identity.title), short_path(trace, site.root, site.home), join(wired, ", "),
                    init_command(identity.host, site)});
  }
  if (arguments.json()) {
    print_json({{"hosts", hosts}, {"suggested_policies", workflows_json()}});
    return k_exit_ok;
  }
  if (hosts.empty()) {
    print_line(
        "Found no host on PATH or by its settings folder. To wire one up anyway, see: planguard init --help");
  } else {
    print_table(rows);
  }
  print_workflows();
  return k_exit_ok;
}

std::string outcome_of(const Arguments& arguments, const InitResult& result) {
  const std::string_view title = result.identity.title;
  const std::string where = result.site.global              ? "globally"
                            : arguments.has("--everywhere") ? "in " + printable(result.site.root)
                                                            : "in this project";
  const bool removing = arguments.has("--remove");
  if (result.files.empty()) {
    return fmt::format("{}{}{}. Nothing changed.", title, removing ? " is not wired " : " is already wired ",
                       where);
  }
  if (arguments.has("--dry-run")) {
    return "This was a dry run. Nothing changed.";
  }
  return removing
             ? fmt::format("{} is no longer wired {}. Your policy, plans and history stay.", title, where)
             : fmt::format("{} is wired {}. Restart it, and check with: planguard doctor", title, where);
}

Json files_json(const std::vector<FileChange>& changes) {
  Json files = Json::array();
  for (const FileChange& change : changes) {
    files.push_back({{"action", change.action()}, {"path", change.path}});
  }
  return files;
}

void print_files(const std::vector<FileChange>& changes, const Site& site, bool dry_run) {
  for (const FileChange& change : changes) {
    print_line(fmt::format("{}{}{}{}", dry_run ? "would " : "", change.action(), dry_run ? " " : "d ",
                           printable(short_path(change.path, site.root, site.home))));
  }
}

Json result_json(const InitResult& result, bool dry_run) {
  return {{"host", result.identity.host},
          {"scope", result.site.global ? "global" : "project"},
          {"root", result.site.root},
          {"dry_run", dry_run},
          {"changes", files_json(result.files)},
          {"notes", result.notes}};
}

/// For someone who means to be rid of planguard.
void print_what_stays(const std::vector<WiredPlace>& places) {
  print("\n");
  for (const auto& [place, hosts] : places) {
    print_line(fmt::format("Still wired: {} ({})", printable(place), join(hosts, ", ")));
  }
  print(places.empty() ? "" : "To unwire those too, run: planguard init --remove --everywhere\n");
  print_line(
      fmt::format("The store, with the history of your plans, stays in {}", printable(data_directory())));
}

int wire_hosts(const Arguments& arguments) {
  std::vector<std::string> named = arguments.values("--host");
  std::ranges::move(arguments.values("HOST"), std::back_inserter(named));
  const InitRequest request{.hosts = std::move(named),
                            .all = arguments.has("--all"),
                            .directory = working_directory(),
                            .global = arguments.has("--global"),
                            .remove = arguments.has("--remove"),
                            .everywhere = arguments.has("--everywhere"),
                            .dry_run = arguments.has("--dry-run")};
  const std::vector<InitResult> results = init_hosts(request);
  const bool takes_leave = request.remove && (request.all || request.everywhere) && !request.dry_run;
  const std::vector<WiredPlace> staying = takes_leave ? find_wired_places() : std::vector<WiredPlace>();
  if (arguments.json()) {
    Json hosts = Json::array();
    for (const InitResult& result : results) {
      hosts.push_back(result_json(result, request.dry_run));
    }
    Json report = request.all || request.everywhere || request.hosts.size() > 1 ? Json{{"hosts", hosts}}
                                                                                : hosts.front();
    if (takes_leave) {
      report.update({{"still_wired", Json::array()}, {"store", store_path()}});
      for (const WiredPlace& wired : staying) {
        report["still_wired"].push_back({{"place", wired.place}, {"hosts", wired.hosts}});
      }
    }
    if (!request.remove) {
      report["suggested_policies"] = workflows_json();
    }
    print_json(report);
    return k_exit_ok;
  }
  for (const InitResult& result : results) {
    print(&result == results.data() ? "" : "\n");
    print_files(result.files, result.site, request.dry_run);
    print_line(outcome_of(arguments, result));
    for (const std::string& note : result.notes) {
      print_line(fmt::format("\n{}", printable_lines(note)));
    }
  }
  print(results.empty() ? "No host is wired here. Nothing changed.\n" : "");
  if (takes_leave) {
    print_what_stays(staying);
  } else if (!request.remove) {
    print_workflows();
  }
  return k_exit_ok;
}

int inherit(const Arguments& arguments) {
  if (arguments.has("--host") || arguments.has("HOST") || arguments.has("--all") ||
      arguments.has("--global") || arguments.has("--remove")) {
    throw Error(ErrorCode::invalid_argument,
                "--inherit takes the hosts from the repository, and goes only with --dry-run");
  }
  const bool dry_run = arguments.has("--dry-run");
  const auto [site, changes, failures] = inherit_wiring(working_directory(), dry_run);
  if (arguments.json()) {
    print_json({{"dry_run", dry_run}, {"changes", files_json(changes.files())}, {"failures", failures}});
  } else {
    print_files(changes.files(), site, dry_run);
    print(changes.files().empty() ? "Nothing changed.\n" : "");
    for (const std::string& failure : failures) {
      print_note(printable(failure));
    }
  }
  return failures.empty() ? k_exit_ok : k_exit_error;
}

}  // namespace

int run_init(const Arguments& arguments) {
  if (arguments.has("--everywhere") && !arguments.has("--remove")) {
    throw Error(ErrorCode::invalid_argument,
                "--everywhere goes with --remove. To wire all your projects, use --global");
  }
  if (arguments.has("--inherit")) {
    return inherit(arguments);
  }
  const bool has_hosts = arguments.has("--host") || arguments.has("HOST") || arguments.has("--all") ||
                         arguments.has("--everywhere");
  if (!has_hosts && arguments.has("--remove")) {
    throw Error(
        ErrorCode::invalid_argument,
        "--remove needs --host or --all, or --everywhere. To see which hosts are wired, run: planguard init");
  }
  return has_hosts ? wire_hosts(arguments) : list_hosts(arguments);
}

}  // namespace planguard
