#pragma once

#include <string>

#include "guard/app/ci/ci.hpp"

namespace planguard {

enum class SummaryStyle { plain, markdown };

/// For a log or for a pull request. In Markdown, whatever the branch says stands in code spans and blocks, so
/// that it can make no link, image, mention or heading.
std::string ci_summary(const CiReport& report, SummaryStyle style);

/// From the approved text to the present one, without ticks. Empty if they are the same.
std::string changes_since_approval(const BranchPlan& plan);

/// "rejected", "approved", "changed since approval", "ready" or "not approved".
std::string_view standing_of(const BranchPlan& plan);

}  // namespace planguard
