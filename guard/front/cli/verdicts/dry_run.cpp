#include "guard/front/cli/verdicts/dry_run.hpp"

#include "guard/front/cli/input.hpp"
#include "guard/front/output/output.hpp"

namespace planguard {

Parameter policy_option(bool required) {
  return {"--policy", "FILE", "Use this file in place of the project's policy", required};
}

std::optional<std::string> candidate_policy(const Arguments& arguments) {
  const auto file = arguments.value("--policy");
  return file ? std::optional(typed_path(*file)) : std::nullopt;
}

std::string decision_label(bool allowed) {
  return allowed ? coloured("allow", Colour::green) : coloured("deny ", Colour::red);
}

}  // namespace planguard
