#include "guard/app/plans/wording.hpp"

#include "policy/base/text.hpp"

namespace planguard {

const std::string& title_of(const Plan& plan) {
  return plan.title.empty() ? plan.heading : plan.title;
}

std::string progress_text(const Plan& plan) {
  return plan.progress.total == 0 ? "" : fmt::format("{}/{}", plan.progress.done, plan.progress.total);
}

std::string status_text(const Plan& plan) {
  const char* note = plan.is_rejected()              ? " (changes requested)"
                     : plan.changed_since_approval() ? " (changed since approval)"
                                                     : "";
  return fmt::format("{}{}", name_of(plan.status), note);
}

std::string plan_summary(const Plan& plan) {
  return fmt::format("{}: version {}, {}{}", plan.name(), plan.version,
                     plan.present ? status_text(plan) : "deleted",
                     plan.progress.total == 0 ? "" : fmt::format(", {} tasks done", progress_text(plan)));
}

}  // namespace planguard
