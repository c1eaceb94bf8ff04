#include "guard/app/setup/init.hpp"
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
    print_json({{"hosts", hosts}});
  } else if (hosts.empty()) {
    print_line(
        "Found no host on PATH or by its settings folder. To wire one up anyway, see: planguard init --help");
  } else {
    print_table(rows);
  }
  return k_exit_ok;
}

std::string outcome_of(const Arguments& arguments, std::string_view title, const Changes& changes) {
  const std::string_view where = arguments.has("--global") ? "globally" : "in this project";
  const bool removing = arguments.has("--remove");
  if (changes.files().empty()) {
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

Json files_json(const Changes& changes) {
  Json files = Json::array();
  for (const FileChange& change : changes.files()) {
    files.push_back({{"action", change.action()}, {"path", change.path}});
  }
  return files;
}

void print_files(const Changes& changes, const Site& site, bool dry_run) {
  for (const FileChange& change : changes.files()) {
    print_line(fmt::format("{}{}{}{}", dry_run ? "would " : "", change.action(), dry_run ? " " : "d ",
                           printable(short_path(change.path, site.root, site.home))));
  }
}

int wire_host(const Arguments& arguments, const std::string& host) {
  const bool dry_run = arguments.has("--dry-run");
  const auto [identity, site, changes] = init_host({.host = host,
                                                    .directory = working_directory(),
                                                    .global = arguments.has("--global"),
                                                    .remove = arguments.has("--remove"),
                                                    .dry_run = dry_run});
  if (arguments.json()) {
    print_json({{"host", identity.host},
                {"scope", site.global ? "global" : "project"},
                {"dry_run", dry_run},
                {"changes", files_json(changes)},
                {"notes", changes.notes()}});
    return k_exit_ok;
  }
  print_files(changes, site, dry_run);
  print_line(outcome_of(arguments, identity.title, changes));
  for (const std::string& note : changes.notes()) {
    print_line(fmt::format("\n{}", printable_lines(note)));
  }
  return k_exit_ok;
}

int inherit(const Arguments& arguments) {
  if (arguments.has("--host") || arguments.has("--global") || arguments.has("--remove")) {
    throw Error(ErrorCode::invalid_argument,
                "--inherit takes the hosts from the repository, and goes only with --dry-run");
  }
  const bool dry_run = arguments.has("--dry-run");
  const auto [site, changes, failures] = inherit_wiring(working_directory(), dry_run);
  if (arguments.json()) {
    print_json({{"dry_run", dry_run}, {"changes", files_json(changes)}, {"failures", failures}});
  } else {
    print_files(changes, site, dry_run);
    print(changes.files().empty() ? "Nothing changed.\n" : "");
    for (const std::string& failure : failures) {
      print_note(printable(failure));
    }
  }
  return failures.empty() ? k_exit_ok : k_exit_error;
}

}  // namespace

int run_init(const Arguments& arguments) {
  if (arguments.has("--inherit")) {
    return inherit(arguments);
  }
  const auto host = arguments.value("--host");
  if (!host && arguments.has("--remove")) {
    throw Error(ErrorCode::invalid_argument,
                "--remove needs --host. To see which hosts are wired, run: planguard init");
  }
  return host ? wire_host(arguments, *host) : list_hosts(arguments);
}

}  // namespace planguard
