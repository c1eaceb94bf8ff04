#include "guard/app/sessions/mcp_tickets.hpp"

#include <algorithm>

#include "guard/hosts/registry/registry.hpp"
#include "guard/hosts/shared/host_environment.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/store/store.hpp"
#include "watch/store/tickets.hpp"

namespace planguard {
namespace {

/// The newest first. Call ids need not be unique across copies of a host, so those of this copy come before
/// others.
std::vector<Ticket> matching_tickets(Database& store, const OwnCall& call) {
  const std::string process = host_process();
  const auto is_from_here = [&](const Ticket& ticket) {
    return !process.empty() && ticket.process == process;
  };
  std::vector<Ticket> tickets = valid_tickets(store, call.description);
  std::erase_if(tickets, [&](const Ticket& ticket) {
    return call.id.empty() || ticket.call_id.empty() ? !is_from_here(ticket) : ticket.call_id != call.id;
  });
  if (std::ranges::any_of(tickets, is_from_here)) {
    std::erase_if(tickets, std::not_fn(is_from_here));
  }
  return tickets;
}

}  // namespace

Caller tool_server_caller(Caller stated) {
  refuse_if_confined("mcp");
  // With a host the hook names each caller. The environment only tells which session started the server.
  if (stated.session.empty() && stated.host.empty()) {
    stated.session = session_in_environment();
  }
  return stated;
}

void issue_ticket(Database& store, const Caller& caller, const OwnCall& call) {
  add_ticket(store, {call.description, call.id, host_process(), caller.session, caller.cwd});
}

std::optional<Caller> redeem_ticket(const std::string& host, const OwnCall& call) {
  Database store = open_store(StoreAccess::write);
  Transaction transaction(store);
  const std::vector<Ticket> tickets = matching_tickets(store, call);
  if (tickets.empty()) {
    return std::nullopt;
  }
  const Ticket& ticket = tickets.front();
  if (std::ranges::any_of(tickets, [&](const Ticket& other) { return other.session != ticket.session; })) {
    throw Error(ErrorCode::denied,
                fmt::format("two sessions made this same call, and the host does not say which one this is, "
                            "so nothing was done. Change an argument, or try again in {} minutes",
                            k_ticket_minutes));
  }
  // With a call id, further matches are the same call announced by a hook that is wired twice.
  for (size_t i = 0; i < (call.id.empty() ? 1 : tickets.size()); ++i) {
    remove_ticket(store, tickets[i]);
  }
  const Session session = find_session(store, ticket.session).value_or(Session{});
  transaction.commit();
  return Caller{.host = host, .session = ticket.session, .parent = session.parent, .cwd = ticket.cwd};
}

}  // namespace planguard
