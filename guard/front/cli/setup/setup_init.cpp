#include <unistd.h>

#include "guard/front/cli/output.hpp"
#include "guard/front/cli/setup/setup.hpp"
#include "guard/hosts/wiring/installer.hpp"
#include "guard/hosts/wiring/mcp_advice.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/project/project.hpp"

namespace planguard {
namespace {

/// The host's program or its settings folder, or empty.
std::string trace_of(const Installer& installer) {
  const std::string search_path = environment_variable("PATH").value_or("");
  for (const std::string_view folder : split(search_path, ':')) {
    std::string program = join_path(folder, installer.identity().program);
    if (folder.starts_with('/') && access(program.c_str(), X_OK) == 0 && !is_directory(program)) {
      return program;
    }
  }
  for (const bool global : {false, true}) {
    std::string folder = installer.settings_folder(current_site(global));
    if (is_directory(folder)) {
      return folder;
    }
  }
  return "";
}

std::vector<std::string> wired_scopes(const Installer& installer) {
  std::vector<std::string> scopes;
  for (const bool global : {false, true}) {
    try {
      if (installer.is_wired(current_site(global))) {
        scopes.emplace_back(global ? "global" : "project");
      }
    } catch (const Error&) {
      scopes.emplace_back("unreadable");
    }
  }
  return scopes;
}

int list_hosts(const Arguments& arguments) {
  const Site site = current_site(arguments.has("--global"));
  Json hosts = Json::array();
  std::vector<std::vector<std::string>> rows = {{"HOST", "FOUND", "WIRED", "TO WIRE IT"}};
  for (const Installer* installer : all_installers()) {
    const Installer::Identity identity = installer->identity();
    const std::string trace = trace_of(*installer);
    if (!trace.empty()) {
      const std::vector<std::string> scopes = wired_scopes(*installer);
      hosts.push_back(
          {{"host", identity.host}, {"title", identity.title}, {"found", trace}, {"wired", scopes}});
      rows.push_back({std::string(identity.title), short_path(trace, site.root, site.home),
                      join(scopes, ", "), init_command(identity.host, site)});
    }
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

/// Advice only: a policy or a settings file that cannot be read is no reason to leave the host unguarded.
void note_mcp_servers(const Installer& installer, const Site& site, Changes& changes) {
  try {
    for (std::string& advice : mcp_advice(installer, site, load_project(site.root).policy)) {
      changes.note(std::move(advice));
    }
  } catch (const Error& error) {
    changes.note(error.what());
  }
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

void report(const Arguments& arguments, const Installer& installer, const Site& site,
            const Changes& changes) {
  const bool dry_run = arguments.has("--dry-run");
  if (arguments.json()) {
    Json files = Json::array();
    for (const FileChange& change : changes.files()) {
      files.push_back({{"action", change.action()}, {"path", change.path}});
    }
    print_json({{"host", installer.identity().host},
                {"scope", site.global ? "global" : "project"},
                {"dry_run", dry_run},
                {"changes", files},
                {"notes", changes.notes()}});
    return;
  }
  for (const FileChange& change : changes.files()) {
    print_line(fmt::format("{}{}{}{}", dry_run ? "would " : "", change.action(), dry_run ? " " : "d ",
                           printable(short_path(change.path, site.root, site.home))));
  }
  print_line(outcome_of(arguments, installer.identity().title, changes));
  for (const std::string& note : changes.notes()) {
    print_line(fmt::format("\n{}", printable_lines(note)));
  }
}

}  // namespace

int run_init(const Arguments& arguments) {
  const auto host = arguments.value("--host");
  if (!host && arguments.has("--remove")) {
    throw Error(ErrorCode::invalid_argument,
                "--remove needs --host. To see which hosts are wired, run: planguard init");
  }
  if (!host) {
    return list_hosts(arguments);
  }
  const Installer& installer = installer_for(*host);
  const Site site = current_site(arguments.has("--global"));
  Changes changes;
  if (arguments.has("--remove")) {
    installer.remove(site, changes);
  } else {
    installer.install(site, changes);
    note_mcp_servers(installer, site, changes);
  }
  if (!arguments.has("--dry-run")) {
    refuse_if_confined("init");
    changes.apply({site.root, site.home, config_home()});
  }
  report(arguments, installer, site, changes);
  return k_exit_ok;
}

}  // namespace planguard
