#include "guard/app/verify/verification.hpp"

#include <algorithm>
#include <array>

#include "guard/app/judge/write_judge.hpp"
#include "guard/app/plans/reading.hpp"
#include "guard/app/verify/tasks.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/front_matter.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/verify/kept_contents.hpp"
#include "watch/verify/snapshot.hpp"

namespace planguard {
namespace {

/// What is to be verified.
struct Assignment {
  /// Where the plan was made, which need not be where the work is.
  Project project;
  std::string plan_file;
  std::string text;
  /// With the ticks, and whatever else Build did to it.
  std::string present_text;
  std::string agent = "build";
  Database* store = nullptr;
  int64_t plan = 0;
  std::vector<WorkRecord> records;
  /// When the plan was finished, or 0.
  int64_t finished = 0;
  Instant deadline;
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

Git git_for(const Assignment& assignment, const std::string& top) {
  return Git(top, std::chrono::ceil<Milliseconds>(assignment.deadline - instant_now()));
}

/// The first baseline that another plan has taken in that worktree since then.
std::optional<WorkRecord> other_baseline_in(const Worktree& worktree, const Assignment& assignment,
                                            int64_t since) {
  std::vector<WorkRecord> records = all_work_records(*assignment.store);
  std::ranges::sort(records, {}, &WorkRecord::time);
  const auto first = std::ranges::find_if(records, [&](const WorkRecord& record) {
    const bool may_be =
        record.plan != assignment.plan && record.checkout == checkout_name(worktree) && record.time > since;
    const auto session = may_be ? find_session(*assignment.store, record.session) : std::nullopt;
    return session && is_within(session->root, worktree.top);
  });
  return first == records.end() ? std::nullopt : std::optional(*first);
}

/// A file that was still as at our baseline when the later work began is that work's alone.
void leave_out_later(std::map<std::string, FileVersion>& ours,
                     const std::map<std::string, FileVersion>& later) {
  for (const auto& [path, then] : later) {
    const auto file = ours.find(path);
    if (file == ours.end()) {
      continue;
    }
    if (file->second.kind == then.kind && file->second.id == then.id && file->second.stamp == then.stamp) {
      ours.erase(file);
    } else {
      file->second.entangled = true;
    }
  }
}

void end_at_next_plan(WorkSinceHandoff& work, const WorkSinceHandoff& later, Verification& result) {
  leave_out_later(work.differences.paths, later.differences.paths);
  leave_out_later(work.ignored, later.ignored);
  work.differences.layered.clear();
  // So that checks still go stale.
  for (const auto& [path, before] : later.differences.paths) {
    work.differences.arrivals += path + version_text(version_on_disk(worktree_entry(result.top, path)));
  }
  if (!later.differences.paths.empty()) {
    result.notes.emplace_back(
        "Work on another plan has begun since this one was finished. Files that only it changed are left "
        "out.");
  }
}

/// Returns the ignored files that changed.
std::map<std::string, FileVersion> find_work(const Assignment& assignment, const VerifyRequest& request,
                                             const Project& project, const Git& git, Verification& result) {
  const Worktree& worktree = worktree_to_verify(project);
  using Basis = WorkSinceHandoff::Basis;
  const auto own = std::ranges::find(assignment.records, checkout_name(worktree), &WorkRecord::checkout);
  result.record =
      own != assignment.records.end() ? *own : WorkRecord{assignment.plan, checkout_name(worktree)};
  const WorkRecord& baseline =
      result.record.time > 0 || assignment.records.empty() ? result.record : assignment.records.front();
  if (request.base || baseline.time == 0) {
    result.since = request.base ? Verification::Since::merge_base : Verification::Since::head;
    result.work =
        differences_from(git, {request.base ? std::optional(git.merge_base(*request.base)) : std::nullopt});
    result.why_no_revert = "no handoff of this plan is on record, so it has no baseline";
    return {};  // Nothing says what they held before.
  }
  result.since = Verification::Since::handoff;
  WorkSinceHandoff work = work_since(*assignment.store, baseline, project, git);
  if (work.basis == Basis::times) {
    result.notes.emplace_back(
        "No snapshot was taken at the handoff, so the times of files and commits decide what counts.");
    result.why_no_revert = "no snapshot was taken at the handoff, so what the files held then is not known";
  } else if (work.basis == Basis::lost_commit) {
    result.notes.emplace_back(
        "The handoff's commit has been rewritten and pruned, so the times of files and commits decide what "
        "counts. --base REV compares with another.");
    result.why_no_revert =
        "the handoff's commit has been rewritten and pruned, so what the files held then is not known";
  } else if (work.basis == Basis::commit) {
    result.notes.emplace_back("The handoff was in another worktree, so everything since its commit counts.");
  } else if (work.basis == Basis::behind) {
    result.notes.emplace_back(
        "This branch ends before the work began, so only uncommitted changes count. Switch back to see the "
        "work.");
    result.why_no_revert = "this branch ends before the work began";
  }
  if (const std::string& branch = work.differences.branch;
      !branch.empty() && branch != work.began_on &&
      !is_one_of(work.began_on, {"", "main", "master", "trunk", "develop"})) {
    result.branch_note =
        fmt::format("The work began on the branch {}, and this is {}. Changes here may be other work.",
                    work.began_on, branch);
    result.notes.push_back(result.branch_note);
  }
  if (const auto next =
          assignment.finished > 0
              ? other_baseline_in(worktree, assignment, std::max(assignment.finished, baseline.time))
              : std::nullopt) {
    end_at_next_plan(work, work_since(*assignment.store, *next, project, git), result);
  }
  result.work = std::move(work.differences);
  return std::move(work.ignored);
}

/// The plan's own file in this worktree, the others that make up a plan with it, and other plans.
bool is_a_plan(const Assignment& assignment, const Project& project, const std::string& path) {
  const std::string absolute = join_path(project.top, path);
  const std::string& top = assignment.project.top;
  const std::string_view folder = parent_of(assignment.plan_file);
  const bool is_one_of_a_set =
      is_one_of(file_name_of(assignment.plan_file),
                {"tasks.md", "plan.md", "spec.md", "design.md", "proposal.md", "requirements.md"}) &&
      is_within(parent_of(folder), top) && parent_of(folder) != top;
  const auto is_its_own = [&](const std::string& file) {
    return is_in_plan_or_archive(file, assignment.plan_file) ||
           (is_one_of_a_set && is_within(file, folder) &&
            (file.ends_with(".md") || file_name_of(file).starts_with(".openspec")));
  };
  return is_same_plan_file(absolute, assignment.plan_file) || is_its_own(absolute) ||
         is_its_own(join_path(top, path)) || is_in_plans_directory(project, absolute);
}

void judge_work(const Assignment& assignment, const Project& project,
                const std::map<std::string, FileVersion>& ignored, Verification& result) {
  Writer writer{assignment.agent};
  if (const auto patterns = write_scope_of(assignment.text)) {
    writer.scope = std::make_shared<WriteScope>(*patterns, assignment.plan_file, project.root, project.home);
  }
  const WriteJudge judge(project, writer, "");
  const auto verdict_on = [&](const std::string& path) {
    return judge.judge_entry(join_path(project.top, path)).verdict;
  };
  // Builds write ignored files all the time, so only a rule that names one counts.
  for (const auto& [path, before] : ignored) {
    if (verdict_on(path).rule == Rule::deny_list) {
      result.work.paths.emplace(path, before);
    }
  }
  for (const auto& [path, before] : result.work.paths) {
    result.changed.push_back(path);
    if (Verdict verdict = verdict_on(path); !verdict.allowed) {
      result.denied.push_back({path, std::move(verdict)});
    }
  }
  for (const std::string& path : result.work.layered) {
    if (!result.work.paths.contains(path) && !is_a_plan(assignment, project, path)) {
      result.lingering.push_back(path);
      if (!verdict_on(path).allowed) {
        result.lingering_denied.push_back(path);
      }
    }
  }
  if (!result.lingering.empty()) {
    result.notes.push_back(lingering_note(result));
  }
}

/// Build ticks the copy in its own worktree.
std::string present_text_in(const Assignment& assignment, const Project& project) {
  const std::string& top = assignment.project.top;
  const bool may_have_copy = project.top != top && is_within(assignment.plan_file, top);
  const std::string copy = may_have_copy ? join_path(project.top, path_below(assignment.plan_file, top)) : "";
  const auto bytes =
      may_have_copy && (is_regular_file(copy) || is_directory(copy)) ? read_plan_text(copy) : std::nullopt;
  const bool is_further = bytes && outline_of(decode_text(*bytes)).progress().done >
                                       outline_of(assignment.present_text).progress().done;
  return is_further ? decode_text(*bytes) : assignment.present_text;
}

Verification verify_in(const Worktree& worktree, const Assignment& assignment, const VerifyRequest& request) {
  const Project& home = assignment.project;
  const std::string package(path_below(home.root, home.top));
  const Project project =
      worktree.top == home.top ? home : load_project(normal_path(join_path(worktree.top, package)));
  const Git git = git_for(assignment, worktree.top);
  Verification result{.plan_file = assignment.plan_file, .top = project.top, .root = project.root};
  const auto ignored = find_work(assignment, request, project, git, result);
  std::erase_if(result.work.paths,
                [&](const auto& file) { return is_a_plan(assignment, project, file.first); });
  judge_work(assignment, project, ignored, result);
  result.coverage = compare_with_plan(
      assignment.text, {result.changed.begin(), result.changed.end()},
      {home.top, package, repository_name(worktree),
       is_within(assignment.plan_file, home.top) ? std::string(path_below(assignment.plan_file, home.top))
                                                 : ""},
      git);
  for (auto* list : {&result.coverage.planned, &result.coverage.related, &result.coverage.unplanned}) {
    std::erase_if(*list, [&](const std::string& path) {
      return std::ranges::binary_search(result.denied, path, {}, &DeniedChange::path);
    });
  }
  count_merged_specs_as_planned(result.coverage, assignment.plan_file, assignment.text, home.top);
  result.tasks = report_on_tasks(result.coverage, present_text_in(assignment, project));
  if (!result.coverage.names_files) {
    result.notes.emplace_back("The plan names no files to change, so no change counts as unplanned.");
  } else if (result.coverage.is_vague && !result.coverage.unplanned.empty()) {
    result.notes.emplace_back(
        "Few of the plan's tasks name a file, so it may ask in words for some unplanned changes. A list "
        "under a heading \"Files\" leaves no doubt.");
  }
  return result;
}

/// Whether `other` has work that `here` lacks.
bool has_unmerged_work(const Verification& other, const Worktree& here, const Assignment& assignment) {
  return std::ranges::any_of(
             other.changed, [&](const std::string& path) { return other.work.uncommitted.contains(path); }) ||
         (!other.changed.empty() && git_for(assignment, here.top)
                                            .run({"merge-base", "--is-ancestor", other.work.head, "HEAD"})
                                            .status != 0);
}

/// Build may have gone on in a worktree of its own, and that may have been merged since.
Verification verify_where_work_is(const Assignment& assignment, const VerifyRequest& request,
                                  const std::string& builders_top) {
  constexpr int k_most_tried = 4;
  const Worktree& home = worktree_to_verify(assignment.project);
  auto here = worktree_of(real_path(request.cwd));
  here = here && here->common_dir == home.common_dir ? here : home;
  if (request.base || assignment.records.empty() || here->is_linked()) {
    return verify_in(*here, assignment, request);
  }
  if (const auto builders = worktree_at(builders_top);
      builders && builders->common_dir == home.common_dir && builders->top != here->top) {
    Verification result = verify_in(*builders, assignment, request);
    if (has_unmerged_work(result, *here, assignment) || (result.changed.empty() && result.record.time > 0)) {
      return result;
    }
  }
  Verification result = verify_in(*here, assignment, request);
  int tried = 0;
  for (const Worktree& other : result.changed.empty() ? worktrees_of(home) : std::vector<Worktree>()) {
    const bool is_known =
        std::ranges::count(assignment.records, checkout_name(other), &WorkRecord::checkout) > 0;
    const bool is_new = time_added(other) + 1000 > assignment.records.front().time;
    if (other.top != here->top && other.top != builders_top &&
        (is_known || (is_new && !other_baseline_in(other, assignment, time_added(other)))) &&
        ++tried <= k_most_tried) {
      Verification found = verify_in(other, assignment, request);
      if ((is_known || !found.coverage.planned.empty()) && has_unmerged_work(found, *here, assignment)) {
        return found;
      }
    }
  }
  return result;
}

void add_checks(Verification& result, std::string_view text) {
  try {
    for (std::string& command : checks_of(text)) {
      const auto run = std::ranges::find(result.record.checks, command, &CheckRun::command);
      result.checks.push_back(
          {.run = run != result.record.checks.end() ? *run : CheckRun{std::move(command)}});
    }
    result.why_no_checks = result.checks.empty()
                               ? "the plan has no checks. List commands under `checks` in its front matter"
                               : "";
  } catch (const Error& error) {
    result.why_no_checks = fmt::format("the plan's checks cannot be read: {}", error.what());
    result.notes.push_back(fmt::format("The plan's checks cannot be read: {}", error.what()));
  }
  const std::string fingerprint = result.record.checks.empty() ? "" : contents_fingerprint(result);
  for (Check& check : result.checks) {
    check.state = check.run.time == 0                    ? Check::State::not_run
                  : check.run.fingerprint != fingerprint ? Check::State::stale
                  : check.run.status == 0                ? Check::State::passed
                                                         : Check::State::failed;
  }
}

}  // namespace

std::string_view name_of(Check::State state) {
  return std::array{"not-run", "passed", "failed", "stale"}.at(static_cast<size_t>(state));
}

Verification verify_plan(Database& store, const PlanTarget& target, const VerifyRequest& request) {
  const Plan plan = plan_at(store, target);
  const std::vector<WorkRecord> records = work_records(store, plan.id);
  const auto last = std::ranges::max_element(records, {}, &WorkRecord::handed_off);
  const WorkRecord latest = last == records.end() ? WorkRecord{} : *last;
  const auto text_of = [&](int64_t version) {
    return decode_text(read_plan(store, target, version > 0 ? std::optional(version) : std::nullopt).bytes);
  };
  // Build can edit its plan, and must not be able to make its work planned that way.
  const int64_t agreed = std::max(plan.approved_version, latest.version);
  const auto builder = find_session(store, request.session.empty() ? latest.session : request.session);
  const bool built_elsewhere =
      builder && !request.base && builder->root != target.project.root && is_directory(builder->root);
  Assignment assignment{.project = built_elsewhere ? load_project(builder->root) : target.project,
                        .plan_file = plan.path,
                        .text = text_of(agreed),
                        .store = &store,
                        .plan = plan.id,
                        .records = records,
                        .finished = plan.status == PlanStatus::done ? plan.updated : 0,
                        .deadline = instant_now() + request.patience};
  assignment.present_text = agreed == 0 || agreed == plan.version ? assignment.text : text_of(plan.version);
  if (builder && !builder->agent.empty() && !assignment.project.policy.is_planning_agent(builder->agent)) {
    assignment.agent = builder->agent;
  }
  Verification result = verify_where_work_is(
      assignment, request,
      builder && !builder->worktree.empty() ? builder->worktree : assignment.project.top);
  result.version = agreed > 0 ? agreed : plan.version;
  if (result.since == Verification::Since::head) {
    result.notes.emplace_back(
        "No handoff of this plan is on record, so uncommitted changes count. --base REV also covers "
        "commits.");
  }
  add_checks(result, plan.approved_version > 0 && plan.approved_version != agreed
                         ? text_of(plan.approved_version)
                         : assignment.text);
  if (agreed == 0) {
    result.why_no_checks = "checks run only once the plan has been approved or handed off";
  } else if (plan.approved_version == 0 && plan.rejected_version >= agreed) {
    result.why_no_checks =
        "changes to the plan have been requested, so its checks run only after a new approval";
  }
  drop_expired_contents(store);
  return result;
}

Verification verify_file(const std::string& file, const VerifyRequest& request) {
  const auto bytes = is_directory(file) ? read_plan_text(real_path(file)) : read_file(file, k_max_plan_size);
  if (!bytes) {
    throw Error(ErrorCode::not_found, "there is no plan file " + file + ". Check the path");
  }
  const std::string text = decode_text(*bytes);
  const Assignment assignment{.project = load_project(find_project_root(request.cwd)),
                              .plan_file = real_path(file),
                              .text = text,
                              .present_text = text,
                              .deadline = instant_now() + request.patience};
  Verification result = verify_in(worktree_to_verify(assignment.project), assignment, request);
  add_checks(result, text);
  return result;
}

std::string lingering_note(const Verification& work) {
  constexpr size_t k_most_named = 20;
  std::string names;
  for (size_t at = 0; at < std::min(work.lingering.size(), k_most_named); ++at) {
    names += ' ' + shell_quoted(work.lingering[at]);
  }
  return names.empty()
             ? ""
             : fmt::format(
                   "Git's index or last commit still holds changes that the files no longer have{}. To drop "
                   "them, run `git add "
                   "--{}`{} in {}, and commit.",
                   work.lingering_denied.empty() ? "" : ", and a rule forbids some", names,
                   work.lingering.size() > k_most_named ? ", and the same for the rest," : "", work.top);
}

std::string path_from_top(const Verification& work, const std::string& typed) {
  const std::string normal = normal_path(join_path(work.top, typed));
  const std::string absolute =
      is_within(normal, work.top) ? normal : join_path(real_path(parent_of(normal)), file_name_of(normal));
  if (!is_within(absolute, work.top)) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} lies outside {}, where the work is. Run this there", typed, work.top));
  }
  return std::string(path_below(absolute, work.top));
}

void count_merged_specs_as_planned(PlanCoverage& coverage, const std::string& plan_file,
                                   std::string_view text, const std::string& top) {
  const std::string before = path_before_archive(plan_file);
  for (const FileSection& file : sections_of(text)) {
    const std::string merged = join_path(parent_of(parent_of(before)), file.name);
    const auto is_it = [&](const std::string& path) { return join_path(top, path) == merged; };
    if (file.name.starts_with("specs/") && std::erase_if(coverage.unplanned, is_it) > 0) {
      std::string path(path_below(merged, top));
      coverage.planned.insert(std::ranges::lower_bound(coverage.planned, path), std::move(path));
    }
  }
}

std::vector<FileDiff> diff_of(const Verification& verification) {
  return diff_files(Git(verification.top), verification.work);
}

std::string contents_fingerprint(const Verification& verification) {
  // Past this, files are known by their size and time.
  uint64_t budget = 16 * k_mebibyte;
  std::string states = verification.work.commit + verification.work.arrivals;
  for (const std::string& path : verification.changed) {
    const auto info = worktree_entry(verification.top, path);
    FileVersion now = version_on_disk(info);
    if (info && now.kind == FileVersion::Kind::on_disk && info->size <= budget) {
      budget -= info->size;
      try {
        now.stamp = sha256_of(bytes_on_disk(join_path(verification.top, path), now));
      } catch (const Error&) {
        // Then its stamp serves.
      }
    }
    states.append(1, '\0').append(path).append(1, '\0').append(version_text(now));
  }
  return sha256_of(states);
}

}  // namespace planguard
