#pragma once

#include "guard/app/verify/verification.hpp"

namespace planguard {

/// `agreed` is the coverage of the text that counts. Build may have ticked, annotated, removed and added
/// tasks in `present`.
TaskReport report_on_tasks(const PlanCoverage& agreed, std::string_view present);

}  // namespace planguard
