#pragma once

#include <optional>
#include <string>

#include "guard/hosts/request.hpp"
#include "watch/project/project.hpp"
#include "watch/store/pending_mode.hpp"

namespace planguard {

/// What one call does to its session. It is applied to what the store held at first, and once more under the
/// write lock to what it holds then, so that a call running beside this one loses nothing.
struct SessionChange {
  const Caller& caller;
  std::optional<PendingMode> pending;
  /// The session that it was forked from.
  std::optional<Session> origin;
  std::string root;
  std::string worktree;
  /// Null if it is broken.
  const Policy* policy = nullptr;

  Session applied_to(const std::optional<Session>& stored) const;
  bool plans_by_name(std::string_view agent) const;
};

}  // namespace planguard
