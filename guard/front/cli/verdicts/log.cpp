#include <limits>

#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/output.hpp"
#include "guard/front/cli/verdicts/verdict_output.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"
#include "watch/project/project.hpp"

namespace planguard {
namespace {

int run_log(const Arguments& arguments) {
  const std::string root = find_project_root(working_directory());
  const bool everywhere = arguments.has("--all") || arguments.has("--session");
  const VerdictFilter filter{everywhere ? "" : root, arguments.value("--session").value_or(""),
                             arguments.has("--denied")};
  const auto verdicts =
      latest_verdicts(filter, arguments.number("--limit", 1).value_or(std::numeric_limits<int64_t>::max()));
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
           "Show this project's past verdicts, the oldest first",
           {{"--session", "ID", "Only this session's"},
            {"--denied", "", "Only denials"},
            {"--all", "", "Every project's"},
            {"--limit", "N", "Only the latest N"}},
           run_log}};
}

}  // namespace planguard
