#include "guard/app/setup/allowed_tools.hpp"
#include "guard/front/cli/setup/setup.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"

namespace planguard {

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
