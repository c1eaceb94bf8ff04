#include "guard/app/review/build_report.hpp"

#include <map>

#include "guard/app/plans/reading.hpp"
#include "guard/app/verify/checks.hpp"
#include "guard/app/verify/report.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/environment.hpp"
#include "watch/store/sessions.hpp"
#include "watch/store/verdict_log.hpp"

namespace planguard {
namespace {

bool works_on_plan(Database& store, const std::string& session_id, const std::string& path) {
  const auto session = find_session(store, session_id);
  if (!session) {
    return false;
  }
  const std::vector<Session> ancestors = ancestors_of(store, *session);
  return (ancestors.empty() ? *session : ancestors.back()).plan_path == path;
}

std::string attempt_in_words(const LoggedVerdict& verdict) {
  if (verdict.paths.empty()) {
    return verdict.kind == "shell" ? "Run a command" : "Use the tool " + verdict.tool;
  }
  const size_t more = verdict.paths.size() - 1;
  return fmt::format("Change {}{}", short_path(verdict.paths[0], verdict.root, home_directory()),
                     more == 0 ? "" : fmt::format(" and {} more", more));
}

std::vector<RefusedCall> refusals_for_plan(Database& store, const std::string& path) {
  constexpr size_t k_most_refusals = 50;
  std::vector<RefusedCall> refusals;
  std::map<std::string, bool> concerns;
  visit_verdicts({.denied_only = true}, [&](LoggedVerdict&& verdict) {
    const auto [entry, is_new] = concerns.try_emplace(verdict.session);
    if (is_new) {
      entry->second = works_on_plan(store, verdict.session, path);
    }
    if (!entry->second) {
      return true;
    }
    std::string attempt = attempt_in_words(verdict);
    if (!refusals.empty() && refusals.back().attempt == attempt && refusals.back().rule == verdict.rule) {
      ++refusals.back().times;
    } else {
      refusals.push_back(
          {verdict.time, 1, std::move(attempt), verdict.rule, denial_for_person(verdict.rule)});
    }
    return refusals.size() < k_most_refusals;
  });
  return refusals;
}

/// Without the files' contents.
std::map<std::string_view, ShownFile> standings_in(const Verification& work) {
  std::map<std::string_view, ShownFile> standings;
  const PlanCoverage& coverage = work.coverage;
  for (const auto& [standing, paths] :
       {std::pair("changed", &work.changed), std::pair("planned", &coverage.planned),
        std::pair("related", &coverage.related), std::pair("unplanned", &coverage.unplanned)}) {
    for (const std::string& path : *paths) {
      standings[path].standing = standing;
    }
  }
  for (const auto& [path, verdict] : work.denied) {
    const std::string origin = short_path(describe(verdict.origin), work.top, home_directory());
    standings[path].standing = "denied";
    standings[path].denial = denial_for_person(name_of(verdict.rule)) +
                             (verdict.origin.file.empty() ? "" : " The rule is at " + origin + '.');
  }
  return standings;
}

void add_files(BuildReport& report, const std::string& known_stamp) {
  const std::map<std::string_view, ShownFile> standings = standings_in(report.work);
  std::string states = report.work.top + contents_fingerprint(report.work);
  for (const auto& [path, file] : standings) {
    states.append(file.standing).append(file.denial);
  }
  report.stamp = fingerprint(states);
  if (report.stamp == known_stamp) {
    return;
  }
  std::vector<ShownFile> files;
  for (FileDiff& diff : diff_of(report.work)) {
    const ShownFile& now = standings.at(diff.path);
    const ShownFile& before = diff.old_path.empty() ? now : standings.at(diff.old_path);
    const bool was_graver = now.standing != "denied" && is_one_of(before.standing, {"denied", "unplanned"});
    const ShownFile& graver = was_graver ? before : now;
    files.push_back({std::move(diff), graver.standing, graver.denial});
  }
  report.files = std::move(files);
}

}  // namespace

BuildReport build_report(Database& store, const PlanTarget& target, const std::string& known_stamp) {
  const Plan plan = plan_at(store, target);
  BuildReport report{.refusals = refusals_for_plan(store, plan.path)};
  try {
    report.work =
        verify_plan(store, target, {.cwd = target.project.root, .patience = std::chrono::seconds(30)});
    report.is_checking = checks_are_running(report.work);
    add_files(report, known_stamp);
  } catch (const Error& error) {
    report.work = {.why_no_checks = error.what(), .why_no_revert = error.what(), .notes = {error.what()}};
    for (Task& task : outline_of(decode_text(read_plan(store, target, plan.version).bytes)).tasks) {
      report.work.tasks.entries.push_back({std::move(task)});
    }
    report.stamp.clear();
    report.files = std::vector<ShownFile>();
  }
  return report;
}

}  // namespace planguard
