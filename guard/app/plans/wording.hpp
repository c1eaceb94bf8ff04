#pragma once

#include <string>

#include "watch/store/projects.hpp"

// The words for a plan that every front end shows to people. They hold users' text, not yet escaped.
namespace planguard {

/// The label that it was given, else its first heading.
std::string title_of(const Plan& plan);
/// "3/7", or empty without tasks.
std::string progress_text(const Plan& plan);
/// "ready", or "done (changed since approval)".
std::string status_text(const Plan& plan);
/// "add-cache: version 3, draft, 3/7 tasks done"
std::string plan_summary(const Plan& plan);

/// Under a team's rules, in sentences: whose yes it awaits, who said what, and what counts for nothing.
std::vector<std::string> team_news(const Plan& plan, const Policy& policy);

}  // namespace planguard
