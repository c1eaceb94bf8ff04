#include "guard/hosts/wiring/git_exclude.hpp"

#include <algorithm>
#include <filesystem>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

/// In a worktree or a submodule `.git` is a file that points to the folder; worktrees share the main one's
/// list.
std::string shared_git_folder(const Changes& changes, const std::string& top) {
  constexpr std::string_view pointer_prefix = "gitdir:";
  std::string folder = join_path(top, ".git");
  if (!is_directory(folder)) {
    const std::string pointer = changes.read(folder).value_or("");
    if (!pointer.starts_with(pointer_prefix)) {
      return "";
    }
    folder = join_path(top, trim(std::string_view(pointer).substr(pointer_prefix.size())));
  }
  if (const auto common = changes.read(join_path(folder, "commondir"))) {
    folder = join_path(folder, trim(*common));
  }
  return is_directory(folder) ? normal_path(folder) : "";
}

std::string literal_pattern(std::string_view relative) {
  std::string pattern = "/";
  for (const char letter : relative) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) {
      pattern += '\\';
    }
    pattern += letter == '\n' ? '?' : letter;
  }
  return pattern;
}

struct Exclusion {
  /// The git folder that all worktrees share.
  std::string folder;
  /// The excluded file, from the top of its worktree.
  std::string relative;

  std::string file() const { return join_path(folder, "info/exclude"); }
  std::string pattern() const { return literal_pattern(relative); }
  std::string lines() const { return fmt::format("# planguard: for this machine only\n{}\n", pattern()); }
};

std::optional<Exclusion> exclusion_for(const Changes& changes, const std::string& path) {
  std::string top(parent_of(path));
  while (!path_exists(join_path(top, ".git"))) {
    if (top == "/") {
      return std::nullopt;
    }
    top = std::string(parent_of(top));
  }
  const std::string folder = shared_git_folder(changes, top);
  if (folder.empty()) {
    return std::nullopt;
  }
  return Exclusion{folder, std::string(path_below(path, top))};
}

/// Whether another worktree has the same file, with planguard's wiring in it.
bool is_needed_elsewhere(const Changes& changes, const Exclusion& exclusion, const std::string& path) {
  std::vector<std::string> git_entries = {exclusion.folder};
  std::error_code absent;
  for (const auto& linked : std::filesystem::directory_iterator(exclusion.folder + "/worktrees", absent)) {
    const std::string pointer = changes.read(linked.path() / "gitdir").value_or("");
    git_entries.push_back(normal_path(join_path(linked.path().native(), trim(pointer))));
  }
  return std::ranges::any_of(git_entries, [&](const std::string& entry) {
    const std::string twin = join_path(parent_of(entry), exclusion.relative);
    return real_path(twin) != real_path(path) && contains(changes.read(twin).value_or(""), "planguard");
  });
}

}  // namespace

void exclude_from_git(Changes& changes, const std::string& path) {
  const auto exclusion = exclusion_for(changes, path);
  if (!exclusion) {
    return;
  }
  const std::string text = changes.read(exclusion->file()).value_or("");
  if (std::ranges::count(split_lines(text), exclusion->pattern()) == 0) {
    const bool ends_line = text.empty() || text.ends_with('\n');
    changes.write(exclusion->file(), fmt::format("{}{}{}", text, ends_line ? "" : "\n", exclusion->lines()));
  }
}

void stop_excluding_from_git(Changes& changes, const std::string& path) {
  const auto exclusion = exclusion_for(changes, path);
  if (!exclusion || is_needed_elsewhere(changes, *exclusion, path)) {
    return;
  }
  if (const auto text = changes.read(exclusion->file())) {
    changes.write(exclusion->file(), replace_all(*text, exclusion->lines(), ""));
  }
}

}  // namespace planguard
