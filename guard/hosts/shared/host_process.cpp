#include "guard/hosts/shared/host_process.hpp"

#include <unistd.h>

#include "guard/sandbox/confine.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {

std::string host_process() {
  // /proc/PID/stat reads "PID (name) state parent ...", and the name may hold any character.
  constexpr size_t k_parent_field = 1;
  constexpr size_t k_start_time_field = 19;
  try {
    for (std::string pid = fmt::format("{}", getppid());;) {
      const std::string stat = read_file(fmt::format("/proc/{}/stat", pid), 4096).value_or("");
      const size_t name_end = stat.rfind(") ");
      if (name_end == std::string::npos) {
        return "";
      }
      const size_t name_start = stat.find('(') + 1;
      const std::vector<std::string_view> fields = split(std::string_view(stat).substr(name_end + 2), ' ');
      if (!is_one_of(stat.substr(name_start, name_end - name_start),
                     {"sh", "bash", "dash", "zsh", "ksh", "fish", "timeout", "planguard", k_shell_name})) {
        // The start time, because process ids are reused.
        return fmt::format("{}@{}", pid, fields.at(k_start_time_field));
      }
      pid = fields.at(k_parent_field);
    }
  } catch (const std::exception&) {
    return "";
  }
}

}  // namespace planguard
