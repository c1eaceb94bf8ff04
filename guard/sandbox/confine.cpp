#include "guard/sandbox/confine.hpp"

#include "guard/sandbox/enclosure.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {

bool can_confine_shell() {
  return landlock_abi() > 0;
}

bool inside_confined_shell() {
  return environment_variable(k_confined_variable).has_value();
}

void refuse_if_confined(std::string_view command) {
  if (inside_confined_shell()) {
    throw Error(ErrorCode::denied,
                fmt::format("{} changes things, and a planning agent's shell is read-only. Use planguard's "
                            "tools, or ask the user to run it in a terminal of their own",
                            command.empty() ? "this command" : fmt::format("`planguard {}`", command)));
  }
}

}  // namespace planguard
