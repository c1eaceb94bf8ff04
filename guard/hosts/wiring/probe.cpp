#include "guard/hosts/wiring/probe.hpp"

#include "guard/hosts/wiring/wired_places.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {

std::string summary_of(const Captured& result) {
  const std::string_view said = trim(result.err.empty() ? result.out : result.err);
  return fmt::format("exit {}{}{}", result.status, said.empty() ? "" : ": ", shorten(said, 300));
}

Probe::Probe() {
  write_atomically(join_path(home(), ".config/planguard/policy.yaml"), "watch: {autostart: false}\n");
  write_atomically(wired_places_path(join_path(home(), ".local/share/planguard")), "{}\n");
  write_atomically(join_path(project(), ".planguard.yaml"), "");
}

Captured Probe::run(const std::vector<std::string>& argv, std::string_view input,
                    const std::map<std::string, std::string>& environment) const {
  constexpr int k_not_started = 127;
  Launch launch{
      .argv = argv,
      .directory = project(),
      .environment = {{"HOME", home()}, {"PATH", environment_variable("PATH").value_or("/usr/bin:/bin")}},
      .inherits_environment = false};
  launch.environment.insert(environment.begin(), environment.end());
  try {
    return run_and_capture(launch, {.input = std::string(input), .timeout = std::chrono::seconds(10)});
  } catch (const Error& error) {
    return {.status = k_not_started, .out = "", .err = error.what()};
  }
}

}  // namespace planguard
