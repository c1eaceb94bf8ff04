#include "guard/app/shell/git_process.hpp"

#include <algorithm>
#include <utility>

#include "guard/sandbox/held_change.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/os/process.hpp"
#include "watch/project/git.hpp"
#include "watch/project/worktree.hpp"

namespace planguard {
namespace {

/// The index then holds git's own work.
bool is_merging(const std::string& top) {
  const std::string folder = worktree_at(top).value_or(Worktree{}).git_dir;
  const auto marks = {"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"};
  return std::ranges::any_of(marks, [&](const char* mark) { return path_exists(join_path(folder, mark)); });
}

/// A file that this branch does not track may be just what another has, and one that git lists may differ
/// only in the index.
bool is_committed_as_it_is(const std::string& top, const std::string& path, bool untracked) {
  const Git git(top);
  const std::string blob = git.output({"hash-object", "--", path});
  return untracked ? !git.output({"--literal-pathspecs", "log", "-1", "--format=%h", "--branches",
                                  "--remotes", fmt::format("--find-object={}", trim(blob)), "--", path})
                          .empty()
                   : git.answer({"rev-parse", "--quiet", "--verify", "HEAD:" + path}) == blob;
}

}  // namespace

bool is_git(const std::string& program) {
  return !program.empty() && (is_one_of(file_name_of(program), {"git", "git-lfs"}) ||
                              file_name_of(parent_of(program)) == "git-core");
}

bool writes_what_it_is_told(int process) {
  const std::vector<std::string> words = arguments_of_process(process);
  size_t index = 1;
  while (index < words.size() && words[index].starts_with('-')) {
    index += is_one_of(words[index], {"-c", "-C", "--git-dir", "--work-tree", "--namespace"}) ? 2 : 1;
  }
  if (index >= words.size()) {
    return false;
  }
  const bool checks_out_paths =
      words[index] == "checkout" && std::find(words.begin() + index, words.end(), "--") < words.end() - 2;
  if (!checks_out_paths &&
      !is_one_of(words[index], {"apply", "mv", "rm", "clean", "restore", "config", "diff", "log", "show",
                                "archive", "format-patch", "merge-file"})) {
    return false;
  }
  // `git stash` runs some of them itself.
  const std::optional<ProcessInfo> info = process_info(process);
  return !info || !is_git(program_of_process(info->parent));
}

void UncommittedEdits::ask_git(const std::string& top) {
  const std::string listing =
      Git(top).output({"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
                       "--ignored=matching", "--ignore-submodules=all"});
  const bool merging = is_merging(top);
  std::map<std::string, bool>& listed = m_listed[top];
  for (const std::string_view record : split(listing, '\0')) {
    const std::string_view state = record.substr(0, 2);
    const bool conflicts = contains(state, "U") || is_one_of(state, {"AA", "DD"});
    if (record.size() > 3 && !conflicts && !(merging && state.ends_with(' '))) {
      listed[std::string(record.substr(3))] = is_one_of(state, {"??", "!!"});
    }
  }
}

bool UncommittedEdits::are_in(const std::string& file, int process) {
  const std::optional<Worktree> worktree = worktree_of(parent_of(file));
  if (!worktree || m_changed_by_git.contains(file) || is_directory(file)) {
    return false;
  }
  if (std::exchange(m_process, process) != process) {
    m_listed.clear();
  }
  try {
    if (!m_listed.contains(worktree->top)) {
      ask_git(worktree->top);
    }
    const std::map<std::string, bool>& listed = m_listed[worktree->top];
    const std::string path(path_below(file, worktree->top));
    auto entry = listed.find(path);
    // An ignored folder is listed in place of its files.
    for (size_t slash = 0; entry == listed.end() && (slash = path.find('/', slash) + 1) != 0;) {
      entry = listed.find(path.substr(0, slash));
    }
    if (entry != listed.end() &&
        (path_exists(file) ? !is_committed_as_it_is(worktree->top, path, entry->second) : !entry->second)) {
      return true;
    }
  } catch (const Error&) {
    return true;
  }
  m_changed_by_git.insert(file);
  return false;
}

}  // namespace planguard
