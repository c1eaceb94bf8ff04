#include "watch/project/git.hpp"

#include <algorithm>

#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

/// "status" of `-c x=y status -z`.
std::string subcommand_of(const Git::Words& arguments) {
  const auto word = std::ranges::find_if(arguments, [](const std::string& argument) {
    return !argument.starts_with('-') && !contains(argument, "=");
  });
  return word == arguments.end() ? "" : *word;
}

}  // namespace

Git::Git(std::string top, std::chrono::milliseconds patience)
    : m_top(std::move(top)), m_deadline(std::chrono::steady_clock::now() + patience) {}

Git Git::below(std::string_view folder) const {
  Git inner = *this;
  inner.m_top = join_path(m_top, folder);
  return inner;
}

Captured Git::run(const Words& arguments, std::string input) const {
  // A file system monitor is a program that the repository chooses, and it keeps files in .git.
  Launch launch{{"git", "--no-optional-locks", "-c", "core.fsmonitor="}, m_top};
  launch.argv.insert(launch.argv.end(), arguments.begin(), arguments.end());
  // Inside one of git's own hooks or aliases, these would name another worktree, or change what a path means.
  for (const char* name :
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_LITERAL_PATHSPECS",
        "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"}) {
    launch.environment[name] = std::nullopt;
  }
  // It compares only commits, but would first read the whole index, which takes longer.
  if (subcommand_of(arguments) == "diff-tree") {
    launch.environment["GIT_INDEX_FILE"] = join_path(m_top, ".planguard-no-index");
  }
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(m_deadline - std::chrono::steady_clock::now());
  Captured result = run_and_capture(
      launch, {std::move(input), std::max(left, std::chrono::milliseconds(1)), 256 * k_mebibyte});
  if (result.timed_out) {
    throw Error(ErrorCode::limit,
                fmt::format("git {} took too long in {}. Run `git status` there, then try again",
                            subcommand_of(arguments), m_top));
  }
  return result;
}

std::string Git::output_of(const Words& arguments, Captured result) const {
  if (result.status != 0) {
    throw Error(ErrorCode::storage, fmt::format("git {} failed in {}: {}", subcommand_of(arguments), m_top,
                                                shorten(trim(result.err), 1000)));
  }
  return std::move(result.out);
}

std::string Git::output(const Words& arguments, std::string input) const {
  return output_of(arguments, run(arguments, std::move(input)));
}

std::optional<std::string> Git::answer(const Words& arguments, std::string input) const {
  Captured result = run(arguments, std::move(input));
  return result.status == 1 ? std::nullopt : std::optional(output_of(arguments, std::move(result)));
}

bool Git::has_commit(const std::string& revision) const {
  return answer({"rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}"}).has_value();
}

std::string Git::merge_base(const std::string& revision) const {
  constexpr std::string_view k_cure = "In a shallow clone, fetch the history first: git fetch --unshallow";
  if (!has_commit(revision)) {
    throw Error(ErrorCode::not_found,
                fmt::format("git knows no commit \"{}\" in {}. Check the name, and that it has been fetched",
                            revision, m_top));
  }
  const Captured result = run({"merge-base", "--end-of-options", revision, "HEAD"});
  if (result.status != 0) {
    throw Error(ErrorCode::not_found,
                fmt::format("HEAD and \"{}\" have no commit in common. {}", revision, k_cure));
  }
  return std::string(trim(result.out));
}

std::string Git::commit_at(int64_t time_ms) const {
  if (!has_commit("HEAD")) {
    return "";
  }
  return std::string(trim(output(
      {"rev-list", "-1", "--first-parent", fmt::format("--min-age={}", time_ms / 1000), "HEAD", "--"})));
}

}  // namespace planguard
