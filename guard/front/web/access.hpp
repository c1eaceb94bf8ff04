#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "watch/os/clock.hpp"

namespace planguard {

/// 128 bits, in hex.
std::string random_key();

/// Who may use the review server. Its secrets live in this process alone.
class ReviewAccess {
 public:
  ReviewAccess();

  /// Good until the server ends.
  const std::string& secret() const { return m_secret; }
  /// Can be traded for the secret once, within minutes. It is for places that others can read later, such as
  /// a browser's command line.
  const std::string& ticket() const { return m_ticket; }

  bool admits(std::string_view key) const;
  /// Whether `key` is the secret, or the ticket, which is then spent.
  bool enter(std::string_view key);

 private:
  std::string m_secret;
  std::string m_ticket;
  Instant m_ticket_end;
};

/// Whether the request is for this machine by name, and comes from no other site. Any port will do, since
/// `ssh -L` may change it.
bool is_local_request(std::string_view host, std::string_view origin);

}  // namespace planguard
