#include "watch/plans/team/record_folders.hpp"

#include <algorithm>
#include <set>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/plans/catalog.hpp"
#include "watch/store/whereabouts.hpp"

namespace planguard {
namespace {

class PlanHistoryReader {
 public:
  explicit PlanHistoryReader(const Project& project)
      : m_project(project), m_records(join_path(project.policy.plans_directory, k_records_folder)) {}

  void start_commit() { m_commits.emplace_back(); }

  /// Either is empty where the file was not there.
  void see_file(std::string_view before, std::string_view after) {
    const std::string old_plan = plan_with(before);
    const std::string new_plan = plan_with(after);
    m_committed.insert({old_plan, new_plan});
    if (!new_plan.empty() && new_plan != old_plan) {
      m_commits.back().new_plans.insert(new_plan);
      m_renames.emplace(new_plan, old_plan);
    }
    if (const std::string file = join_path(m_project.top, after); is_within(parent_of(file), m_records)) {
      m_commits.back().with_records.emplace(path_below(parent_of(file), m_records));
    }
  }

  /// A squash hides the names that a plan had in between. Records under a name that no commit gave a plan are
  /// those of the one plan that came with them.
  PlanRenames renames() && {
    for (const Commit& commit : m_commits) {
      for (const std::string& name : commit.with_records) {
        if (commit.new_plans.size() == 1 && !m_committed.contains(name)) {
          m_renames.emplace(*commit.new_plans.begin(), name);
        }
      }
    }
    std::erase_if(m_renames, [](const auto& rename) { return rename.second.empty(); });
    return std::move(m_renames);
  }

 private:
  struct Commit {
    std::set<std::string> new_plans;
    std::set<std::string> with_records;
  };

  std::string plan_with(std::string_view file) const {
    const std::string plan =
        file.ends_with(".md") ? plan_holding(m_project.policy, join_path(m_project.top, file)) : "";
    return plan.empty() ? plan : unique_plan_name(m_project, plan);
  }

  const Project& m_project;
  std::string m_records;
  std::vector<Commit> m_commits;
  std::set<std::string> m_committed;
  PlanRenames m_renames;
};

}  // namespace

std::string PlanInGit::path_of(std::string_view plan) const {
  return fmt::format("{}/{}{}", directory, plan, ending);
}

std::string PlanInGit::records_of(std::string_view plan) const {
  return fmt::format("{}/{}", all_records(), plan);
}

std::string PlanInGit::all_records() const {
  return join_path(directory, k_records_folder);
}

std::string PlanInGit::from_top(std::string_view absolute) const {
  return std::string(path_below(absolute, worktree.top));
}

std::optional<PlanInGit> place_in_git(const Project& project, const std::string& path) {
  const std::string& plans = project.policy.plans_directory;
  if (!project.worktree || !is_within(plans, project.top)) {
    return std::nullopt;
  }
  const auto worktree =
      is_within(path, plans) ? project.worktree : usable_worktree_of(std::string(parent_of(path)));
  if (!worktree || worktree->common_dir != project.worktree->common_dir) {
    return std::nullopt;
  }
  PlanInGit place{*worktree, normal_path(join_path(worktree->top, path_below(plans, project.top))), "",
                  path.ends_with(".md") ? ".md" : ""};
  if (!is_within(path, place.directory) || path == place.directory) {
    return std::nullopt;
  }
  place.name = path_below(path, place.directory);
  place.name.resize(place.name.size() - place.ending.size());
  return place;
}

PlanRenames renames_in_history(const Git& git, const Project& project) {
  // A hook may be waiting, so a long history is not read to its start.
  const Captured commits = git.run({"rev-list", "--max-count=3000", "--no-merges", "HEAD", "--"});
  const std::string directory = fmt::format("./{}", path_below(project.policy.plans_directory, project.top));
  const std::string listing = commits.status != 0
                                  ? ""
                                  : git.output({"--literal-pathspecs", "diff-tree", "--stdin", "--root", "-r",
                                                "-z", "-M70%", "--name-status", "--", directory},
                                               commits.out);
  const std::vector<std::string_view> fields = split(listing, '\0');
  PlanHistoryReader reader(project);
  // A commit's id, then for each file a status such as "A" or "R090" and its path, or both its paths.
  for (size_t at = 0; at + 1 < fields.size(); ++at) {
    constexpr size_t k_longest_status = 4;
    const std::string_view status = fields[at];
    if (status.size() > k_longest_status) {
      reader.start_commit();
      continue;
    }
    const std::string_view before = fields[++at];
    reader.see_file(status == "A" ? "" : before, status == "D"             ? ""
                                                 : status.starts_with('R') ? fields.at(++at)
                                                                           : before);
  }
  return std::move(reader).renames();
}

void add_plan_name(std::vector<std::string>& names, const std::string& name) {
  constexpr size_t k_most_names = 50;
  if (names.size() < k_most_names && std::ranges::find(names, name) == names.end()) {
    names.push_back(name);
  }
}

void add_earlier_names(std::vector<std::string>& names, const PlanRenames& renames) {
  for (size_t at = 0; at < names.size(); ++at) {
    const auto [first, last] = renames.equal_range(names[at]);
    for (auto rename = first; rename != last; ++rename) {
      add_plan_name(names, rename->second);
    }
  }
}

std::vector<std::string> references_for(const std::string& branch) {
  if (branch.starts_with("refs/")) {
    return {branch};
  }
  return {"refs/remotes/" + branch, "refs/heads/" + branch};
}

std::string commit_of_branch(const Git& git, const std::string& branch) {
  for (const std::string& reference : references_for(branch)) {
    if (const Captured found = git.run({"show-ref", "--verify", "--hash", reference}); found.status == 0) {
      return std::string(trim(found.out));
    }
  }
  return "";
}

std::string missing_branch(const std::string& branch) {
  return fmt::format(
      "git has no branch {}, which team.approved_on names, so no merge counts. Fetch it, or correct the "
      "name.",
      branch);
}

}  // namespace planguard
