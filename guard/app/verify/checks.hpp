#pragma once

#include <functional>

#include "guard/app/verify/verification.hpp"

// Running the commands that prove a plan's work. Nothing here runs unless someone asks for it.
namespace planguard {

constexpr std::chrono::seconds k_usual_check_time{600};

struct ProofRequest {
  VerifyRequest work;
  /// For each.
  std::chrono::seconds time_limit = k_usual_check_time;
  std::function<void(const std::string& command)> on_start;
};

struct CheckedWork {
  /// As it is afterwards.
  Verification verification;
  bool any_failed = false;
};

/// The commands that a yes to this version lets run. Throws if they cannot be read.
std::vector<std::string> checks_of_version(Database& store, const PlanTarget& target, int64_t version);
/// Empty unless the plan has a `write_scope` that cannot be read.
std::string scope_warning(const Plan& plan);
/// Both of those for whoever has just approved the plan, or empty. It is printable.
std::string remarks_on_approval(Database& store, const PlanTarget& target, const Plan& plan);

/// Throws `not_found` if there are none that may run.
CheckedWork run_checks(Database& store, const PlanTarget& target, const ProofRequest& request);

/// The same in a process of its own, for a caller that cannot wait. Throws `conflict` unless the commands are
/// those that the person has `seen`.
void start_checks(Database& store, const PlanTarget& target, const VerifyRequest& request,
                  const std::vector<std::string>& seen);
bool checks_are_running(const Verification& work);

}  // namespace planguard
