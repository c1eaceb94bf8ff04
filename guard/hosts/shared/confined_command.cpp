#include "guard/hosts/shared/confined_command.hpp"

#include "guard/sandbox/confine.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {

std::string confined_command(std::string_view command, const Caller& caller,
                             const std::string& enforced_agent, const std::string& program) {
  // "$0" is the shell that the host chose for the command.
  const std::string wrapper =
      fmt::format("{}={} {} exec {} -- \"$0\" -c ", k_session_variable, shell_quoted(caller.session),
                  program.empty() ? shell_quoted(own_executable()) : program,
                  enforced_agent.empty() ? "--scratch" : "--agent " + shell_quoted(enforced_agent));
  if (command.starts_with(wrapper) && command.size() >= wrapper.size() + 2) {
    const std::string_view word = command.substr(wrapper.size());
    const std::string script = replace_all(word.substr(1, word.size() - 2), "'\\''", "'");
    if (word == shell_quoted(script) || word == shell_quoted(word)) {
      return std::string(command);
    }
  }
  return wrapper + shell_quoted(command);
}

}  // namespace planguard
