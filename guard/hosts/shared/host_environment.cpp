#include "guard/hosts/shared/host_environment.hpp"

#include "guard/sandbox/confine.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/process.hpp"

namespace planguard {

std::string stated_folder(const std::string& variable, std::string_view under_home) {
  const std::optional<std::string> stated = environment_variable(variable);
  if (!stated) {
    return normal_path(join_path(home_directory(), under_home));
  }
  return normal_path(stated->starts_with('/') ? *stated : join_path(working_directory(), *stated));
}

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
