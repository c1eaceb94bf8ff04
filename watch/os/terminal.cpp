#include "watch/os/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "watch/os/environment.hpp"

namespace planguard {

bool is_terminal(Stream stream) {
  return isatty(static_cast<int>(stream)) == 1;
}

std::optional<size_t> terminal_columns() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? std::optional<size_t>(size.ws_col)
                                                                         : std::nullopt;
}

std::string user_name() {
  // A static binary cannot load the modules that `getpwuid` needs.
  return environment_variable("USER").value_or(
      environment_variable("LOGNAME").value_or(std::to_string(getuid())));
}

}  // namespace planguard
