#include "watch/verify/differences.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/project/worktree.hpp"

namespace planguard {
namespace {

struct Suspect {
  FileVersion before;
  /// From there to HEAD, to the index, to the disk. After two or more it may be back where it began.
  int steps = 0;
  bool is_repository = false;
};

using Suspects = std::map<std::string, Suspect>;

/// Removes `count` words from the start of `record`, which leaves its path.
std::vector<std::string_view> take_fields(std::string_view& record, size_t count) {
  std::vector<std::string_view> fields;
  while (fields.size() < count) {
    fields.push_back(record.substr(0, record.find(' ')));
    record.remove_prefix(std::min(fields.back().size() + 1, record.size()));
  }
  return fields;
}

/// For questions that have git read files. LFS would store a copy of each in `.git`.
std::string output_sparing_lfs(const Git& git, Git::Words arguments, std::string input = "") {
  std::optional<TemporaryFolder> storage;
  if (const auto worktree = worktree_at(git.top());
      worktree && is_directory(join_path(worktree->common_dir, "lfs"))) {
    arguments.insert(arguments.begin(), {"-c", "lfs.storage=" + storage.emplace("planguard-lfs").path()});
  }
  return git.output(arguments, std::move(input));
}

/// What planguard itself is about to rename, or left behind when it was killed.
bool is_staged_name(std::string_view name) {
  return name.starts_with(".planguard-") && name.ends_with(".tmp");
}

void add_untracked(const Git& git, std::string_view path, Suspects& suspects) {
  // Only a repository shows as a folder. Agents' worktrees often lie in the checkout, and are no work on it.
  const bool is_repository = path.ends_with('/');
  path.remove_suffix(is_repository ? 1 : 0);
  if (const auto inner = is_repository ? worktree_at(join_path(git.top(), path)) : std::nullopt;
      inner && inner->is_linked()) {
    return;
  }
  Suspect& suspect = suspects[std::string(path)];
  ++suspect.steps;
  suspect.is_repository = is_repository;
}

/// `git diff` would be simpler, but it rewrites the index.
Suspects read_status(const Git& git, Differences& found) {
  const std::string status = output_sparing_lfs(
      git, {"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
            "--untracked-files=all", "--ignored=matching", "--ignore-submodules=none"});
  Suspects suspects;
  for (std::string_view record : split(status, '\0')) {
    if (record.starts_with("# branch.oid ")) {
      found.head = record.ends_with("(initial)") ? "" : record.substr(record.rfind(' ') + 1);
    } else if (record.starts_with("# branch.head ")) {
      found.branch = record.ends_with("(detached)") ? "" : record.substr(record.rfind(' ') + 1);
    } else if (record.starts_with("1 ")) {
      const auto fields = take_fields(record, 8);
      suspects[std::string(record)] = {version_in_git(fields[3], fields[6]), contains(fields[1], ".") ? 1 : 2,
                                       fields[2].starts_with('S')};
    } else if (record.starts_with("u ")) {
      const auto fields = take_fields(record, 10);
      suspects[std::string(record)] = {version_in_git(fields[4], fields[8]), 2};
    } else if (record.starts_with("? ") && !is_staged_name(file_name_of(record.substr(2)))) {
      add_untracked(git, record.substr(2), suspects);
    } else if (record.starts_with("! ")) {
      found.ignored.emplace(record.substr(2));
    }
  }
  return suspects;
}

/// False unless it is checked out and has the earlier commit.
bool add_nested(const Git& git, const std::string& folder, const Suspect& suspect, const WorkStart& outer,
                Differences& found) {
  const Git inner = git.below(folder);
  WorkStart start{.time = outer.time};
  if (const auto known = outer.nested.find(folder); known != outer.nested.end()) {
    start.commit = known->second;
  } else if (outer.commit || outer.time == 0) {
    start.commit = suspect.before.mode == k_submodule_mode ? suspect.before.id : "";
  }
  for (auto deeper = outer.nested.upper_bound(folder + '/');
       deeper != outer.nested.end() && is_within(deeper->first, folder); ++deeper) {
    start.nested.emplace(path_below(deeper->first, folder), deeper->second);
  }
  // Without a baseline, nothing says that a whole repository is new.
  const std::string commit = start.commit.value_or("");
  if (!worktree_at(inner.top()) || (commit.empty() ? outer.time == 0 : !inner.has_commit(commit))) {
    return false;
  }
  Differences within = differences_from(inner, start);
  for (auto& [path, before] : within.paths) {
    before.repository = before.repository.empty() ? folder : join_path(folder, before.repository);
    found.paths.emplace(join_path(folder, path), std::move(before));
  }
  for (const std::string& path : within.ignored) {
    found.ignored.insert(join_path(folder, path));
  }
  for (const auto& [path, head] : within.nested) {
    found.nested.emplace(join_path(folder, path), head);
  }
  found.nested.emplace(folder, within.head);
  found.arrivals += within.arrivals;
  return true;
}

/// Git hashes them, since only it knows their line ends and filters.
void add_unless_restored(const Git& git, const std::vector<const Suspects::value_type*>& files,
                         Differences& found) {
  std::string names;
  for (const auto* file : files) {
    names += fmt::format(
        "\"{}\"\n",
        replace_all(replace_all(replace_all(file->first, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n"));
  }
  const std::string listing =
      files.empty() ? "" : output_sparing_lfs(git, {"hash-object", "--stdin-paths"}, names);
  const std::vector<std::string_view> objects = split_lines(listing);
  for (size_t at = 0; at < files.size(); ++at) {
    if (objects.at(at) != files[at]->second.before.id) {
      found.paths.emplace(files[at]->first, files[at]->second.before);
    }
  }
}

void add_changed(const Git& git, const Suspects& suspects, Differences& found) {
  std::optional<bool> modes_count;
  std::vector<const Suspects::value_type*> doubtful;
  for (const auto& entry : suspects) {
    const auto& [path, suspect] = entry;
    const FileVersion& before = suspect.before;
    if (suspect.steps < 2) {
      found.paths.emplace(path, before);
      continue;
    }
    const auto info = worktree_entry(git.top(), path);
    const FileVersion now = version_on_disk(info);
    if (before.is_file() && now.is_file() && before.may_run() != now.may_run() && !modes_count) {
      modes_count = trusts_file_modes(git);
    }
    if (before.is_file() && now.is_file() && (before.may_run() == now.may_run() || modes_count == false)) {
      doubtful.push_back(&entry);
    } else if (before.is_link() && now.is_link()
                   ? contents_of(before, path, git) != read_link(join_path(git.top(), path))
                   : !before.is_absent() ||
                         (info && (info->kind != FileKind::directory || suspect.is_repository))) {
      found.paths.emplace(path, before);
    }
  }
  add_unless_restored(git, doubtful, found);
}

}  // namespace

Differences differences_from(const Git& git, const WorkStart& start) {
  Differences found;
  Suspects suspects = read_status(git, found);
  for (const auto& [path, suspect] : suspects) {
    found.uncommitted.insert(found.uncommitted.end(), path);
  }
  found.commit = start.commit.value_or(found.head);
  CommittedWork committed =
      start.commit ? committed_work(git, start, found.head, found.branch) : CommittedWork{};
  found.arrivals = committed.arrivals;
  for (auto& [path, before] : committed.files) {
    Suspect& suspect = suspects[path];
    suspect.before = std::move(before);
    ++suspect.steps;
  }
  for (const auto& [folder, commit] : start.nested) {
    // One within another is that one's to look at.
    const auto outer = worktree_of(parent_of(join_path(git.top(), folder)));
    if (outer && outer->top == git.top()) {
      suspects.try_emplace(folder, Suspect{{FileVersion::Kind::unknown}}).first->second.is_repository = true;
    }
  }
  std::erase_if(suspects, [&](const Suspects::value_type& entry) {
    const auto& [path, suspect] = entry;
    return committed.foreign_conflicts.contains(path) ||
           ((suspect.is_repository || suspect.before.mode == k_submodule_mode) &&
            add_nested(git, path, suspect, start, found));
  });
  for (const auto& [path, suspect] : suspects) {
    if (suspect.steps >= 2 && !suspect.is_repository && !committed.is_merging) {
      found.layered.insert(found.layered.end(), path);
    }
  }
  add_changed(git, suspects, found);
  return found;
}

bool covers(const std::set<std::string, std::less<>>& entries, std::string_view path) {
  for (size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    if (entries.contains(path.substr(0, slash + 1))) {
      return true;
    }
  }
  return entries.contains(path);
}

bool trusts_file_modes(const Git& git) {
  return trim(git.answer({"config", "--type=bool", "core.filemode"}).value_or("")) != "false";
}

}  // namespace planguard
