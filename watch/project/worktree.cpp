#include "watch/project/worktree.hpp"

#include <algorithm>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/project/git.hpp"

namespace planguard {
namespace {

/// What follows `label` in one of git's one-line files. Empty if there is no such file or label.
std::string line_after(std::string_view label, const std::string& file) {
  const std::string text = read_file(file, 2 * k_max_path).value_or("");
  if (!text.starts_with(label)) {
    return "";
  }
  return text.substr(label.size(), text.find_last_not_of("\r\n") + 1 - label.size());
}

/// Git itself writes `core.bare` and `core.worktree`, one to a line.
std::string core_setting(std::string_view config, std::string_view key) {
  bool in_core = false;
  for (const std::string_view whole : split_lines(config)) {
    const std::string_view line = trim(whole);
    const size_t equals = line.find('=');
    if (line.starts_with('[')) {
      in_core = line == "[core]";
    } else if (in_core && equals != std::string_view::npos && trim(line.substr(0, equals)) == key) {
      return replace_all(trim(line.substr(equals + 1)), "\"", "");
    }
  }
  return "";
}

std::string main_checkout_of(const std::string& common_dir) {
  // A sparse checkout moves both settings to the second file.
  const std::string config =
      read_file(join_path(common_dir, "config.worktree"), 16 * k_mebibyte).value_or("") + '\n' +
      read_file(join_path(common_dir, "config"), 16 * k_mebibyte).value_or("");
  if (const std::string named = core_setting(config, "worktree"); !named.empty()) {
    return real_path(join_path(common_dir, named));
  }
  const bool has_checkout = file_name_of(common_dir) == ".git" && core_setting(config, "bare") != "true";
  return has_checkout ? std::string(parent_of(common_dir)) : "";
}

/// Git's pointers are absolute, so a worktree that moved along with the checkout around it points nowhere
/// until `git worktree repair`. That checkout still has its entry.
std::string entry_after_move(std::string_view top, const std::string& git_dir) {
  const auto outer = top == "/" ? std::nullopt : worktree_of(parent_of(top));
  const std::string entry =
      outer ? fmt::format("{}/worktrees/{}", outer->common_dir, file_name_of(git_dir)) : "";
  return is_directory(entry) ? entry : git_dir;
}

std::optional<Worktree> follow_pointer(const std::string& top, const std::string& pointer_file) {
  const std::string pointer = line_after("gitdir: ", pointer_file);
  if (pointer.empty()) {
    return std::nullopt;
  }
  std::string git_dir = real_path(join_path(top, pointer));
  if (!is_directory(git_dir)) {
    git_dir = entry_after_move(top, git_dir);
  }
  const std::string shared = line_after("", join_path(git_dir, "commondir"));
  if (shared.empty()) {
    return Worktree{top, git_dir, git_dir, top};
  }
  const std::string common_dir = follow_links(join_path(git_dir, shared), git_dir).real;
  return Worktree{top, git_dir, common_dir, main_checkout_of(common_dir)};
}

/// Where the worktree with this entry in `worktrees/` is, if it is still there.
std::optional<Worktree> linked_worktree(const std::string& entry, const Worktree& any) {
  const std::string pointer = line_after("", join_path(entry, "gitdir"));
  if (pointer.empty() || !path_exists(join_path(entry, pointer))) {
    return std::nullopt;
  }
  auto found = worktree_at(parent_of(real_path(join_path(entry, pointer))));
  return found && found->common_dir == any.common_dir ? found : std::nullopt;
}

}  // namespace

std::optional<Worktree> worktree_at(std::string_view folder) {
  const std::string git = join_path(folder, ".git");
  const auto entry = entry_info(git);
  if (!entry) {
    return std::nullopt;
  }
  const std::string top(folder);
  if (entry->kind != FileKind::regular && path_exists(git + "/HEAD")) {
    const std::string git_dir = entry->kind == FileKind::link ? follow_links(git, top).real : git;
    return Worktree{top, git_dir, git_dir, top};
  }
  return is_regular_file(git) ? follow_pointer(top, git) : std::nullopt;
}

std::optional<Worktree> worktree_of(std::string_view path) {
  for (std::string_view folder = path;; folder = parent_of(folder)) {
    if (auto worktree = worktree_at(folder); worktree || folder.size() <= 1) {
      return worktree;
    }
  }
}

std::vector<Worktree> worktrees_of(const Worktree& any) {
  std::vector<Worktree> all = {any};
  if (any.is_linked() && is_directory(any.main_checkout)) {
    all.push_back({any.main_checkout, any.common_dir, any.common_dir, any.main_checkout});
  }
  for (const FolderEntry& entry : list_folder(join_path(any.common_dir, "worktrees"))) {
    if (auto linked = linked_worktree(entry.path, any); linked && linked->top != any.top) {
      all.push_back(std::move(*linked));
    }
  }
  std::sort(all.begin(), all.end(), [](const Worktree& left, const Worktree& right) {
    return left.is_linked() != right.is_linked() ? right.is_linked() : left.top < right.top;
  });
  return all;
}

bool uses_reftable(const Worktree& worktree) {
  return is_directory(join_path(worktree.common_dir, "reftable"));
}

std::string branch_of(const Worktree& worktree) {
  constexpr std::string_view k_branches = "refs/heads/";
  if (!uses_reftable(worktree)) {
    return line_after(fmt::format("ref: {}", k_branches), join_path(worktree.git_dir, "HEAD"));
  }
  try {
    const std::string head = Git(worktree.top).answer({"symbolic-ref", "--quiet", "HEAD"}).value_or("");
    return head.starts_with(k_branches) ? std::string(trim(head).substr(k_branches.size())) : "";
  } catch (const Error&) {
    return "";
  }
}

std::string repository_name(const Worktree& worktree) {
  if (!worktree.main_checkout.empty()) {
    return std::string(file_name_of(worktree.main_checkout));
  }
  const std::string_view name = file_name_of(worktree.common_dir);
  if (name.starts_with('.')) {  // As in shop/.bare.
    return std::string(file_name_of(parent_of(worktree.common_dir)));
  }
  return std::string(name.ends_with(".git") ? name.substr(0, name.size() - 4) : name);
}

}  // namespace planguard
