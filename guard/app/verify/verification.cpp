#include "guard/app/verify/verification.hpp"

#include <algorithm>

#include "guard/app/judge/write_judge.hpp"
#include "guard/app/plans/reading.hpp"
#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/front_matter.hpp"
#include "watch/os/file.hpp"
#include "watch/verify/snapshot.hpp"

namespace planguard {
namespace {

constexpr std::chrono::minutes k_verify_patience{10};

/// What is to be verified.
struct Assignment {
  Project project;
  std::string plan_file;
  std::string text;
  /// Where the plan's absolute paths start.
  std::string written_in;
  std::string agent = "build";
  std::optional<Baseline> baseline;
};

const Worktree& worktree_to_verify(const Project& project) {
  if (!project.worktree) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("{} is in no git repository, and only git can tell what changed. Run `git init` there",
                    project.root));
  }
  return *project.worktree;
}

/// Build may have gone on in a worktree of its own, which only the person can point to.
Project project_of_work(const Project& planned_in, const std::string& cwd) {
  const auto here = worktree_of(real_path(cwd));
  if (!here || !planned_in.worktree || !here->is_linked() ||
      here->common_dir != planned_in.worktree->common_dir || here->top == planned_in.top) {
    return planned_in;
  }
  return load_project(normal_path(join_path(here->top, path_below(planned_in.root, planned_in.top))));
}

Differences find_work(const Assignment& assignment, const VerifyRequest& request, const Git& git,
                      Verification& result) {
  if (request.base || !assignment.baseline) {
    result.since = request.base ? Verification::Since::merge_base : Verification::Since::head;
    Differences found =
        differences_from(git, request.base ? std::optional(git.merge_base(*request.base)) : std::nullopt);
    found.ignored.clear();  // Nothing says what they held before.
    return found;
  }
  result.since = Verification::Since::handoff;
  WorkSinceHandoff work = work_since(*assignment.baseline, *assignment.project.worktree, git);
  if (work.basis == WorkSinceHandoff::Basis::times) {
    result.notes.emplace_back(
        "No snapshot was taken at the handoff, so the times of files and commits decide what counts.");
  } else if (work.basis == WorkSinceHandoff::Basis::commit) {
    result.notes.emplace_back("The handoff was in another worktree, so everything since its commit counts.");
  }
  return std::move(work.differences);
}

/// Ticking its boxes is no work on the project, nor is writing another plan.
bool is_a_plan(const Assignment& assignment, const std::string& path) {
  const Project& project = assignment.project;
  const std::string absolute = join_path(project.top, path);
  const std::string& plans = project.policy.plans_directory;
  return absolute == assignment.plan_file || join_path(assignment.written_in, path) == assignment.plan_file ||
         (path.ends_with(".md") && parent_of(absolute) == plans && !is_within(project.root, plans));
}

void judge_work(const Assignment& assignment, Differences& work, Verification& result) {
  const Project& project = assignment.project;
  Writer writer{assignment.agent};
  if (const auto patterns = write_scope_of(assignment.text)) {
    writer.scope = std::make_shared<WriteScope>(*patterns, assignment.plan_file, project.root, project.home);
  }
  const WriteJudge judge(project, writer, "");
  const auto verdict_on = [&](const std::string& path) {
    return judge.judge_entry(join_path(project.top, path)).verdict;
  };
  // Builds write ignored files all the time, so only a rule that names one counts.
  for (const std::string& path : work.ignored) {
    if (verdict_on(path).rule == Rule::deny_list) {
      work.paths.insert(path);
    }
  }
  for (const std::string& path : work.paths) {
    if (Verdict verdict = verdict_on(path); !verdict.allowed) {
      result.denied.push_back({path, std::move(verdict)});
    }
  }
}

Verification verify(const Assignment& assignment, const VerifyRequest& request) {
  const Project& project = assignment.project;
  const Git git(worktree_to_verify(project).top, k_verify_patience);
  Verification result{.plan_file = assignment.plan_file, .top = project.top};
  Differences work = find_work(assignment, request, git, result);
  std::erase_if(work.paths, [&](const std::string& path) { return is_a_plan(assignment, path); });
  judge_work(assignment, work, result);
  result.commit = work.commit;
  result.changed.assign(work.paths.begin(), work.paths.end());
  result.coverage = compare_with_plan(mentioned_files(assignment.text, assignment.written_in), work.paths,
                                      std::string(path_below(project.root, project.top)), git);
  for (auto* list : {&result.coverage.planned, &result.coverage.related, &result.coverage.unplanned}) {
    std::erase_if(*list, [&](const std::string& path) {
      return std::ranges::binary_search(result.denied, path, {}, &DeniedChange::path);
    });
  }
  if (!result.coverage.names_files) {
    result.notes.emplace_back("The plan names no files to change, so no change counts as unplanned.");
  }
  return result;
}

}  // namespace

Verification verify_plan(Database& store, const PlanTarget& target, const VerifyRequest& request) {
  const Plan plan = plan_at(store, target);
  auto baseline = request.session.empty() ? latest_baseline_of_plan(store, plan.id)
                                          : find_baseline(store, request.session);
  if (baseline && baseline->plan != plan.id) {
    baseline.reset();
  }
  // Build can edit its plan, and must not be able to make its work planned that way.
  const int64_t agreed = std::max(plan.approved_version, baseline ? baseline->version : 0);
  const PlanText text = read_plan(store, target, agreed > 0 ? std::optional(agreed) : std::nullopt);

  const auto builder = baseline ? find_session(store, baseline->session) : std::nullopt;
  const bool built_elsewhere =
      builder && !request.base && builder->root != target.project.root && is_directory(builder->root);
  const Project planned_in = built_elsewhere ? load_project(builder->root) : target.project;
  Assignment assignment{project_of_work(planned_in, request.cwd), plan.path, decode_text(text.bytes),
                        planned_in.top};
  if (builder && !planned_in.policy.is_planning_agent(builder->agent)) {
    assignment.agent = builder->agent;
  }
  assignment.baseline = std::move(baseline);
  Verification result = verify(assignment, request);
  result.version = text.plan.version;
  if (result.since == Verification::Since::head) {
    result.notes.emplace_back(
        "No handoff of this plan is on record, so uncommitted changes count. --base REV also covers "
        "commits.");
  }
  return result;
}

Verification verify_file(const std::string& file, const VerifyRequest& request) {
  const auto bytes = read_file(file, k_max_plan_size);
  if (!bytes) {
    throw Error(ErrorCode::not_found, "there is no plan file " + file + ". Check the path");
  }
  const Project project = load_project(find_project_root(request.cwd));
  return verify({project, real_path(file), decode_text(*bytes), project.top}, request);
}

std::string counts_text(const Verification& verification) {
  const PlanCoverage& coverage = verification.coverage;
  std::vector<std::string> parts;
  const auto add = [&](size_t count, std::string_view word) {
    if (count > 0) {
      parts.push_back(fmt::format("{} {}", count, word));
    }
  };
  add(coverage.names_files ? 0 : verification.changed.size(), "changed");
  add(coverage.planned.size(), "planned");
  add(coverage.related.size(), "related");
  add(coverage.unplanned.size(), "unplanned");
  add(coverage.untouched.size(), "untouched");
  add(verification.denied.size(), "denied");
  return parts.empty() ? "nothing changed" : join(parts, ", ");
}

}  // namespace planguard
