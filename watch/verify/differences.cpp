#include "watch/verify/differences.hpp"

#include <map>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file_info.hpp"
#include "watch/project/worktree.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_absent_mode = "000000";
constexpr std::string_view k_submodule_mode = "160000";

struct Suspect {
  /// In the commit that is compared with.
  std::string mode;
  std::string object;
  /// From that commit to HEAD, to the index, to the disk. After two or more it may be back where it began.
  int steps = 0;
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

void add_untracked(const Git& git, std::string_view path, Suspects& suspects) {
  // Only a repository shows as a folder. Agents' worktrees often lie in the checkout, and are no work on it.
  if (path.ends_with('/')) {
    path.remove_suffix(1);
    if (const auto inner = worktree_at(join_path(git.top(), path)); inner && inner->is_linked()) {
      return;
    }
  }
  ++suspects.try_emplace(std::string(path), Suspect{std::string(k_absent_mode)}).first->second.steps;
}

/// `git diff` would be simpler, but it rewrites the index.
Suspects read_status(const Git& git, Differences& found) {
  const std::string status =
      git.output({"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
                  "--untracked-files=all", "--ignored=matching", "--ignore-submodules=none"});
  Suspects suspects;
  for (std::string_view record : split(status, '\0')) {
    if (constexpr std::string_view k_head = "# branch.oid "; record.starts_with(k_head)) {
      found.commit = record.ends_with("(initial)") ? "" : record.substr(k_head.size());
    } else if (record.starts_with("1 ")) {
      const auto fields = take_fields(record, 8);
      suspects[std::string(record)] = {std::string(fields[3]), std::string(fields[6]),
                                       contains(fields[1], ".") ? 1 : 2};
    } else if (record.starts_with("u ")) {
      take_fields(record, 10);
      found.paths.emplace(record);
    } else if (record.starts_with("? ")) {
      add_untracked(git, record.substr(2), suspects);
    } else if (record.starts_with("! ") && !record.ends_with('/')) {
      found.ignored.emplace(record.substr(2));
    }
  }
  return suspects;
}

void add_commits(const Git& git, const std::string& from, const std::string& to, Suspects& suspects) {
  const auto tree = [&](const std::string& commit) {
    return commit.empty() ? std::string(trim(git.output({"hash-object", "-t", "tree", "--stdin"}))) : commit;
  };
  const std::string listing =
      git.output({"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", tree(from), tree(to)});
  const std::vector<std::string_view> records = split(listing, '\0');
  for (size_t at = 0; at + 1 < records.size(); at += 2) {
    std::string_view header = records[at].substr(1);
    const auto fields = take_fields(header, 3);
    Suspect& suspect = suspects[std::string(records[at + 1])];
    suspect = {std::string(fields[0]), std::string(fields[2]), suspect.steps + 1};
  }
}

/// False unless it is checked out and has the earlier commit.
bool add_submodule(const Git& git, const std::string& path, const std::string& commit, Differences& found) {
  const Git inner = git.below(path);
  if (!worktree_at(inner.top()) || !inner.has_commit(commit)) {
    return false;
  }
  for (const std::string& file : differences_from(inner, commit).paths) {
    found.paths.insert(join_path(path, file));
  }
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
  const std::string listing = files.empty() ? "" : git.output({"hash-object", "--stdin-paths"}, names);
  const std::vector<std::string_view> objects = split_lines(listing);
  for (size_t at = 0; at < files.size(); ++at) {
    if (objects.at(at) != files[at]->second.object) {
      found.paths.insert(files[at]->first);
    }
  }
}

std::string_view mode_on_disk(const std::string& path) {
  constexpr unsigned k_owner_may_run = 0100;
  const auto info = entry_info(path);
  if (!info || info->kind != FileKind::regular) {
    return info ? "" : k_absent_mode;
  }
  return (info->mode & k_owner_may_run) != 0 ? "100755" : "100644";
}

}  // namespace

Differences differences_from(const Git& git, const std::optional<std::string>& commit) {
  Differences found;
  Suspects suspects = read_status(git, found);
  if (commit && *commit != found.commit) {
    add_commits(git, *commit, found.commit, suspects);
    found.commit = *commit;
  }
  std::vector<const Suspects::value_type*> doubtful;
  for (const auto& entry : suspects) {
    const auto& [path, suspect] = entry;
    if (suspect.mode == k_submodule_mode && add_submodule(git, path, suspect.object, found)) {
      continue;
    }
    if (suspect.steps < 2 || mode_on_disk(join_path(git.top(), path)) != suspect.mode) {
      found.paths.insert(path);
    } else if (suspect.mode != k_absent_mode) {
      doubtful.push_back(&entry);
    }
  }
  add_unless_restored(git, doubtful, found);
  return found;
}

}  // namespace planguard
