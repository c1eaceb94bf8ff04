#include "guard/hosts/wiring/mcp_advice.hpp"

#include <set>

#include "policy/base/text.hpp"
#include "policy/glob/wildcard.hpp"
#include "policy/rules/tool_rules.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

std::string advice_for(const McpServer& server, const Policy& policy) {
  const std::string every_tool = server.tool_prefix + '*';
  const std::string common = common_tool_name(every_tool);
  std::vector<std::string> permitted;
  for (const std::string& glob : policy.read_only_tools) {
    if (glob.starts_with(server.tool_prefix) || glob.starts_with(common_tool_name(server.tool_prefix)) ||
        name_matches(glob, every_tool) || name_matches(glob, common)) {
      permitted.push_back(glob);
    }
  }
  const std::string subject = fmt::format("MCP server {} ({}): ", json_text(server.name), every_tool);
  if (!permitted.empty()) {
    return fmt::format("{}a planning agent may call {}.", subject, join(permitted, ", "));
  }
  return fmt::format(
      "{0}refused while planning. If its tools only read, add to tools.read_only: [\"{1}\"] by running: "
      "planguard policy allow-tool \"{1}\"",
      subject, common);
}

}  // namespace

std::vector<std::string> mcp_advice(const Installer& installer, const Site& site, const Policy& policy) {
  std::vector<std::string> advice;
  std::set<std::string> seen;
  for (const McpServer& server : installer.mcp_servers(site)) {
    if (seen.insert(server.name).second) {
      advice.push_back(advice_for(server, policy));
    }
  }
  return advice;
}

}  // namespace planguard
