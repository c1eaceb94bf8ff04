#pragma once

#include <optional>
#include <string_view>

#include "policy/config/policy.hpp"

namespace planguard {

enum class PlanStatus { draft, ready, approved, done };

std::string_view name_of(PlanStatus status);
std::optional<PlanStatus> plan_status_named(std::string_view name);

struct Progress {
  int done = 0;
  int total = 0;
};

/// The handoff rule for a plan that is a regular, non-blank file.
bool meets(PlanStatus status, HandoffRequirement requirement);

}  // namespace planguard
