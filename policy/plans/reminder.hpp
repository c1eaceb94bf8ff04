#pragma once

#include <cstdint>
#include <string>

#include "policy/rules/write_rules.hpp"

// What the model is told. Each text depends on its arguments alone, so providers' prompt caches hold.
namespace planguard {

std::string planning_reminder(const Policy& policy, const Writer& writer);

struct HandoffNews {
  std::string plan_file;
  bool approved = false;
  /// It was approved, or was ready where the policy asks for that, and is no longer.
  bool approval_lapsed = false;
  bool readiness_lapsed = false;
  /// The version that someone other than this session wrote, or 0.
  int64_t foreign_version = 0;
};

std::string handoff_reminder(const HandoffNews& news);
/// For a session that left Plan with no plan to hand over.
std::string limits_ended_reminder();
std::string problem_reminder(std::string_view problem);
/// For the summariser.
std::string compaction_note(const std::string& plan_file, bool planning);

}  // namespace planguard
