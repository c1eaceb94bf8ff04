#include "guard/front/cli/commands.hpp"
#include "guard/front/hook/process.hpp"
#include "guard/hosts/registry/registry.hpp"

namespace planguard {

Commands hook_commands() {
  return {{"hook",
           "Answer one call from a host, given as JSON on standard input",
           {{"--host", "HOST", "Whose format to read and write; without it, the neutral protocol", false,
             false, host_names()}},
           [](const Arguments& arguments) { return run_hook(arguments.value("--host").value_or("")); }}};
}

}  // namespace planguard
