#include <algorithm>
#include <functional>

#include "guard/app/judge/write_judge.hpp"
#include "guard/front/cli/output.hpp"
#include "guard/front/cli/setup/setup.hpp"
#include "guard/front/cli/verdicts/dry_run.hpp"
#include "guard/hosts/wiring/installer.hpp"
#include "guard/hosts/wiring/mcp_advice.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/daemon/control.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"
#include "watch/project/project.hpp"
#include "watch/store/repair.hpp"

namespace planguard {
namespace {

using Level = Finding::Level;

struct Topic {
  std::string name;
  Findings findings;
};

/// A check that cannot be made is a problem, and the other checks still run.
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
    act_as(visit, agent);
    const Verdict verdict =
        WriteJudge(visit, "").judge_path(visit.session.plan_path, project.root, Tilde::literal).verdict;
    if (!verdict.allowed) {
      findings.push_back(
          {Level::warning, fmt::format("The agent {} cannot write its plan: {}", agent, verdict.reason)});
    }
  }
  return findings;
}

Findings examine_wiring(const Installer& installer, const Site& site, const Policy& policy) {
  if (!installer.is_wired(site)) {
    return {};
  }
  Findings findings = installer.examine(site);
  if (std::ranges::count(findings, Level::problem, &Finding::level) == 0) {
    Changes changes;
    installer.install(site, changes);
    if (!changes.files().empty()) {
      findings.push_back(
          {Level::warning, fmt::format("{} is not as this copy of planguard would write it. Run: {}",
                                       short_path(changes.files()[0].path, site.root, site.home),
                                       init_command(installer.identity().host, site))});
    }
  }
  for (std::string& advice : mcp_advice(installer, site, policy)) {
    findings.push_back({Level::ok, std::move(advice)});
  }
  return findings;
}

std::vector<Topic> examine_hosts(const std::optional<std::string>& only, const Policy& policy) {
  std::vector<Topic> topics;
  for (const Installer* installer : only ? std::vector{&installer_for(*only)} : all_installers()) {
    for (const bool global : {false, true}) {
      Topic topic =
          examine(fmt::format("{}{}", installer->identity().title, global ? " (global)" : " (this project)"),
                  [&] { return examine_wiring(*installer, current_site(global), policy); });
      if (!topic.findings.empty()) {
        topics.push_back(std::move(topic));
      }
    }
  }
  if (topics.empty()) {
    topics.push_back(
        {"Hosts",
         {{Level::problem,
           fmt::format("{}{} wired, so nothing is guarded. Run: planguard init{}", only.value_or("No host"),
                       only ? " is not" : " is", only ? " --host " + *only : "")}}});
  }
  return topics;
}

Findings examine_shell() {
  ConfinementReport report = describe_confinement();
  Findings findings = {{report.confined ? Level::ok : Level::warning, std::move(report.summary)}};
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
  if (was_watched) {
    findings.push_back({Level::warning,
                        "The watcher was stopped for the repair. If you started it yourself, or through "
                        "systemd, start it again."});
  }
  return findings;
}

std::string_view name_of(Level level) {
  if (level == Level::ok) {
    return "ok";
  }
  return level == Level::warning ? "warning" : "problem";
}

Colour colour_of(Level level) {
  if (level == Level::ok) {
    return Colour::green;
  }
  return level == Level::warning ? Colour::yellow : Colour::red;
}

void print_as_json(const std::vector<Topic>& topics, bool healthy) {
  Json findings = Json::array();
  for (const Topic& topic : topics) {
    for (const Finding& finding : topic.findings) {
      findings.push_back(
          {{"topic", topic.name}, {"level", name_of(finding.level)}, {"message", finding.message}});
    }
  }
  print_json({{"ok", healthy}, {"findings", findings}});
}

std::ptrdiff_t count_of(const std::vector<Topic>& topics, Level level) {
  std::ptrdiff_t count = 0;
  for (const Topic& topic : topics) {
    count += std::ranges::count(topic.findings, level, &Finding::level);
  }
  return count;
}

std::string conclusion(const std::vector<Topic>& topics) {
  if (const auto problems = count_of(topics, Level::problem); problems > 0) {
    return fmt::format("{}{}", problems, problems == 1 ? " problem." : " problems.");
  }
  const auto warnings = count_of(topics, Level::warning);
  return warnings == 0
             ? "All is well."
             : fmt::format("No problems, {}{}", warnings, warnings == 1 ? " warning." : " warnings.");
}

void print_as_text(const std::vector<Topic>& topics) {
  constexpr size_t label_width = 9;
  for (const Topic& topic : topics) {
    print_line(coloured(topic.name, Colour::bold));
    for (const Finding& finding : topic.findings) {
      const std::string_view label = name_of(finding.level);
      print_line(fmt::format(
          "  {}{}{}", coloured(label, colour_of(finding.level)), std::string(label_width - label.size(), ' '),
          replace_all(printable_lines(finding.message), "\n", '\n' + std::string(label_width + 2, ' '))));
    }
  }
  print_line('\n' + conclusion(topics));
}

}  // namespace

int run_doctor(const Arguments& arguments) {
  std::optional<Project> project;
  std::vector<Topic> topics = {examine("Policy", [&] {
    Visit visit = preview_visit({.cwd = working_directory()}, std::nullopt);
    project = visit.project;
    return examine_policy(visit);
  })};
  for (Topic& topic : examine_hosts(arguments.value("--host"), project ? project->policy : Policy{})) {
    topics.push_back(std::move(topic));
  }
  if (project) {
    topics.push_back(examine("Shell", examine_shell));
  }
  topics.push_back(examine("Store", [&] { return examine_or_repair_store(arguments.has("--repair")); }));

  const bool healthy = count_of(topics, Level::problem) == 0;
  if (arguments.json()) {
    print_as_json(topics, healthy);
  } else {
    print_as_text(topics);
  }
  return healthy ? k_exit_ok : k_exit_error;
}

}  // namespace planguard
