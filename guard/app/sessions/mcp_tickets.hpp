#pragma once

#include <optional>
#include <string>

#include "guard/hosts/request.hpp"

// An MCP server is not told which session calls it, but the host's pre-tool hook is. So the hook leaves a
// ticket for each call of planguard's own tools, and the server takes its caller from there.
namespace planguard {

struct OwnCall {
  /// The same for a call as the hook sees it and as the server does.
  std::string description;
  /// The host's, or empty.
  std::string id;
};

/// Whom a tool server that starts now serves where no ticket says. Throws in a confined shell.
Caller tool_server_caller(Caller stated);

void issue_ticket(Database& store, const Caller& caller, const OwnCall& call);

/// The caller of this very call, once. Nothing if there is none. Throws if two sessions could have made it.
std::optional<Caller> redeem_ticket(const std::string& host, const OwnCall& call);

}  // namespace planguard
