#include "guard/app/ci/branch_plans.hpp"

#include <algorithm>
#include <set>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/plans/plans_in_git.hpp"
#include "watch/plans/status_from_marks.hpp"
#include "watch/plans/team/record_folders.hpp"

namespace planguard {
namespace {

class PlanFinder {
 public:
  PlanFinder(const Git& git, const Branch& branch, BasePolicy& base)
      : m_git(git),
        m_branch(branch),
        m_base(base),
        m_project(base.project()),
        m_team(m_project.policy.team) {}

  BranchPlans find() && {
    if (!m_team.approved_on.empty()) {
      m_protected = commit_of_branch(m_git, m_team.approved_on);
      if (m_protected.empty()) {
        m_found.notes.push_back(missing_branch(m_team.approved_on));
      }
    }
    find_builders();
    list_records();
    std::set<std::string> changed;
    for (const std::string& path : m_branch.changed) {
      changed.insert(plan_holding(m_project.policy, join_path(m_project.top, path)));
    }
    for (const std::string& path : changed) {
      add_plan(path, "HEAD");
    }
    std::set<std::string> named;
    for (const BranchCommit& commit : m_branch.commits) {
      named.insert(commit.plans.begin(), commit.plans.end());
    }
    for (const std::string& name : named) {
      if (!trim(name).empty() && !add_named_plan(std::string(trim(name)))) {
        m_found.unknown.push_back(name);
      }
    }
    for (const BranchCommit& commit : m_branch.commits) {
      for (const std::string& name : commit.buried_plans) {
        if (!name.empty() && named.insert(name).second) {
          add_named_plan(name);
        }
      }
    }
    std::erase_if(m_found.plans, [&](const BranchPlan& plan) { return was_finished_before(plan); });
    if (m_found.plans.empty()) {
      add_removed_plans();
    }
    return std::move(m_found);
  }

 private:
  /// An old approval is no licence for new work.
  bool was_finished_before(const BranchPlan& plan) {
    const auto text = text_if_readable(m_branch.merge_base, plan.path);
    const PlanDigest before = digest_of(text.value_or(""));
    const bool was_finished = text && before.essence == plan.essence &&
                              (is_archived(plan.path) ||
                               (before.progress.total > 0 && before.progress.done == before.progress.total));
    if (was_finished) {
      m_found.notes.push_back(fmt::format(
          "The plan {} was finished before this branch began, so it covers no work here.", plan.name));
    }
    return was_finished;
  }

  /// Many delete a plan before the merge. It is then judged by its last text, unless another took its place.
  void add_removed_plans() {
    std::set<std::string> seen;
    for (const BranchCommit& commit : m_branch.commits) {
      for (const auto& [file, object] : commit.files) {
        const std::string path =
            object.empty() ? "" : plan_holding(m_project.policy, join_path(m_project.top, file));
        const auto place =
            path.empty() || !seen.insert(path).second ? std::nullopt : place_in_git(m_project, path);
        const auto has_name = [&](const BranchPlan& plan) {
          return std::ranges::count(plan.names, place->name) > 0;
        };
        if (place && std::ranges::none_of(m_found.plans, has_name) &&
            !text_if_readable("HEAD", place->from_top(path))) {
          add_plan(path, commit.id);
        }
      }
    }
    std::erase_if(m_found.plans, [&](const BranchPlan& plan) { return was_finished_before(plan); });
  }

  /// A reviewer who only commits records builds nothing.
  void find_builders() {
    for (const BranchCommit& commit : m_branch.commits) {
      if (std::ranges::count(m_builders, commit.author) == 0 &&
          !std::ranges::all_of(commit.files,
                               [&](const auto& file) { return is_plan_or_record(m_project, file.first); })) {
        m_builders.push_back(commit.author);
      }
    }
  }

  /// Those of the base and of each commit too, so that deleting a reject does not end it.
  void list_records() {
    const std::string folder = join_path(m_project.policy.plans_directory, k_records_folder);
    if (!m_team.share || !is_within(folder, m_project.top)) {
      return;
    }
    const std::string from_top(path_below(folder, m_project.top));
    const auto add = [&](std::string_view path, std::string_view object) {
      if (path != from_top && is_within(path, from_top)) {
        const std::string_view below = path_below(path, from_top);
        m_records[std::string(below.substr(0, below.rfind('/')))].emplace(path, object);
      }
    };
    for (const std::string& commit : {m_branch.base, std::string("HEAD")}) {
      const std::string listing =
          m_git.output({"--literal-pathspecs", "ls-tree", "-r", "-z", "--full-tree", commit, "--", from_top});
      for (const std::string_view entry : split(listing, '\0')) {
        const size_t tab = entry.find('\t');
        add(entry.substr(tab + 1), split(entry.substr(0, tab), ' ').back());
      }
    }
    for (const BranchCommit& commit : m_branch.commits) {
      for (const auto& [path, object] : commit.files) {
        add(object.empty() ? "" : path, object);
      }
    }
  }

  bool add_named_plan(const std::string& name) {
    const std::string& directory = m_project.policy.plans_directory;
    for (const std::string& commit : {std::string("HEAD"), m_branch.base}) {
      for (const std::string& typed : {join_path(directory, name + ".md"), join_path(directory, name),
                                       join_path(m_project.top, name), join_path(m_project.root, name)}) {
        const std::string path = plan_holding(m_project.policy, normal_path(typed));
        const auto place = path.empty() ? std::nullopt : place_in_git(m_project, path);
        const auto has_name = [&](const BranchPlan& plan) {
          return std::ranges::count(plan.names, place->name) > 0;
        };
        if (place && (std::ranges::any_of(m_found.plans, has_name) || add_plan(path, commit))) {
          return true;
        }
      }
    }
    return false;
  }

  /// False if that commit has no such plan.
  bool add_plan(const std::string& path, const std::string& commit) {
    const auto place = path.empty() ? std::nullopt : place_in_git(m_project, path);
    if (!place) {
      return false;
    }
    BranchPlan plan{.name = place->name, .path = place->from_top(path), .names = {place->name}};
    try {
      const auto bytes = plan_text_at(m_git, commit, plan.path);
      if (!bytes) {
        return false;
      }
      const PlanDigest digest = digest_of(*bytes);
      plan.text = plan.agreed_text = decode_text(*bytes);
      plan.title = digest.heading;
      plan.essence = digest.essence;
      plan.problem = digest.blank ? "it is blank" : "";
    } catch (const Error& error) {
      plan.problem = error.what();
    }
    if (plan.problem.empty()) {
      count_verdicts(plan, *place);
    }
    m_found.plans.push_back(std::move(plan));
    return true;
  }

  std::optional<std::string> text_if_readable(const std::string& commit, const std::string& path) const try {
    return plan_text_at(m_git, commit, path);
  } catch (const Error&) {
    return std::nullopt;
  }

  /// A name that another plan has now is that plan's.
  bool is_own_name(const BranchPlan& plan, const PlanInGit& place, const std::string& name) const {
    return name == plan.name || !text_if_readable("HEAD", place.from_top(place.path_of(name)));
  }

  std::vector<TeamRecord> read_votes(BranchPlan& plan, const PlanInGit& place) {
    std::map<std::string, TeamRecord> records;
    for (size_t at = 0; at < plan.names.size(); ++at) {
      const std::string name = plan.names[at];
      if (!m_records.contains(name) || !is_own_name(plan, place, name)) {
        continue;
      }
      std::vector<std::string> objects;
      for (const auto& [path, object] : m_records[name]) {
        objects.push_back(object);
      }
      const std::vector<GitBlob> blobs = read_blobs(m_git, objects, k_max_record);
      auto blob = blobs.begin();
      for (const auto& [path, object] : m_records[name]) {
        try {
          const std::optional<std::string>& bytes = (blob++)->bytes;
          TeamRecord record =
              bytes ? read_record_file(*bytes, file_name_of(path), name)
                    : throw Error(ErrorCode::limit, "it is no file, or larger than the limit of " +
                                                        size_in_words(k_max_record));
          std::ranges::for_each(record.formerly,
                                [&](const std::string& former) { add_plan_name(plan.names, former); });
          if (const std::string id = record.id; record.is_vote()) {
            records.emplace(id, std::move(record));
          }
        } catch (const Error& error) {
          m_found.notes.push_back(fmt::format("The record {} counts for nothing: {}.", path, error.what()));
        }
      }
    }
    std::vector<TeamRecord> votes;
    votes.reserve(records.size());
    for (auto& [id, record] : records) {
      votes.push_back(std::move(record));
    }
    std::ranges::stable_sort(votes, {}, [](const TeamRecord& record) { return record.seen.size(); });
    return votes;
  }

  std::optional<std::string> merged_text(const BranchPlan& plan, const PlanInGit& place) const {
    for (const std::string& name : m_protected.empty() ? std::vector<std::string>() : plan.names) {
      if (auto text = is_own_name(plan, place, name)
                          ? text_if_readable(m_protected, place.from_top(place.path_of(name)))
                          : std::nullopt) {
        return text;
      }
    }
    return std::nullopt;
  }

  void count_verdicts(BranchPlan& plan, const PlanInGit& place) {
    if (m_team.uses_git()) {
      m_renames = m_renames ? m_renames : renames_in_history(m_git, m_project);
      add_earlier_names(plan.names, *m_renames);
    }
    std::vector<TeamRecord> records = read_votes(plan, place);
    std::vector<Vote> votes;
    votes.reserve(records.size() + 1);
    Signers* signers = m_base.signers();
    for (const TeamRecord& record : records) {
      votes.push_back(record.vote(signers == nullptr ? Signature::absent : signers->check(record)));
    }
    if (signers != nullptr && !signers->problem().empty()) {
      throw Error(ErrorCode::not_found, signers->problem());
    }
    const auto merged = merged_text(plan, place);
    if (merged) {
      const std::string essence = digest_of(*merged).essence;
      votes.push_back({Vote::Kind::approve, Vote::Source::branch, id_of_merge(essence), "", essence});
      records.push_back({.by = m_team.approved_on});
    }
    std::set<std::string> approved;
    const Tally tally = count_votes(votes, m_team, m_builders);
    for (size_t at = 0; at < votes.size(); ++at) {
      const Vote& vote = votes[at];
      const bool approves = vote.kind == Vote::Kind::approve;
      const bool stands = std::ranges::binary_search(approves ? tally.approvals : tally.rejects, at);
      if (vote.kind != Vote::Kind::status && (stands || !tally.why_not[at].empty())) {
        plan.verdicts.push_back({approves, records[at].by, vote.is_from_branch(),
                                 vote.signature == Signature::valid, vote.essence, records[at].text,
                                 stands && approves && !tally.rejects.empty()
                                     ? "a request for changes stands that it had not seen"
                                     : tally.why_not[at]});
      }
      if (approves && stands) {
        approved.insert(vote.essence);
      }
    }
    std::stable_partition(plan.verdicts.begin(), plan.verdicts.end(),
                          [](const BranchVerdict& verdict) { return verdict.why_not.empty(); });
    plan.is_rejected = !tally.rejects.empty();
    plan.is_ready = std::ranges::any_of(tally.statuses, [&](size_t at) {
      return votes[at].essence == plan.essence && votes[at].status != PlanStatus::draft;
    });
    if (approved.contains(plan.essence)) {
      plan.approved_essence = plan.essence;
    } else if (!approved.empty()) {
      auto agreed = latest_text_among(approved, plan, place);
      agreed = !agreed && merged && approved.contains(votes.back().essence) ? merged : agreed;
      plan.approved_essence = agreed ? digest_of(*agreed).essence : *approved.begin();
      plan.agreed_text = agreed ? decode_text(*agreed) : plan.text;
      plan.lacks_agreed_text = !agreed;
    }
  }

  std::optional<std::string> latest_text_among(const std::set<std::string>& essences, const BranchPlan& plan,
                                               const PlanInGit& place) const {
    for (const std::string& name : plan.names) {
      const std::string path = place.from_top(place.path_of(name));
      const std::string commits =
          m_git.output({"--literal-pathspecs", "rev-list", "--full-history", "--topo-order",
                        "--max-count=100", "HEAD", m_branch.base, "--", path});
      for (const std::string_view commit : split_lines(commits)) {
        if (auto text = text_if_readable(std::string(commit), path);
            text && essences.contains(digest_of(*text).essence)) {
          return text;
        }
      }
    }
    return std::nullopt;
  }

  const Git& m_git;
  const Branch& m_branch;
  BasePolicy& m_base;
  const Project& m_project;
  const TeamPolicy& m_team;
  /// The commit of `team.approved_on`, or empty.
  std::string m_protected;
  std::vector<std::string> m_builders;
  /// By a plan's name: each path with each object that it has had.
  std::map<std::string, std::set<std::pair<std::string, std::string>>> m_records;
  std::optional<PlanRenames> m_renames;
  BranchPlans m_found;
};

}  // namespace

bool is_plan_or_record(const Project& project, const std::string& path) {
  const std::string absolute = join_path(project.top, path);
  const std::string plan = plan_holding(project.policy, absolute);
  return (!plan.empty() && is_in_plan(absolute, plan)) || absolute == folder_pointer_of(project.policy) ||
         is_within(absolute, join_path(project.policy.plans_directory, k_records_folder));
}

BranchPlans plans_of_branch(const Git& git, const Branch& branch, BasePolicy& base) {
  return PlanFinder(git, branch, base).find();
}

}  // namespace planguard
