#include "guard/app/sessions/tickets.hpp"

#include <algorithm>

#include "guard/front/mcp/tool.hpp"
#include "guard/front/mcp/tools.hpp"
#include "guard/hosts/shared/host_process.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

/// Long enough for a person to answer the permission prompt that may come between the hook and the call.
constexpr int64_t k_ticket_minutes = 10;

struct Ticket {
  int64_t row = 0;
  std::string session;
  std::string cwd;
  bool same_process = false;
};

int64_t oldest_valid_time() {
  return now_ms() - k_ticket_minutes * 60'000;
}

/// The same for a call as the hook sees it and as the server does, though a host may reorder the arguments or
/// add one of its own.
std::string describe_call(const std::string& host, std::string_view name, const Json& input) {
  std::string arguments;
  if (const Tool* tool = find_tool(name)) {
    for (const ToolArgument& argument : tool->arguments) {
      arguments.append(json_text(member(input, argument.name))).append(",");
    }
  }
  return fmt::format("{} {} {}", host, name, fingerprint(arguments));
}

/// The newest first. Call ids need not be unique across copies of a host, so those of this copy come before
/// others.
std::vector<Ticket> matching_tickets(Database& store, const std::string& call, const std::string& call_id) {
  const std::string process = host_process();
  std::vector<Ticket> tickets;
  Rows rows = store.query(
      "SELECT rowid, session, cwd, process, call_id FROM tickets WHERE call = ? AND time >= ? ORDER BY rowid "
      "DESC",
      call, oldest_valid_time());
  while (rows.next()) {
    const bool same_process = !process.empty() && rows.text(3) == process;
    const bool both_have_ids = !call_id.empty() && !rows.text(4).empty();
    if (both_have_ids ? rows.text(4) == call_id : same_process) {
      tickets.push_back({rows.integer(0), rows.text(1), rows.text(2), same_process});
    }
  }
  if (std::ranges::any_of(tickets, &Ticket::same_process)) {
    std::erase_if(tickets, [](const Ticket& ticket) { return !ticket.same_process; });
  }
  return tickets;
}

}  // namespace

void announce_tool_call(const Caller& caller, std::string_view name, const Json& input,
                        const std::string& call_id) {
  try {
    // The visit stores the session's mode and parent, so the ticket need not repeat them.
    Visit visit = begin_visit(caller);
    if (!visit.store) {
      return;
    }
    Transaction transaction(*visit.store);
    visit.store->run("DELETE FROM tickets WHERE time < ?", oldest_valid_time());
    visit.store->run("INSERT INTO tickets VALUES(?, ?, ?, ?, ?, ?)", describe_call(caller.host, name, input),
                     call_id, host_process(), caller.session, caller.cwd, now_ms());
    transaction.commit();
  } catch (const Error&) {
    // The server finds no ticket, and tells the model.
  }
}

std::optional<Caller> redeem_ticket(const std::string& host, std::string_view name, const Json& input,
                                    const std::string& call_id) {
  Database store = open_store(StoreAccess::write);
  Transaction transaction(store);
  const std::vector<Ticket> tickets = matching_tickets(store, describe_call(host, name, input), call_id);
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
  for (size_t i = 0; i < (call_id.empty() ? 1 : tickets.size()); ++i) {
    store.run("DELETE FROM tickets WHERE rowid = ?", tickets[i].row);
  }
  const Session session = find_session(store, ticket.session).value_or(Session{});
  transaction.commit();
  return Caller{.host = host, .session = ticket.session, .parent = session.parent, .cwd = ticket.cwd};
}

}  // namespace planguard
