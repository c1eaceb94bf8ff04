#include "guard/app/plans/wording.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/markdown.hpp"
#include "policy/rules/plan_places.hpp"

namespace planguard {

std::string title_of(const Plan& plan) {
  if (!plan.title.empty()) {
    return plan.title;
  }
  // The files of a set have the same names, and often the same headings, in every set.
  const bool is_of_a_set = is_one_of(plan.name(), {"tasks", "design", "proposal", "requirements", "spec"});
  const bool is_folder = is_folder_plan(plan.path);
  if (!telling_part(plan.heading).empty() || (plan.heading.empty() && !is_folder)) {
    return plan.heading;
  }
  const std::string named = is_of_a_set && !is_folder ? std::string(parent_of(plan.path)) : plan.path;
  std::string words =
      replace_all(Plan{.path = is_folder ? path_before_archive(named) : named}.name(), "-", " ");
  if (!is_folder && !is_of_a_set) {
    return lowercase(words) == lowercase(plan.heading) ? plan.heading
                                                       : fmt::format("{}: {}", plan.heading, plan.name());
  }
  words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
  return words;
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

std::vector<std::string> team_news(const Plan& plan, const Policy& policy) {
  std::vector<std::string> news;
  if (plan.is_open() && plan.status != PlanStatus::approved &&
      policy.handoff_require == HandoffRequirement::approved && !plan.team.awaited.empty()) {
    news.push_back(fmt::format("It awaits {}.", plan.team.awaited));
  }
  news.insert(news.end(), plan.team.remarks.begin(), plan.team.remarks.end());
  news.insert(news.end(), plan.team.problems.begin(), plan.team.problems.end());
  return news;
}

}  // namespace planguard
