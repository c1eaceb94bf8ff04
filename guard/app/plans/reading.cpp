#include "guard/app/plans/reading.hpp"

#include "guard/app/plans/writing.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/folder_scan.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/team/hearing.hpp"

namespace planguard {
namespace {

Observation record_with_team(Database& store, const PlanTarget& target) {
  Observation seen = record_plan(store, target.path);
  std::vector<Plan> plans{std::move(seen.plan)};
  if (hear_teams(store, target.project, plans)) {
    follow_up_handoffs(store, target.project);
  }
  seen.plan = std::move(plans.front());
  return seen;
}

/// A plan with a past: it need not exist any more.
Observation plan_with_history(Database& store, const PlanTarget& target) {
  Observation seen = record_with_team(store, target);
  if (seen.plan.version == 0) {
    seen.plan = require_plan(store, target.path);
  }
  return seen;
}

std::string text_at(Database& store, const Plan& plan, int64_t version) {
  if (version == 0) {
    return "";
  }
  return version == plan.version && plan.present ? current_text(store, plan)
                                                 : revision_text(store, plan, version);
}

}  // namespace

Plan plan_at(Database& store, const PlanTarget& target) {
  return record_with_team(store, target).plan;
}

Plan present_plan(Database& store, const PlanTarget& target) {
  return present_plan(record_with_team(store, target));
}

PlanText read_plan(Database& store, const PlanTarget& target, std::optional<int64_t> version) {
  Observation seen = version ? plan_with_history(store, target) : Observation{present_plan(store, target)};
  std::string bytes = text_at(store, seen.plan, version.value_or(seen.plan.version));
  seen.plan.version = version.value_or(seen.plan.version);
  return {std::move(seen.plan), std::move(bytes), std::move(seen.problem)};
}

PlanHistory plan_history(Database& store, const PlanTarget& target) {
  const Observation seen = plan_with_history(store, target);
  const Plan& plan = seen.plan;
  std::vector<Revision> revisions = revisions_of(store, plan);
  // A read-only store lacks an edit that nobody has recorded yet.
  if (plan.present && (revisions.empty() || revisions.back().version < plan.version)) {
    revisions.push_back({plan.version, plan.updated, std::ssize(current_text(store, plan))});
  }
  return {plan, std::move(revisions), seen.problem, decisions_of(store, plan.id)};
}

PlanComparison compare_versions(Database& store, const PlanTarget& target, std::optional<int64_t> from,
                                std::optional<int64_t> to) {
  const Observation seen = plan_with_history(store, target);
  const Plan& plan = seen.plan;
  PlanComparison comparison{.plan = plan, .to = to.value_or(plan.version), .problem = seen.problem};
  comparison.from =
      from.value_or(plan.approved_version > 0 && !to ? plan.approved_version : comparison.to - 1);
  comparison.after = decode_text(text_at(store, plan, comparison.to));
  comparison.before = decode_text(text_at(store, plan, comparison.from));
  return comparison;
}

ExportedPlan export_plan(Database& store, const PlanTarget& target, const PlanExport& request) {
  ExportedPlan exported{read_plan(store, target, request.version), real_path(request.output)};
  const std::string& output = exported.path;
  if (path_exists(output) && !is_regular_file(output)) {
    throw Error(ErrorCode::invalid_argument, output + " is not a regular file. Give --output a file's path");
  }
  // It may be another plan, whose text must not be lost.
  if (const std::string plan =
          find_plan(store, output) ? output : plan_holding(target.project.policy, output);
      !plan.empty()) {
    record_plan(store, plan);
  }
  if (!write_atomically(output, exported.text.bytes, request.replace ? IfExists::replace : IfExists::fail)) {
    throw Error(ErrorCode::invalid_argument,
                output + " exists already. Choose another --output, or add --force");
  }
  return exported;
}

}  // namespace planguard
