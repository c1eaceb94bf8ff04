#include "guard/hosts/wiring/mcp_advice.hpp"

#include <set>

#include "policy/base/text.hpp"
#include "policy/glob/wildcard.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

std::string advice_for(const McpServer& server, const Policy& policy) {
  const std::string every_tool = server.tool_prefix + '*';
  std::vector<std::string> permitted;
  for (const std::string& glob : policy.read_only_tools) {
    if (glob.starts_with(server.tool_prefix) || name_matches(glob, every_tool)) {
      permitted.push_back(glob);
    }
  }
  const std::string subject = fmt::format("MCP server {}: ", json_text(server.name));
  if (!permitted.empty()) {
    return fmt::format("{}a planning agent may call {}.", subject, join(permitted, ", "));
  }
  return fmt::format(
      "{}refused while planning. If its tools only read, add to the policy: tools: {{read_only: [{}]}}",
      subject, json_text(every_tool));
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
