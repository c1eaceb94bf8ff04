#include "guard/app/shell/git_process.hpp"

#include "guard/sandbox/held_change.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/process.hpp"

namespace planguard {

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
  if (index >= words.size() ||
      !is_one_of(words[index], {"apply", "mv", "rm", "clean", "config", "diff", "log", "show", "archive",
                                "format-patch", "merge-file"})) {
    return false;
  }
  // `git stash` runs some of them itself.
  const std::optional<ProcessInfo> info = process_info(process);
  return !info || !is_git(program_of_process(info->parent));
}

}  // namespace planguard
