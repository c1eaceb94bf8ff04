#include "guard/hosts/wiring/git.hpp"

#include <algorithm>

#include "guard/hosts/wiring/probe.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/links.hpp"
#include "watch/project/git.hpp"

namespace planguard {
namespace {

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
  Worktree worktree;
  /// The excluded file, from the top of its worktree.
  std::string relative;

  std::string file() const { return join_path(worktree.common_dir, "info/exclude"); }
  std::string pattern() const { return literal_pattern(relative); }
  std::string lines() const { return fmt::format("# planguard: for this machine only\n{}\n", pattern()); }
};

std::optional<Exclusion> exclusion_for(const std::string& path) {
  const std::optional<Worktree> worktree = worktree_of(parent_of(path));
  if (!worktree || !is_directory(worktree->common_dir)) {
    return std::nullopt;
  }
  return Exclusion{*worktree, std::string(path_below(path, worktree->top))};
}

/// Whether another worktree has the same file, with planguard's wiring in it.
bool is_needed_elsewhere(const Changes& changes, const Exclusion& exclusion, const std::string& path) {
  return std::ranges::any_of(worktrees_of(exclusion.worktree), [&](const Worktree& other) {
    const std::string twin = join_path(other.top, exclusion.relative);
    return real_path(twin) != real_path(path) && contains(changes.read(twin).value_or(""), "planguard");
  });
}

/// Git's answer to a question that it denies with status 1. Without git, nobody commits and no hook runs.
std::optional<std::string> ask_git(const Worktree& worktree, const std::vector<std::string>& question) {
  if (!find_on_path("git")) {
    return std::nullopt;
  }
  const Captured result = Git(worktree.top).run(question);
  if (result.status == 1) {
    return std::nullopt;
  }
  if (result.status != 0) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("git cannot read the repository at {} ({}). Mend that, then run the command again.",
                    worktree.top, summary_of(result)));
  }
  return result.out.substr(0, result.out.find('\0'));
}

}  // namespace

void exclude_from_git(Changes& changes, const std::string& path) {
  const auto exclusion = exclusion_for(path);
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
  const auto exclusion = exclusion_for(path);
  if (!exclusion || is_needed_elsewhere(changes, *exclusion, path)) {
    return;
  }
  if (const auto text = changes.read(exclusion->file())) {
    changes.write(exclusion->file(), replace_all(*text, exclusion->lines(), ""));
  }
}

bool is_committed(const std::string& path) {
  const std::optional<Worktree> worktree = path_exists(path) ? worktree_of(parent_of(path)) : std::nullopt;
  return worktree && ask_git(*worktree, {"--literal-pathspecs", "ls-files", "--error-unmatch", "--", path});
}

std::string git_hooks_folder(const Worktree& worktree) {
  const std::optional<std::string> chosen = ask_git(worktree, {"config", "-z", "--path", "core.hooksPath"});
  return real_path(chosen ? join_path(worktree.top, *chosen) : join_path(worktree.common_dir, "hooks"));
}

}  // namespace planguard
