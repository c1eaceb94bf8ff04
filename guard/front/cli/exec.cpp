#include "guard/front/cli/commands.hpp"
#include "guard/front/shell/launch.hpp"

namespace planguard {
namespace {

int run_parsed_exec(const Arguments& arguments) {
  std::vector<std::string> words;
  if (arguments.has("--scratch")) {
    words.emplace_back("--scratch");
  }
  for (const char* option : {"--agent", "--session"}) {
    if (const auto value = arguments.value(option)) {
      words.insert(words.end(), {option, *value});
    }
  }
  words.emplace_back("--");
  const std::vector<std::string> command = arguments.values("COMMAND");
  words.insert(words.end(), command.begin(), command.end());
  return run_exec(words);
}

}  // namespace

Commands exec_commands() {
  return {
      {.name = "exec",
       .summary = "Run a command that cannot change the project, the plans, the policy or the store",
       .parameters = {{.name = "--scratch", .help = "Run it as a planner's shell does: on a throwaway layer"},
                      {.name = "--agent",
                       .value_name = "NAME",
                       .help = "Let it change what this agent's path rules allow"},
                      {.name = "--session", .value_name = "ID", .help = "The session for which it runs"},
                      {.name = "COMMAND",
                       .help = "The program and its arguments, after --, as in: planguard exec -- git status",
                       .required = true,
                       .repeatable = true}},
       .run = run_parsed_exec}};
}

}  // namespace planguard
