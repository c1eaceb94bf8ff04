#include "watch/store/tickets.hpp"

#include "watch/os/clock.hpp"

namespace planguard {
namespace {

int64_t oldest_valid_ticket_time() {
  return now_ms() - k_ticket_minutes * 60'000;
}

}  // namespace

void add_ticket(Database& store, const Ticket& ticket) {
  Transaction transaction(store);
  store.run("DELETE FROM calls WHERE time < ?", oldest_valid_ticket_time());
  store.run("INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?)", ticket.call, ticket.call_id, ticket.process,
            ticket.session, ticket.cwd, now_ms());
  transaction.commit();
}

std::vector<Ticket> valid_tickets(Database& store, const std::string& call) {
  std::vector<Ticket> tickets;
  Rows rows = store.query(
      "SELECT call_id, process, session, cwd, rowid FROM calls WHERE call = ? AND time >= ? ORDER BY rowid "
      "DESC",
      call, oldest_valid_ticket_time());
  while (rows.next()) {
    tickets.push_back({call, rows.text(0), rows.text(1), rows.text(2), rows.text(3), rows.integer(4)});
  }
  return tickets;
}

void remove_ticket(Database& store, const Ticket& ticket) {
  store.run("DELETE FROM calls WHERE rowid = ?", ticket.row);
}

}  // namespace planguard
