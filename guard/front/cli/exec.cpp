#include "guard/front/cli/commands.hpp"
#include "guard/front/shell/launch.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

int run_parsed_exec(const Arguments& arguments) {
  for (const char* option : {"--agent", "--session"}) {
    if (const auto value = arguments.value(option); value && (value->empty() || value->starts_with("--"))) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{} needs a value. See `planguard exec --help`", option));
    }
  }
  if (arguments.has("--scratch") && arguments.has("--agent")) {
    throw Error(ErrorCode::invalid_argument, "exec takes --scratch or --agent, not both");
  }
  return run_exec({.scratch = arguments.has("--scratch"),
                   .agent = arguments.value("--agent").value_or(""),
                   .session = arguments.value("--session"),
                   .command = arguments.values("COMMAND")});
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
       .run = run_parsed_exec,
       .operands = Operands::a_command}};
}

}  // namespace planguard
