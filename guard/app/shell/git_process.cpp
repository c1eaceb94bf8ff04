#include "guard/app/shell/git_process.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <span>
#include <utility>

#include "guard/sandbox/held_change.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/os/file_info.hpp"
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

/// For a file that a merge has staged, or left with conflicts: whether someone has worked on it since.
bool is_resolved_by_hand(const std::string& top, const std::string& path) {
  const Git git(top);
  const auto blob_of = [&](const std::string& name) {
    return git.answer({"rev-parse", "--quiet", "--verify", name});
  };
  // Git's older ways of merging keep no record of what they wrote.
  if (!path_exists(join_path(top, path)) || !blob_of("AUTO_MERGE")) {
    return false;
  }
  const std::string blob = git.output({"hash-object", "--", path});
  return std::ranges::none_of(std::array{"AUTO_MERGE:", "HEAD:", ":1:", ":3:"},
                              [&](const char* version) { return blob_of(version + path) == blob; });
}

/// `words` follow "checkout". A second operand is a path, and so is whatever follows "--".
bool checks_out_paths(std::span<const std::string> words) {
  int operands = 0;
  for (size_t index = 0; index < words.size() && !words[index].empty(); ++index) {
    const std::string& word = words[index];
    if (is_one_of(word, {"-p", "--patch"}) || word.starts_with("--pathspec")) {
      return true;
    }
    if (word == "--orphan" ||
        (word.starts_with('-') && !word.starts_with("--") && lowercase(word).ends_with('b'))) {
      ++index;  // The new branch's name.
    } else {
      operands += word == "--" ? 1 - std::min(operands, 1) : word == "-" || !word.starts_with('-') ? 1 : 0;
    }
  }
  return operands > 1;
}

/// From the subcommand on. An alias is none that counts here, and git runs what it stands for as a child.
std::vector<std::string> command_of(int process) {
  std::vector<std::string> words = arguments_of_process(process);
  size_t index = 1;
  while (index < words.size() && words[index].starts_with('-')) {
    index += is_one_of(words[index], {"-c", "-C", "--git-dir", "--work-tree", "--namespace"}) ? 2 : 1;
  }
  words.erase(words.begin(), words.begin() + static_cast<ptrdiff_t>(std::min(index, words.size())));
  return words.empty() ? std::vector<std::string>{""} : words;
}

bool moves_whole_tree(std::span<const std::string> command) {
  if (command[0] == "checkout") {
    return !checks_out_paths(command.subspan(1));
  }
  return (command[0] == "am" && command.size() > 1 && command[1] == "--abort") ||
         is_one_of(command[0],
                   {"switch", "merge", "rebase", "pull", "stash", "reset", "cherry-pick", "revert", "bisect",
                    "bisect--helper", "worktree", "clone", "submodule--helper", "sparse-checkout"});
}

bool runs_given_commands(std::span<const std::string> command) {
  return std::ranges::any_of(command, [&](const std::string& word) {
    return (command[0] == "submodule--helper" && word == "foreach") ||
           (command[0].starts_with("bisect") && is_one_of(word, {"run", "--bisect-run"})) ||
           (command[0] == "rebase" && (word.starts_with("-x") || word.starts_with("--exec")));
  });
}

}  // namespace

bool is_git(const std::string& program) {
  return !program.empty() && (is_one_of(file_name_of(program), {"git", "git-lfs"}) ||
                              file_name_of(parent_of(program)) == "git-core");
}

bool writes_what_it_is_told(int process) {
  if (moves_whole_tree(command_of(process))) {
    return false;
  }
  // `git stash` runs `git clean` and others itself.
  const std::optional<ProcessInfo> info = process_info(process);
  return !info || !is_git(program_of_process(info->parent)) ||
         runs_given_commands(command_of(info->parent)) || writes_what_it_is_told(info->parent);
}

void HalfAppliedPatch::note(const HeldChange& change) {
  // Each patch of a series ends with a new index.
  if (change.process != m_process || change.source.ends_with("/index.lock")) {
    finish();
    m_process = change.process;
  }
  if (change.kind == HeldChange::Kind::write && m_applies_patch == true) {
    m_written.insert(change.path);
  }
  if (change.kind != HeldChange::Kind::remove || m_written.contains(change.path)) {
    return;
  }
  if (!m_applies_patch) {
    m_applies_patch = is_git(program_of_process(m_process)) &&
                      std::ranges::any_of(arguments_of_process(m_process), [](const std::string& word) {
                        return is_one_of(word, {"apply", "am"});
                      });
  }
  const auto info =
      *m_applies_patch && !contains(change.path, "/.git/") ? entry_info(change.path) : std::nullopt;
  if (info && info->kind == FileKind::regular) {
    m_removed.push_back({change.path, read_file(change.path, info->size).value_or(""), info->mode});
  }
}

void HalfAppliedPatch::finish() {
  const std::vector<Removed> removed = std::exchange(m_removed, {});
  m_applies_patch.reset();
  m_written.clear();
  if (!std::exchange(m_was_refused, false)) {
    return;
  }
  for (const auto& [path, bytes, mode] : removed) {
    if (!path_exists(path)) {
      write_atomically(path, bytes);
      std::filesystem::permissions(path, static_cast<std::filesystem::perms>(mode));
    }
  }
}

void UncommittedEdits::ask_git(const std::string& top) {
  const std::string listing =
      Git(top).output({"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
                       "--ignored=matching", "--ignore-submodules=all"});
  const bool merging = is_merging(top);
  std::map<std::string, Listed>& listed = m_listed[top];
  for (const std::string_view record : split(listing, '\0')) {
    const std::string_view state = record.substr(0, 2);
    const bool conflicts = contains(state, "U") || is_one_of(state, {"AA", "DD"});
    if (record.size() > 3) {
      listed[std::string(record.substr(3))] = conflicts || (merging && state.ends_with(' ')) ? Listed::merged
                                              : is_one_of(state, {"??", "!!"}) ? Listed::untracked
                                                                               : Listed::changed;
    }
  }
}

bool UncommittedEdits::are_in(const std::string& file, int process) {
  const std::optional<Worktree> worktree = worktree_of(parent_of(file));
  if (!worktree || m_changed_by_git.contains(file) || is_directory(file)) {
    return false;
  }
  // A new worktree has no index until its first checkout ends, and till then git lists every file as deleted.
  if (!path_exists(file) && !path_exists(join_path(worktree->git_dir, "index"))) {
    return false;
  }
  if (std::exchange(m_process, process) != process) {
    m_listed.clear();
  }
  try {
    if (!m_listed.contains(worktree->top)) {
      ask_git(worktree->top);
    }
    const std::map<std::string, Listed>& listed = m_listed[worktree->top];
    const std::string path(path_below(file, worktree->top));
    auto entry = listed.find(path);
    // An ignored folder is listed in place of its files.
    for (size_t slash = 0; entry == listed.end() && (slash = path.find('/', slash) + 1) != 0;) {
      entry = listed.find(path.substr(0, slash));
    }
    const auto holds_edits = [&](Listed state) {
      return state == Listed::merged ? is_resolved_by_hand(worktree->top, path)
             : path_exists(file)     ? !is_committed_as_it_is(worktree->top, path, state == Listed::untracked)
                                     : state == Listed::changed;
    };
    if (entry != listed.end() && holds_edits(entry->second)) {
      return true;
    }
  } catch (const Error&) {
    return true;
  }
  m_changed_by_git.insert(file);
  return false;
}

}  // namespace planguard
