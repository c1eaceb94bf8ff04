#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "watch/project/project.hpp"
#include "watch/store/plans.hpp"

// The plan that is meant where nobody gives its name. A hook waits for these, so they read only a few plans,
// however many there are.
namespace planguard {

/// The project's plans that changed last: those that are being built, then the others under way, then the
/// rest.
std::vector<Plan> latest_plans(Database& store, const Project& project);
/// A workflow's plan that was written, and maybe built, without planguard: no session or person has had to do
/// with it here, and it has not changed for a month. Such plans often keep a few open tasks for good.
bool is_from_before(const Plan& plan);
/// It is unfinished, has changed within a month, and has open tasks, a verdict or a need of one.
bool is_under_way(const Plan& plan, const Policy& policy);

/// The unfinished plan that a prompt names by its path or its whole name. Of several, one that is not
/// approved.
std::optional<Plan> plan_named_in(Database& store, const Project& project, std::string_view prompt,
                                  const std::string& cwd);

}  // namespace planguard
