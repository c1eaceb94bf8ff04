#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace planguard {

struct PlanNaming {
  std::string session;
  int64_t created = 0;
  /// YYYY-MM-DD
  std::string date;
  /// The host's, if it has one.
  std::string slug;
  std::string prompt;
};

/// Fills in `plans.filename`. Whatever the host sent, the result is one plain, visible file name. Each
/// `attempt` after the first gives another, for when a name is taken.
std::string plan_file_name(std::string_view pattern, const PlanNaming& naming, int attempt = 1);

}  // namespace planguard
