#include "guard/app/review/build_report.hpp"

#include <map>

#include "guard/app/plans/reading.hpp"
#include "policy/base/error.hpp"
#include "policy/base/unicode.hpp"
#include "watch/store/sessions.hpp"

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

std::vector<LoggedVerdict> denials_for_plan(Database& store, const std::string& path) {
  constexpr size_t k_most_denials = 50;
  std::vector<LoggedVerdict> denials;
  std::map<std::string, bool> concerns;
  visit_verdicts({.denied_only = true}, [&](LoggedVerdict&& verdict) {
    const auto [entry, is_new] = concerns.try_emplace(verdict.session);
    if (is_new) {
      entry->second = works_on_plan(store, verdict.session, path);
    }
    if (entry->second) {
      denials.push_back(std::move(verdict));
    }
    return denials.size() < k_most_denials;
  });
  return denials;
}

}  // namespace

BuildReport build_report(Database& store, const PlanTarget& target) {
  const Plan plan = plan_at(store, target);
  BuildReport report{.tasks = outline_of(decode_text(read_plan(store, target, plan.version).bytes)).tasks,
                     .denials = denials_for_plan(store, plan.path)};
  try {
    report.files = verify_plan(store, target, {.cwd = target.project.root});
  } catch (const Error& error) {
    report.files.notes.emplace_back(error.what());
  }
  return report;
}

}  // namespace planguard
