#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "watch/os/file.hpp"

// How a second `planguard review` joins the server that runs. It makes up a key, and leaves an invitation
// beside the store under that key's hash. A planner's shell can read there and cannot write, so it can
// neither learn a key nor make one.
namespace planguard {

/// Of this user's server, if one of this version runs. Throws in a confined shell, which may have no page.
std::optional<int> running_review_port();

struct Invitation {
  /// The project whose plans are listed.
  std::string root;
  /// It works once, within minutes. Otherwise, until the server ends.
  bool single_use = false;
};

void invite_to_review(std::string_view key, const Invitation& invitation);

/// Makes this process the server that others join, unless there is one or the folder cannot be written.
class ServerListing {
 public:
  explicit ServerListing(int port);

  /// The root that `key` was invited to.
  std::optional<std::string> accept(std::string_view key) const;
  bool has_invitation_since(int64_t time_ms) const;

 private:
  Fd m_lock;
};

constexpr std::chrono::minutes k_ticket_life{5};

}  // namespace planguard
