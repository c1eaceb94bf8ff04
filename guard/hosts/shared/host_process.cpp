#include "guard/hosts/shared/host_process.hpp"

#include "guard/sandbox/confine.hpp"
#include "policy/base/text.hpp"
#include "watch/os/process.hpp"

namespace planguard {

std::string host_process() {
  int pid = parent_pid();
  while (const std::optional<ProcessInfo> process = process_info(pid)) {
    if (!is_one_of(process->name,
                   {"sh", "bash", "dash", "zsh", "ksh", "fish", "timeout", "planguard", k_shell_name})) {
      // The start time, because process ids are reused.
      return fmt::format("{}@{}", pid, process->started);
    }
    pid = process->parent;
  }
  return "";
}

}  // namespace planguard
