#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "watch/store/database.hpp"

namespace planguard {

/// Who acts on a plan: a person, or an agent.
struct Actor {
  /// How a person reached us: "cli", "web" or a host's name. Empty for an agent.
  std::string via;
  /// An agent's session, or a subagent's topmost ancestor. Empty where the host did not say.
  std::string session;
  bool is_subagent = false;
  /// Throws the policy's denial of an agent's write to this file.
  std::function<void(const std::string& path)> check_write;

  static Actor person(std::string via) { return {.via = std::move(via)}; }
  bool is_person() const { return !via.empty(); }
};

/// Throws `denied` for an agent, and inside a confined shell, where only an agent can be. `deed` completes
/// "only a person can ...".
void require_person(const Actor& actor, std::string_view deed);

enum class Purpose {
  /// Also works in a confined shell. Elsewhere it records edits that nobody has seen.
  read,
  change,
};

/// The store on which a person's operations run. Throws `denied` for a change from a confined shell.
Database store_for(Purpose purpose);

}  // namespace planguard
