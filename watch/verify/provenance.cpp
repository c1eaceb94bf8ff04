#include "watch/verify/provenance.hpp"

#include <algorithm>
#include <set>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/project/worktree.hpp"

namespace planguard {
namespace {

using Commits = std::set<std::string, std::less<>>;

struct Commit {
  std::string id;
  std::vector<std::string> parents;
  std::string author;
  std::string committer;
  int64_t committed = 0;
  /// Its author, their time and its subject, which a rebase keeps.
  std::string lineage;
  bool precedes_baseline = false;
};

/// One move of this worktree's HEAD.
struct HeadMove {
  std::string from;
  std::string to;
  /// Such as "commit (amend)" or "merge main", and what follows the colon.
  std::string action;
  std::string detail;
  std::string branch;
};

/// Children before their parents.
std::vector<Commit> commits_around(const Git& git, const std::string& baseline, const std::string& head) {
  const std::string listing = git.output({"rev-list", "--topo-order", "--left-right",
                                          "--format=%m%x00%H%x00%P%x00%ae%x00%ce%x00%ct%x00%at %s",
                                          baseline.empty() ? head : baseline + "..." + head, "--"});
  std::vector<Commit> commits;
  for (const std::string_view line : split(listing, '\n')) {
    if (const auto fields = split(line, '\0'); fields.size() == 7) {
      const std::vector<std::string_view> parents = split(fields[2], ' ');
      commits.push_back({std::string(fields[1]),
                         {parents.begin(), parents.end()},
                         lowercase(fields[3]),
                         lowercase(fields[4]),
                         parse_integer(fields[5]).value_or(0),
                         fmt::format("{} {}", fields[3], fields[6]),
                         fields[0] == "<"});
    }
  }
  return commits;
}

/// Since the baseline, the latest first. Empty where git keeps no such log.
std::vector<HeadMove> head_moves(const Git& git, int64_t since_ms, std::string branch) {
  const std::string listing = git.run({"log", "--walk-reflogs", "-n", "5000", "--no-show-signature",
                                       "--date=unix", "--format=%H%x00%gd%x00%gs", "HEAD", "--"})
                                  .out;
  std::vector<HeadMove> moves;
  for (const std::string_view line : split_lines(listing)) {
    const std::vector<std::string_view> fields = split(line, '\0');
    if (fields.size() != 3) {
      continue;
    }
    if (!moves.empty()) {
      moves.back().from = fields[0];
    }
    const std::string_view when = fields[1].substr(fields[1].find('{') + 1);
    if (parse_integer(when.substr(0, when.find('}'))).value_or(0) < since_ms / 1000) {
      break;
    }
    const size_t colon = std::min(fields[2].find(": "), fields[2].size());
    moves.push_back({"", std::string(fields[0]), std::string(fields[2].substr(0, colon)),
                     std::string(fields[2].substr(std::min(colon + 2, fields[2].size()))), branch});
    if (const auto words = split(moves.back().detail, ' ');
        moves.back().action == "checkout" && words.size() > 2) {
      branch = words[2];  // "moving from A to B"
    }
  }
  return moves;
}

/// Tells the plan's commits from others. Neither ancestry nor authorship does that alone: Build's own side
/// branches are merged too, and the same person commits to the main line for other plans.
class Provenance {
 public:
  Provenance(const Git& git, const WorkStart& start, std::string branch)
      : m_git(git),
        m_start(start),
        m_branch(std::move(branch)),
        m_moves(head_moves(git, start.time, m_branch)) {
    for (const HeadMove& move : m_moves) {
      read(move);
    }
  }

  bool is_own(const Commit& commit) {
    if (is_picked_from_another(commit)) {
      return false;
    }
    // A branch of this worktree's that comes back by a pull is still its own.
    if (m_from_elsewhere.contains(commit.id)) {
      return m_made_on_side.contains(commit.id);
    }
    return (m_made_here.contains(commit.id) && !m_merged.contains(commit.id)) || is_users_and_recent(commit);
  }

  bool was_made_here(const Commit& commit) const { return m_made_here.contains(commit.id); }
  const Commits& made_on_side() const { return m_made_on_side; }
  const std::vector<HeadMove>& moves() const { return m_moves; }

  /// Whether a merge of that name brings what others share, and not a side branch of this clone's.
  bool is_shared_line(std::string_view name) {
    if (is_trunk(name) || contains(name, "FETCH_HEAD") || contains(name, "@{") ||
        contains(name, "remotes/")) {
      return true;
    }
    return contains(name, "/") && m_git.has_commit(fmt::format("refs/remotes/{}", name));
  }

  /// By the message that git proposes. One that a person wrote names no branch, and leaves it to the authors.
  bool is_shared_merge(std::string_view message) {
    const std::vector<std::string_view> parts = split(message.substr(0, message.find('\n')), '\'');
    return parts.size() > 2 && parts[0].starts_with("Merge ") &&
           (parts[2].starts_with(" of ") || is_shared_line(parts[1]));
  }

  bool is_users_and_recent(const Commit& commit) {
    return commit.committed >= m_start.time / 1000 &&
           (user().empty() || is_one_of(user(), {commit.author, commit.committer}));
  }

 private:
  const std::string& user() {
    if (!m_user) {
      m_user = lowercase(trim(m_git.answer({"config", "user.email"}).value_or("")));
    }
    return *m_user;
  }

  /// An agent may commit under a name of its own, so a commit that was first made here is nobody else's.
  bool is_picked_from_another(const Commit& commit) {
    const auto was_made_by = [&](std::string_view action) {
      return std::ranges::any_of(m_moves, [&](const HeadMove& move) {
        return move.action == action && commit.lineage.ends_with(' ' + move.detail);
      });
    };
    return was_made_by("cherry-pick") && !was_made_by("commit") && !user().empty() && commit.author != user();
  }

  /// By its name, or because the work has branched off it.
  bool is_trunk(std::string_view branch) const {
    const auto is_named_so = [](std::string_view name) {
      return is_one_of(name, {"main", "master", "trunk", "develop"});
    };
    return is_named_so(branch) ||
           (!branch.empty() && branch == m_start.branch && branch != m_branch && !is_named_so(m_branch));
  }

  void read(const HeadMove& move) {
    const std::string_view verb = split(move.action, ' ')[0];
    const bool starts_rebase = move.action.ends_with("(start)");
    const bool is_merge =
        verb == "merge" || (verb == "pull" && !move.action.ends_with(")")) || move.action == "commit (merge)";
    if (is_one_of(verb, {"commit", "cherry-pick", "revert", "am"}) ||
        (is_merge && !move.detail.starts_with("Fast-forward")) ||
        (is_one_of(verb, {"rebase", "pull"}) && !is_merge && !starts_rebase &&
         !move.action.ends_with("(finish)"))) {
      m_made_here.insert(move.to);
      if (!is_trunk(move.branch)) {
        m_made_on_side.insert(move.to);
      }
    }
    if (move.from.empty() || move.from == move.to || !(is_merge || starts_rebase || verb == "reset")) {
      return;
    }
    const std::string_view last_word = split(verb == "merge" ? move.action : move.detail, ' ').back();
    const bool is_shared =
        verb == "pull" || (verb == "commit" ? is_shared_merge(move.detail) : is_shared_line(last_word));
    Git::Words question{"rev-list", "--ignore-missing", move.to, "^" + move.from};
    if (!m_start.commit.value_or("").empty()) {
      question.push_back("^" + *m_start.commit);
    }
    const std::string arrived = m_git.output(question);
    for (const std::string_view commit : split_lines(arrived)) {
      (is_shared ? m_from_elsewhere : m_merged).emplace(commit);
    }
  }

  const Git& m_git;
  const WorkStart& m_start;
  std::string m_branch;
  std::vector<HeadMove> m_moves;
  std::optional<std::string> m_user;
  Commits m_made_here;
  Commits m_made_on_side;
  Commits m_from_elsewhere;
  Commits m_merged;
};

/// For each of those commits, the "blob path" of each file as it left that.
std::map<std::string, std::vector<std::string>> results_of(const Git& git, const std::string& commits) {
  const std::string listing =
      git.run({"diff-tree", "--stdin", "--root", "-r", "-z", "--no-renames"}, commits).out;
  const std::vector<std::string_view> records = split(listing, '\0');
  std::map<std::string, std::vector<std::string>> results;
  std::string commit;
  for (size_t at = 0; at + 1 < records.size(); ++at) {
    if (!records[at].starts_with(':')) {
      commit = records[at];
      continue;
    }
    results[commit].push_back(fmt::format("{} {}", split(records[at], ' ').at(3), records[at + 1]));
    ++at;
  }
  return results;
}

/// A forge squashes or rebases a branch into commits of its own. They leave most of their files as a commit
/// of this worktree's did, which is not in HEAD.
Commits copies_of_side_work(const Git& git, const std::vector<Commit>& commits, const std::string& foreign,
                            Commits side) {
  for (const Commit& commit : commits) {
    side.erase(commit.id);
  }
  Commits copies;
  if (side.empty() || foreign.empty()) {
    return copies;
  }
  std::set<std::string> made;
  for (const auto& [commit, files] :
       results_of(git, join(std::vector(side.begin(), side.end()), "\n") + '\n')) {
    made.insert(files.begin(), files.end());
  }
  for (const auto& [commit, files] : results_of(git, foreign)) {
    if (2 * std::ranges::count_if(files, [&](const std::string& file) { return made.contains(file); }) >
        std::ssize(files)) {
      copies.insert(commit);
    }
  }
  return copies;
}

bool merges_from_elsewhere(const Git& git, const std::string& head, const std::string& other,
                           const std::string& message, Provenance& provenance) {
  const std::vector<Commit> commits = commits_around(git, head, other);
  const auto tip = std::ranges::find(commits, other, &Commit::id);
  return tip != commits.end() &&
         (provenance.is_shared_merge(message) || !provenance.is_users_and_recent(*tip));
}

}  // namespace

SortedCommits sort_commits(const Git& git, const WorkStart& start, const std::string& head,
                           const std::string& branch) {
  const auto worktree = worktree_at(git.top());
  const auto state_file = [&](std::string_view name) {
    return (worktree ? read_file(join_path(worktree->git_dir, name), k_max_plan_size) : std::nullopt)
        .value_or("");
  };
  const std::string merging(split(state_file("MERGE_HEAD"), '\n')[0]);
  SortedCommits sorted;
  if (start.commit.value_or(head) == head && merging.empty()) {
    return sorted;
  }
  Provenance provenance(git, start, branch);
  if (!merging.empty() && merges_from_elsewhere(git, head, merging, state_file("MERGE_MSG"), provenance)) {
    sorted.merging = merging;
  }
  const std::vector<Commit> commits = commits_around(git, start.commit.value_or(head), head);
  std::set<std::string_view> older;
  for (const Commit& commit : commits) {
    if (commit.precedes_baseline) {
      older.insert(commit.lineage);
    }
  }
  const auto sort_with = [&](const Commits& copies) {
    sorted.own.clear();
    sorted.foreign.clear();
    for (const Commit& commit : commits) {
      if (commit.precedes_baseline || older.contains(commit.lineage)) {
        continue;
      }
      if (commit.parents.size() > 1) {
        sorted.own += provenance.was_made_here(commit) ? commit.id + '\n' : "";
      } else {
        (copies.contains(commit.id) || provenance.is_own(commit) ? sorted.own : sorted.foreign) +=
            commit.id + '\n';
      }
    }
  };
  sort_with({});
  sort_with(copies_of_side_work(git, commits, sorted.foreign, provenance.made_on_side()));
  for (const HeadMove& move : provenance.moves()) {
    if (move.action == "commit (amend)" && !move.from.empty() &&
        std::ranges::any_of(older,
                            [&](std::string_view lineage) { return lineage.ends_with(' ' + move.detail); })) {
      sorted.amendments.emplace_back(move.from, move.to);
    }
  }
  return sorted;
}

}  // namespace planguard
