#include "guard/front/cli/setup/setup.hpp"

#include "guard/front/cli/commands.hpp"
#include "guard/hosts/registry/registry.hpp"

namespace planguard {

Commands setup_commands() {
  return {
      {.name = "init",
       .summary = "Wire a host up to planguard, or list the hosts found here",
       .parameters = {{.name = "--host",
                       .value_name = "HOST",
                       .help = "A host to wire up",
                       .repeatable = true,
                       .choices = host_names()},
                      {.name = "HOST", .help = "More of them", .repeatable = true, .choices = host_names()},
                      {.name = "--all", .help = "Every host that is found here"},
                      {.name = "--global", .help = "For all your projects, not just this one"},
                      {.name = "--dry-run", .help = "Show what would change, and change nothing"},
                      {.name = "--remove", .help = "Take the wiring out again"},
                      {.name = "--everywhere", .help = "With --remove: from every project, and globally"},
                      {.name = "--inherit", .help = "Wire this worktree as its repository is wired"}},
       .run = run_init},
      {.name = "doctor",
       .summary = "Prove that the wiring, the policy, the shell confinement and the store work",
       .parameters = {{.name = "--host",
                       .value_name = "HOST",
                       .help = "Of the hosts, check only this one",
                       .choices = host_names()},
                      {.name = "--repair", .help = "Rebuild a damaged store, keeping the damaged file"}},
       .run = run_doctor},
  };
}

}  // namespace planguard
