#include "guard/front/cli/verdicts/policy_replay.hpp"

#include "guard/front/cli/verdicts/verdict_output.hpp"
#include "guard/front/output/output.hpp"

#include "policy/base/text.hpp"

#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {

int run_policy_replay(const Arguments& arguments) {
  const auto [root, replayed, skipped, changed] =
      replay_log(working_directory(), candidate_policy(arguments));
  if (arguments.json()) {
    Json verdicts = verdicts_json(changed);
    for (Json& verdict : verdicts.elements()) {
      verdict["was"] = verdict["decision"] == "allow" ? "deny" : "allow";
    }
    print_json(
        {{"replayed", replayed}, {"skipped", skipped}, {"changed", changed.size()}, {"verdicts", verdicts}});
    return k_exit_ok;
  }
  for (const LoggedVerdict& verdict : changed) {
    print_verdict(verdict, root, fmt::format("{} -> ", verdict.allowed ? "deny " : "allow"));
  }
  print_line(fmt::format(
      "{} of {} logged verdicts would change.{}", changed.size(), replayed,
      skipped == 0
          ? ""
          : fmt::format(" Another {}, on shell commands or failed calls, cannot be replayed.", skipped)));
  return k_exit_ok;
}

}  // namespace planguard
