#include "watch/verify/committed_work.hpp"

#include <algorithm>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

struct FileStep {
  std::string path;
  FileVersion from;
  FileVersion to;
};

bool is_same_in_git(const FileVersion& one, const FileVersion& other) {
  return one.mode == other.mode && one.id == other.id;
}

/// Reads `diff-tree -z`. Of a merge, only what none of its parents had and all of them agreed on.
std::vector<FileStep> steps_in(const std::string& listing) {
  std::vector<FileStep> steps;
  const std::vector<std::string_view> records = split(listing, '\0');
  for (size_t at = 0; at + 1 < records.size(); at += 2) {
    const size_t parents = records[at].find_first_not_of(':');
    const std::vector<std::string_view> fields = split(records[at].substr(parents), ' ');
    const auto version = [&](size_t side) {
      return version_in_git(fields.at(side), fields.at(parents + 1 + side));
    };
    if (is_same_in_git(version(0), version(parents - 1))) {
      steps.push_back({std::string(records[at + 1]), version(0), version(parents)});
    }
  }
  return steps;
}

std::vector<FileStep> steps_between(const Git& git, const std::string& from, const std::string& to) {
  const auto tree = [&](const std::string& commit) {
    return commit.empty() ? std::string(trim(git.output({"hash-object", "-t", "tree", "--stdin"}))) : commit;
  };
  return from == to ? std::vector<FileStep>()
                    : steps_in(git.output({"diff-tree", "-r", "-z", "--no-renames",
                                           "--ignore-submodules=none", tree(from), tree(to)}));
}

/// Files as HEAD has them, with steps applied on top.
class Replay {
 public:
  Replay(const Git& git, const std::string& head, const std::vector<FileStep>& steps) : m_git(git) {
    constexpr size_t k_most_named = 500;
    Git::Words question{"--literal-pathspecs", "ls-tree", "-r", "-z", head, "--"};
    for (const FileStep& step : steps) {
      if (m_head.try_emplace(step.path).second && steps.size() <= k_most_named) {
        question.push_back(step.path);
      }
    }
    const std::string listing = steps.empty() ? "" : git.output(question);
    for (const std::string_view record : split(listing, '\0')) {
      const size_t tab = record.find('\t');
      if (const auto file = m_head.find(std::string(record.substr(tab + 1))); file != m_head.end()) {
        const std::vector<std::string_view> fields = split(record.substr(0, tab), ' ');
        file->second = version_in_git(fields.at(0), fields.at(2));
      }
    }
    m_files = m_head;
  }

  bool is_as_at_head(const std::string& path) const {
    return is_same_in_git(m_files.at(path), m_head.at(path));
  }

  /// False if it conflicts.
  bool apply(const FileStep& step) {
    FileVersion& file = m_files.at(step.path);
    if (is_same_in_git(file, step.from) || is_same_in_git(file, step.to)) {
      const bool entangled = file.entangled;
      file = step.to;
      file.entangled = entangled;
      return true;
    }
    const auto text = file.is_file() && step.from.is_file() && step.to.is_file()
                          ? merged_text(m_git, blob_of(file), blob_of(step.from), blob_of(step.to))
                          : std::nullopt;
    if (text) {
      file.kind = FileVersion::Kind::merged;
      file.mode = step.from.mode == step.to.mode ? file.mode : step.to.mode;
      file.id = trim(m_git.output({"hash-object", "--no-filters", "--stdin"}, *text));
      file.bytes = *text;
    }
    return text.has_value();
  }

  void entangle(const std::string& path, const std::optional<FileVersion>& version) {
    FileVersion& file = m_files.at(path);
    file = version.value_or(file);
    file.entangled = true;
  }

  std::map<std::string, FileVersion> changed() && {
    std::erase_if(m_files, [&](const auto& file) { return is_as_at_head(file.first); });
    return std::move(m_files);
  }

 private:
  std::string blob_of(const FileVersion& file) const {
    return file.kind == FileVersion::Kind::merged ? file.bytes : m_git.output({"cat-file", "blob", file.id});
  }

  const Git& m_git;
  std::map<std::string, FileVersion> m_head;
  std::map<std::string, FileVersion> m_files;
};

std::vector<FileStep> own_steps(const Git& git, const SortedCommits& commits) {
  std::vector<FileStep> steps =
      steps_in(git.output({"diff-tree", "--stdin", "--root", "--no-commit-id", "-c", "--raw", "-r", "-z",
                           "--no-renames", "--ignore-submodules=none"},
                          commits.own));
  for (const auto& [before, after] : commits.amendments) {
    std::ranges::move(steps_between(git, before, after), std::back_inserter(steps));
  }
  return steps;
}

}  // namespace

CommittedWork committed_work(const Git& git, const WorkStart& start, const std::string& head,
                             const std::string& branch) {
  const std::string from = start.commit.value_or(head);
  const SortedCommits commits =
      start.time > 0 && !head.empty() ? sort_commits(git, start, head, branch) : SortedCommits{};
  const std::vector<FileStep> arriving =
      commits.merging.empty()
          ? std::vector<FileStep>()
          : steps_between(git,
                          std::string(trim(git.answer({"merge-base", head, commits.merging}).value_or(""))),
                          commits.merging);
  CommittedWork work;
  if (commits.foreign.empty() && arriving.empty()) {
    for (FileStep& step : steps_between(git, from, head)) {
      work.files.emplace(std::move(step.path), std::move(step.from));
    }
    return work;
  }
  work.is_merging = !arriving.empty();
  work.arrivals = fingerprint(commits.foreign + commits.merging);
  std::vector<FileStep> steps =
      commits.foreign.empty() ? steps_between(git, from, head) : own_steps(git, commits);
  const size_t own = steps.size();
  steps.insert(steps.end(), arriving.begin(), arriving.end());
  Replay replay(git, head, steps);
  for (size_t at = 0; at < own; ++at) {
    if (const FileStep& step = steps[at]; !replay.apply({step.path, step.to, step.from})) {
      replay.entangle(step.path, step.from);
    }
  }
  for (const FileStep& step : arriving) {
    if (replay.apply(step)) {
      continue;
    }
    if (replay.is_as_at_head(step.path)) {
      work.foreign_conflicts.insert(step.path);
    } else {
      replay.entangle(step.path, std::nullopt);
    }
  }
  work.files = std::move(replay).changed();
  return work;
}

}  // namespace planguard
