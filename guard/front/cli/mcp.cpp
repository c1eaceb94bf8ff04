#include "guard/app/sessions/mcp_tickets.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/mcp/mcp_server.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

std::optional<std::string> stated(const Arguments& arguments, const char* option, const char* variable) {
  return arguments.has(option) ? arguments.value(option) : environment_variable(variable);
}

std::vector<std::string> hosts_that_use_mcp() {
  std::vector<std::string> names = host_names();
  std::erase_if(names, [](const std::string& name) { return host_named(name).mcp_call_id.empty(); });
  return names;
}

int serve(const Arguments& arguments) {
  serve_mcp(tool_server_caller({.host = arguments.value("--host").value_or(""),
                                .session = stated(arguments, "--session", "PLANGUARD_SESSION").value_or(""),
                                .agent = stated(arguments, "--agent", "PLANGUARD_AGENT"),
                                .cwd = working_directory()}));
  return k_exit_ok;
}

}  // namespace

Commands mcp_commands() {
  return {{"mcp",
           "Serve the agent's plan, checkpoint and worklog tools over MCP on standard input and output",
           {{.name = "--host",
             .value_name = "HOST",
             .help = "Learn who makes each call from this host's pre-tool hook",
             .choices = hosts_that_use_mcp()},
            {"--session", "ID", "The session that calls, where no hook says (default: $PLANGUARD_SESSION)"},
            {"--agent", "NAME", "That session's agent (default: $PLANGUARD_AGENT, else the stored one)"}},
           serve}};
}

}  // namespace planguard
