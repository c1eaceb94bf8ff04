#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "watch/store/database.hpp"

namespace planguard {

/// A pre-tool hook's word to the MCP server on who is about to call it.
struct Ticket {
  /// The host, the tool and a fingerprint of the arguments.
  std::string call;
  /// The host's, or empty.
  std::string call_id;
  std::string process;
  std::string session;
  std::string cwd;
  int64_t row = 0;
};

/// Long enough for a person to answer the permission prompt that may come between the hook and the call.
constexpr int64_t k_ticket_minutes = 10;

/// Also drops those that have expired.
void add_ticket(Database& store, const Ticket& ticket);
/// The newest first.
std::vector<Ticket> valid_tickets(Database& store, const std::string& call);
void remove_ticket(Database& store, const Ticket& ticket);

}  // namespace planguard
