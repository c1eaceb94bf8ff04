

#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/verdicts/verdict_output.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

int run_log(const Arguments& arguments) {
  const LogQuery query{working_directory(), arguments.value("--session").value_or(""), arguments.has("--all"),
                       arguments.has("--denied"), arguments.number("--limit", 1)};
  const auto [root, everywhere, verdicts, store_problem] = read_log(query);
  if (!store_problem.empty()) {
    print_note("planguard: other worktrees are left out, because " + printable(store_problem));
  }
  if (arguments.json()) {
    print_json({{"verdicts", verdicts_json(verdicts)}});
    return k_exit_ok;
  }
  for (const LoggedVerdict& verdict : verdicts) {
    print_verdict(verdict, root);
  }
  if (verdicts.empty()) {
    print_note(everywhere ? "No such verdict is on record."
                          : "No such verdict is on record for this project. --all shows every project's.");
  }
  return k_exit_ok;
}

}  // namespace

Commands log_commands() {
  return {{"log",
           "Show this repository's past verdicts, the oldest first",
           {{"--session", "ID", "Only this session's"},
            {"--denied", "", "Only denials"},
            {"--all", "", "Every project's"},
            {"--limit", "N", "Only the latest N"}},
           run_log}};
}

}  // namespace planguard
