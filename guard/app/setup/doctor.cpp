#include "guard/app/setup/doctor.hpp"

#include <algorithm>
#include <functional>

#include "guard/app/judge/past_verdicts.hpp"
#include "guard/app/judge/write_judge.hpp"
#include "guard/app/setup/init.hpp"
#include "guard/app/setup/team_setup.hpp"
#include "guard/app/setup/worktrees.hpp"
#include "guard/app/shell/report.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "guard/hosts/wiring/mcp_advice.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/daemon/control.hpp"
#include "watch/os/clock.hpp"
#include "watch/project/project.hpp"
#include "watch/store/repair.hpp"
#include "watch/store/sessions.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

using Level = Finding::Level;

Topic examine(std::string name, const std::function<Findings()>& check) {
  try {
    Findings findings = check();
    return {std::move(name), std::move(findings)};
  } catch (const Error& error) {
    return {std::move(name), {{Level::problem, error.what()}}};
  }
}

/// The probes run under a default policy, so what the real one does to Plan mode is checked here.
Findings examine_policy(Visit& visit) {
  const Project& project = *visit.project;
  Findings findings = {
      {Level::ok, fmt::format("Valid. Plans go to {}.",
                              short_path(project.policy.plans_directory, project.root, project.home))}};
  if (!project.policy.is_planning_agent("plan")) {
    findings.push_back({Level::warning, fmt::format("plans.agents in {} leaves out `plan`, so the hosts' own "
                                                    "Plan mode is not guarded. Add it to the list.",
                                                    describe(project.policy.origin_of("plans.agents")))});
  }
  for (const std::string& agent : project.policy.planning_agents) {
    visit.session.agent = agent;
    visit.limited = true;
    const Verdict verdict =
        WriteJudge(visit, "").judge_path(visit.session.plan_path, project.root, Tilde::literal).verdict;
    if (!verdict.allowed) {
      findings.push_back(
          {Level::warning, fmt::format("The agent {} cannot write its plan: {}", agent, verdict.reason)});
    }
  }
  return findings;
}

Findings examine_wiring(const Installer& installer, const Site& here, const Policy& policy) {
  const std::optional<Site> site = here.global ? here : guarding_site(installer, here);
  if (!site || !installer.is_wired(*site)) {
    return {};
  }
  Findings findings = installer.examine(*site);
  if (std::ranges::count(findings, Level::problem, &Finding::level) == 0) {
    Changes changes;
    installer.install(*site, changes);
    if (!changes.files().empty()) {
      findings.push_back(
          {Level::warning, fmt::format("{} is not as this copy of planguard would write it. Run: {}",
                                       short_path(changes.files()[0].path, here.root, here.home),
                                       init_command(installer.identity().host, *site))});
    }
    if (std::optional<std::string> gap = gap_in_new_worktrees(installer, *site)) {
      findings.push_back({Level::warning, std::move(*gap)});
    }
  }
  for (std::string& advice : mcp_advice(installer, *site, policy)) {
    findings.push_back({Level::ok, std::move(advice)});
  }
  if (site->root != here.root) {
    findings.insert(findings.begin(), {Level::ok, fmt::format("The wiring of {} applies here.", site->root)});
  }
  return findings;
}

/// Calls that change nothing leave no trace, so this is the host's last write, refusal or change of mode.
Finding last_call(std::string_view host, const std::string& directory) try {
  Database store = open_store(StoreAccess::read);
  VerdictFilter filter;
  int64_t last = 0;
  for (const Session& session : sessions_of_project(store, find_project_root(directory))) {
    if (session.host == host) {
      filter.sessions.push_back(session.id);
      last = std::max(last, session.updated);
    }
  }
  if (filter.sessions.empty()) {
    return {Level::ok,
            "It has not called planguard in this project yet. If you have used it here since init, it skips "
            "the wiring."};
  }
  for (const LoggedVerdict& verdict : latest_verdicts(filter, 1)) {
    last = std::max(last, verdict.time);
  }
  return {Level::ok, fmt::format("Its last recorded call in this project was at {}.", local_time(last))};
} catch (const Error&) {
  return {Level::ok, "When it last called cannot be read from the store."};
}

Findings examine_worktrees(const std::vector<const Installer*>& installers, const Site& site) {
  Findings findings;
  for (const Installer* installer : installers) {
    for (UnguardedWorktree& worktree : unguarded_worktrees(*installer, site)) {
      findings.push_back({Level::problem, std::move(worktree.message)});
    }
  }
  return findings;
}

std::vector<Topic> examine_hosts(const DoctorRequest& request, const Policy& policy) {
  const std::optional<std::string>& only = request.host;
  const std::vector<const Installer*> installers =
      only ? std::vector{&installer_for(*only)} : all_installers();
  std::vector<Topic> topics;
  for (const Installer* installer : installers) {
    for (const bool global : {false, true}) {
      topics.push_back(examine(
          fmt::format("{}{}", installer->identity().title, global ? " (global)" : " (this project)"),
          [&] { return examine_wiring(*installer, site_around(request.directory, global), policy); }));
    }
    Findings& shown = (topics.back().findings.empty() ? topics[topics.size() - 2] : topics.back()).findings;
    if (!shown.empty()) {
      shown.push_back(last_call(installer->identity().host, request.directory));
    }
  }
  topics.push_back(examine(
      "Worktrees", [&] { return examine_worktrees(installers, site_around(request.directory, false)); }));
  std::erase_if(topics, [](const Topic& topic) { return topic.findings.empty(); });
  if (topics.empty()) {
    const std::string message =
        only ? fmt::format("{0} is not wired here, so it is not guarded. Run: planguard init --host {0}",
                           *only)
             : "No host is wired here, so nothing is guarded. Run: planguard init";
    topics.push_back({"Hosts", {{Level::problem, message}}});
  }
  return topics;
}

Findings examine_shell() {
  ConfinementReport report = describe_confinement();
  Findings findings = {{report.confined ? Level::ok : Level::warning, std::move(report.summary)}};
  for (std::string& note : report.notes) {
    findings.push_back({Level::ok, std::move(note)});
  }
  for (std::string& warning : report.warnings) {
    findings.push_back({Level::warning, std::move(warning)});
  }
  return findings;
}

Findings examine_or_repair_store(bool repair) {
  const auto problem = examine_store();
  if (!problem) {
    return {{Level::ok, "Sound."}};
  }
  if (!repair || !problem->damaged) {
    return {{Level::problem, problem->message}};
  }
  refuse_if_confined("doctor --repair");
  const bool was_watched = stop_watcher();
  const StoreRepair done = repair_store();
  Findings findings = {
      {Level::warning,
       fmt::format("Rebuilt from the {} rows that could be read. The damaged file is kept as {}",
                   done.rows_saved, done.kept_as)}};
  if (!done.damaged_tables.empty()) {
    findings.push_back(
        {Level::warning, fmt::format("Rows may be missing from: {}.", join(done.damaged_tables, ", "))});
  }
  if (std::ranges::count(done.damaged_tables, "sessions") > 0) {
    findings.push_back(
        {Level::warning,
         "A session that was lost counts as new: `gate: planned` no longer holds it, and no "
         "write_scope binds it. Give each open one its plan again, with `/planguard use NAME`."});
  }
  if (was_watched) {
    findings.push_back({Level::warning,
                        "The watcher was stopped for the repair. If you started it yourself, or through "
                        "systemd, start it again."});
  }
  return findings;
}

}  // namespace

size_t Diagnosis::count(Level level) const {
  size_t total = 0;
  for (const Topic& topic : topics) {
    total += static_cast<size_t>(std::ranges::count(topic.findings, level, &Finding::level));
  }
  return total;
}

Diagnosis diagnose(const DoctorRequest& request) {
  std::optional<Project> project;
  std::vector<Topic> topics = {examine("Policy", [&] {
    Visit visit = preview_visit({.cwd = request.directory}, std::nullopt);
    project = visit.project;
    return examine_policy(visit);
  })};
  std::ranges::move(examine_hosts(request, project ? project->policy : Policy{}), std::back_inserter(topics));
  if (project) {
    topics.push_back(examine("Shell", examine_shell));
  }
  if (project && project->policy.team.is_set()) {
    topics.push_back(examine("Team", [&] { return examine_team(*project); }));
  }
  topics.push_back(examine("Store", [&] { return examine_or_repair_store(request.repair); }));
  return {std::move(topics)};
}

}  // namespace planguard
