#include "guard/app/shell/git_view.hpp"

#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/links.hpp"
#include "watch/project/git.hpp"
#include "watch/project/worktree.hpp"

namespace planguard {
namespace {

using Names = std::vector<std::string>;

/// Asking about a file in the folder also covers a pattern such as "build/*".
constexpr std::string_view k_any_file = "/planguard-any-file";
/// With more, all of the index is listed, rather than overfill a command line.
constexpr size_t k_most_pathspecs = 200;

std::set<std::string> ignored_folders(const std::string& top, const Names& folders) {
  std::string input;
  for (const std::string& folder : folders) {
    if (follow_links(join_path(top, folder), top).real != join_path(top, folder)) {
      continue;  // Git would give up at a path through a link.
    }
    input += fmt::format("./{}{}{}", folder, k_any_file, '\0');
  }
  std::set<std::string> ignored;
  try {
    const Captured answer = Git(top).run({"check-ignore", "--no-index", "-z", "--stdin"}, std::move(input));
    for (const std::string_view path : split(answer.out, '\0')) {
      if (path.starts_with("./") && path.ends_with(k_any_file)) {
        ignored.emplace(path.substr(2, path.size() - 2 - k_any_file.size()));
      }
    }
  } catch (const Error&) {
    return {};  // The stricter answer: what is not ignored is dropped, or is judged.
  }
  return ignored;
}

std::set<std::string> tracked_files(const std::string& top, const Names& folders) {
  Names arguments = {"--literal-pathspecs", "ls-files", "-z", "--"};
  if (folders.size() <= k_most_pathspecs) {
    arguments.insert(arguments.end(), folders.begin(), folders.end());
  }
  const std::string listing = Git(top).output(arguments);
  std::set<std::string> tracked;
  for (const std::string_view path : split(listing, '\0')) {
    tracked.emplace(path);
  }
  tracked.erase("");
  return tracked;
}

}  // namespace

GitView git_view_of(const std::string& top) {
  const auto if_repository = [top](auto ask) {
    return [top, ask](const Names& folders) {
      return worktree_at(top) ? ask(top, folders) : std::set<std::string>();
    };
  };
  return {if_repository(ignored_folders), if_repository(tracked_files)};
}

std::vector<std::string> folders_above(const std::string& relative) {
  Names folders;
  for (size_t slash = relative.find('/'); slash != std::string::npos; slash = relative.find('/', slash + 1)) {
    folders.push_back(relative.substr(0, slash));
  }
  return folders;
}

}  // namespace planguard
