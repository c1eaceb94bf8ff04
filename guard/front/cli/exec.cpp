#include "guard/front/cli/commands.hpp"
#include "guard/front/shell/launch.hpp"

namespace planguard {
namespace {

int run(const Arguments& arguments) {
  std::vector<std::string> words = arguments.values("COMMAND");
  words.insert(words.begin(), "--");
  return run_exec(words);
}

}  // namespace

Commands exec_commands() {
  return {
      {.name = "exec",
       .summary = "Run a command that cannot change the project, the plans, the policy or the store",
       .parameters = {{.name = "COMMAND",
                       .help = "The program and its arguments, after --, as in: planguard exec -- git status",
                       .required = true,
                       .repeatable = true}},
       .run = run}};
}

}  // namespace planguard
