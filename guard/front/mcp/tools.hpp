#pragma once

#include <string>
#include <string_view>

#include "guard/app/sessions/mcp_tickets.hpp"
#include "watch/json/json.hpp"

// The tools that an agent can call, defined once for `planguard mcp` and the OpenCode plugins.
namespace planguard {

/// What that host puts before each name. Empty for an unknown one.
std::string_view tool_prefix_on(std::string_view host);
/// An array of {name, description, input_schema, read_only}. Hosts put the server's name, "planguard", in
/// front of each name.
Json tool_table(std::string_view prefix);
bool is_own_tool(std::string_view name);
/// A few lines that tell an agent when to use them.
std::string tool_guide(std::string_view prefix);

struct ToolResult {
  std::string content;
  bool is_error = false;
};

/// Failures are results, so that the model can read them. A caller with no session can use only the project's
/// worklog and read its shared plans.
ToolResult call_tool(const Caller& caller, std::string_view name, const Json& input);

/// For a ticket. A host may reorder the arguments, or add one of its own.
OwnCall describe_call(const std::string& host, std::string_view name, const Json& input,
                      const std::string& id);

}  // namespace planguard
