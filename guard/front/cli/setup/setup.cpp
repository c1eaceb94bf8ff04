#include "guard/front/cli/setup/setup.hpp"

#include "guard/app/setup/allowed_tools.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/markdown/document.hpp"
#include "guard/front/output/output.hpp"
#include "guard/hosts/embedded.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard {

namespace {

int run_troubleshooting(const Arguments& arguments) {
  const std::string_view page = embedded_file("troubleshooting.md");
  arguments.json() ? print_json({{"content", page}}) : print_markdown(page, false);
  return k_exit_ok;
}

}  // namespace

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
      {.name = "troubleshooting", .summary = "Print help by symptom", .run = run_troubleshooting},
  };
}

int run_allow_tool(const Arguments& arguments) {
  const auto [pattern, file, added] = allow_tool(arguments.value("NAME").value_or(""));
  if (arguments.json()) {
    print_json({{"pattern", pattern}, {"file", file}, {"added", added}});
  } else {
    print_line(fmt::format("{} is {} in tools.read_only of {}.", pattern, added ? "now" : "already",
                           printable(file)));
  }
  return k_exit_ok;
}

}  // namespace planguard
