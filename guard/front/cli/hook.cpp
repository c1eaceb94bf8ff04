#include "guard/front/cli/commands.hpp"
#include "guard/front/hook/process.hpp"
#include "guard/hosts/registry/registry.hpp"

namespace planguard {

Commands hook_commands() {
  return {{"hook",
           "Answer one call from a host, given as JSON on standard input",
           {{"--host", "HOST", "Whose format to read and write; without it, the neutral protocol", false,
             false, host_names()},
            {"--wait", "", "For an idle session: wait until a person's verdict starts its next turn"},
            {"--replay", "FOLDER",
             "Answer a call that PLANGUARD_DEBUG saved, on a copy of its store and with no deadline"}},
           [](const Arguments& arguments) {
             const auto saved = arguments.value("--replay");
             const std::string host = arguments.value("--host").value_or("");
             return saved                     ? replay_hook(*saved)
                    : arguments.has("--wait") ? run_waiting_hook(host)
                                              : run_hook(host);
           }}};
}

}  // namespace planguard
