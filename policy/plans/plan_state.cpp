#include "policy/plans/plan_state.hpp"

#include <algorithm>
#include <array>

namespace planguard {

constexpr std::array<std::string_view, 4> k_status_names{"draft", "ready", "approved", "done"};

std::string_view name_of(PlanStatus status) {
  return k_status_names[static_cast<size_t>(status)];
}

std::optional<PlanStatus> plan_status_named(std::string_view name) {
  const auto* const found = std::find(k_status_names.begin(), k_status_names.end(), name);
  if (found == k_status_names.end()) {
    return std::nullopt;
  }
  return static_cast<PlanStatus>(found - k_status_names.begin());
}

bool meets(PlanStatus status, HandoffRequirement requirement) {
  switch (requirement) {
    case HandoffRequirement::written:
      return status != PlanStatus::done;
    case HandoffRequirement::ready:
      return status == PlanStatus::ready || status == PlanStatus::approved;
    case HandoffRequirement::approved:
      break;
  }
  return status == PlanStatus::approved;
}

}  // namespace planguard
