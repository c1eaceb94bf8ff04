#include "guard/app/ci/ci.hpp"

#include <algorithm>
#include <set>

#include "guard/app/verify/tasks.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/front_matter.hpp"
#include "policy/rules/write_rules.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

std::string how_to_approve(const TeamPolicy& team) {
  if (!team.uses_git()) {
    return "No approval reaches CI until the base's policy sets team.share or team.approved_on.";
  }
  const std::string awaited = awaited_from_team(team, {});
  return fmt::format(
      "It needs {}.{}", awaited.empty() ? "a yes" : awaited,
      team.share ? " A reviewer runs `planguard plans approve` on this branch, and commits the record." : "");
}

std::optional<CiFailure> failure_of(const BranchPlan& plan, const Policy& policy) {
  const auto failure = [&](std::string_view code, std::string message) {
    return CiFailure{code, plan.name, std::move(message)};
  };
  if (!plan.problem.empty()) {
    return failure("unreadable", "The plan cannot be read. Mend it, or take it out of the branch.");
  }
  if (plan.is_rejected) {
    return failure("rejected",
                   "Changes to the plan were requested. That stands until its author, or an approver who has "
                   "seen it, approves.");
  }
  if (plan.is_approved()) {
    return std::nullopt;
  }
  if (policy.handoff_require == HandoffRequirement::approved || plan.lacks_agreed_text) {
    return failure(
        "unapproved",
        fmt::format("The plan {}. {}",
                    plan.approved_essence.empty() ? "is not approved" : "has changed since it was approved",
                    how_to_approve(policy.team)));
  }
  if (policy.handoff_require == HandoffRequirement::ready && !plan.is_ready) {
    return failure("unready",
                   "The plan is neither ready nor approved. With team.share, marking it ready writes a "
                   "record to commit.");
  }
  return std::nullopt;
}

/// One for each plan, or one without a scope.
std::vector<Writer> builders_of(CiReport& report, const Project& project) {
  std::vector<Writer> writers;
  for (BranchPlan& plan : report.plans) {
    Scope scope = std::vector<std::string>();
    try {
      scope = plan.problem.empty() ? write_scope_of(plan.agreed_text) : scope;
    } catch (const Error& error) {
      plan.problem = error.what();
    }
    writers.push_back({.agent = "build",
                       .scope = scope
                                    ? std::make_shared<WriteScope>(*scope, join_path(project.top, plan.path),
                                                                   project.root, project.home)
                                    : nullptr});
  }
  return writers.empty() ? std::vector<Writer>{{.agent = "build"}} : writers;
}

std::vector<PlanCoverage> coverages_of(CiReport& report, const Project& project, const Git& git) {
  const std::set<std::string> changed(report.changed.begin(), report.changed.end());
  std::vector<PlanCoverage> coverages;
  for (BranchPlan& plan : report.plans) {
    PlanCoverage& coverage = coverages.emplace_back(
        compare_with_plan(plan.agreed_text, changed,
                          {project.top, std::string(path_below(project.root, project.top)),
                           repository_name(*project.worktree), plan.path},
                          git));
    count_merged_specs_as_planned(coverage, join_path(project.top, plan.path), plan.agreed_text, project.top);
    plan.tasks = report_on_tasks(coverage, plan.text);
    if (!coverage.names_files && plan.problem.empty() && !changed.empty()) {
      report.notes.push_back(
          fmt::format("The plan {} names no files to change, so it makes none unplanned.", plan.name));
    }
  }
  return coverages;
}

void add_denial(CiReport& report, const Project& project, const std::string& path, Verdict verdict) {
  verdict.origin.file = verdict.origin.file.empty() ? "" : path_below(verdict.origin.file, project.top);
  report.denied.push_back({path, std::move(verdict)});
}

/// A plan's folder, or that of the records, is no place for what no agent may write.
void judge_files_of_plans(CiReport& report, BasePolicy& base, const Branch& branch) {
  for (const std::string& path : branch.changed) {
    const WriteTarget target{join_path(base.project().top, path)};
    const bool is_more = !path.ends_with(".md") && id_in_file_name(file_name_of(path)).empty() &&
                         is_plan_or_record(base.project(), path);
    if (auto verdict = is_more ? refusal_for_everyone(base.policy_for(target.real), {.agent = "plan"}, target)
                               : std::nullopt) {
      add_denial(report, base.project(), path, std::move(*verdict));
    }
  }
}

void judge_files(CiReport& report, BasePolicy& base, const std::vector<PlanCoverage>& coverages) {
  const Project& project = base.project();
  const std::vector<Writer> writers = builders_of(report, project);
  // Beside a plan with a scope, one without admits only the files that it names.
  const bool has_scope =
      std::ranges::any_of(writers, [](const Writer& writer) { return writer.scope != nullptr; });
  std::set<std::string_view> named;
  for (size_t at = 0; at < coverages.size(); ++at) {
    if (!writers[at].scope) {
      named.insert(coverages[at].planned.begin(), coverages[at].planned.end());
      named.insert(coverages[at].related.begin(), coverages[at].related.end());
    }
  }
  for (const std::string& path : report.changed) {
    WriteTarget target{join_path(project.top, path)};
    target.project_names = {target.real};
    const bool sets_rules =
        file_name_of(path) == k_project_policy_name || target.real == project.policy.team.signers;
    // People change these too, in a branch that builds no plan.
    target.is_guard_file = sets_rules && !report.plans.empty();
    if (sets_rules) {
      report.notes.push_back(fmt::format("The branch changes {}. This check used the base's.", path));
    }
    Verdict verdict;
    for (auto writer = writers.begin(); writer != writers.end() && !verdict.allowed; ++writer) {
      if (writer->scope || !has_scope || named.contains(path)) {
        verdict = judge_write(base.policy_for(target.real), *writer, target);
      }
    }
    if (!verdict.allowed) {
      add_denial(report, project, path, std::move(verdict));
    }
  }
}

/// A file is planned if any of the plans names it.
void sort_files(CiReport& report, const std::vector<PlanCoverage>& coverages) {
  std::map<std::string, std::vector<std::string>*> lists;
  for (const DeniedChange& denied : report.denied) {
    lists.emplace(denied.path, nullptr);
  }
  for (const auto& [from, to] : {std::pair(&PlanCoverage::planned, &report.planned),
                                 std::pair(&PlanCoverage::related, &report.related),
                                 std::pair(&PlanCoverage::unplanned, &report.unplanned),
                                 std::pair(&PlanCoverage::untouched, &report.untouched)}) {
    for (const PlanCoverage& coverage : coverages) {
      for (const std::string& path : coverage.*from) {
        lists.emplace(path, to);
      }
    }
  }
  for (const auto& [path, list] : lists) {
    if (list != nullptr) {
      list->push_back(path);
    }
  }
}

void find_failures(CiReport& report, const Policy& policy, bool names_unknown_plan, bool strict) {
  if (report.changed.empty() && report.denied.empty()) {
    return;
  }
  if ((report.plans.empty() || names_unknown_plan) && (strict || policy.handoff_gate == HandoffGate::all)) {
    report.failures.push_back({"no-plan", "",
                               report.plans.empty()
                                   ? "The branch changes files and has no plan. Add the plan to it, or end a "
                                     "commit's message with `Plan: NAME`."
                                   : "A `Plan:` trailer names a plan that the repository lacks. Correct the "
                                     "name, or add the plan."});
  }
  for (const BranchPlan& plan : report.plans) {
    if (auto failure = failure_of(plan, policy)) {
      report.failures.push_back(std::move(*failure));
    }
  }
  if (!report.denied.empty()) {
    report.failures.push_back({"denied", "",
                               "The branch changes files that the policy or the plan's write_scope forbids. "
                               "Take those changes out."});
  }
  if (strict && !report.unplanned.empty()) {
    report.failures.push_back({"unplanned", "",
                               "The branch changes files that the plan does not name. Take those changes "
                               "out, or have a plan that names them approved."});
  }
}

}  // namespace

CiReport check_branch(const CiRequest& request) {
  const std::string cwd = real_path(request.cwd);
  const auto worktree = worktree_of(cwd);
  if (!worktree) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("{} is in no git repository. Run `planguard ci` in a checkout of the branch", cwd));
  }
  const Git git(worktree->top, std::chrono::minutes(10));
  const Branch branch = branch_from(git, *worktree, request.base);
  BasePolicy base(git, *worktree, branch, cwd);
  const Project& project = base.project();
  BranchPlans found = plans_of_branch(git, branch, base);
  CiReport report{
      .merge_base = branch.merge_base, .plans = std::move(found.plans), .notes = std::move(found.notes)};
  if (!is_within(project.policy.plans_directory, project.top)) {
    report.notes.emplace_back(project.files.empty()
                                  ? "The base has no .planguard.yaml, so no plan is found and no rule holds."
                                  : "The base's policy keeps plans outside the repository, so none is found. "
                                    "Set plans.directory to a folder such as docs/plans.");
  }
  for (const std::string& name : found.unknown) {
    report.notes.push_back(fmt::format("A trailer names the plan {}, and there is none of that name.", name));
  }
  std::ranges::copy_if(branch.changed, std::back_inserter(report.changed),
                       [&](const std::string& path) { return !is_plan_or_record(project, path); });
  const std::vector<PlanCoverage> coverages = coverages_of(report, project, git);
  judge_files(report, base, coverages);
  judge_files_of_plans(report, base, branch);
  sort_files(report, coverages);
  find_failures(report, project.policy, !found.unknown.empty(), request.strict);
  return report;
}

}  // namespace planguard
