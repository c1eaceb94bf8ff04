#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "policy/rules/write_rules.hpp"

// What the model is told. Each text depends on its arguments alone, so providers' prompt caches hold.
namespace planguard {

/// A reviewer's note on a passage of the plan, or on all of it.
struct QuotedComment {
  int64_t id = 0;
  std::string quote;
  std::string text;
  std::string suggestion;
};

/// What people have said and done to the plan.
struct Feedback {
  bool rejected = false;
  /// Given with the rejection or the approval.
  std::string note;
  std::vector<QuotedComment> comments;
  /// The version that someone other than this session wrote, or 0.
  int64_t foreign_version = 0;
};

struct PlanningNews {
  /// The host, if it is about to name the file itself.
  std::string_view named_by;
  /// The host has told the planner to write its plan.
  bool is_asked_for = false;
  /// How the person approves it, such as "`/planguard approve`".
  std::string approval;
  Feedback feedback;
};

/// For a planner, and for a session that the gate holds.
std::string planning_reminder(const Policy& policy, const Writer& writer, const PlanningNews& news);

struct HandoffNews {
  std::string plan_file;
  bool approved = false;
  /// It was approved, or was ready where the policy asks for that, and is no longer.
  bool approval_lapsed = false;
  bool readiness_lapsed = false;
  /// What `write_scope` leaves it, in words, or empty.
  std::string scope;
  Feedback feedback;
};

std::string handoff_reminder(const HandoffNews& news);
/// For a session that left Plan with no plan to hand over.
std::string limits_ended_reminder();
/// The same where no gate holds it, and its plan has yet to meet `handoff.require`.
std::string waiting_reminder(const std::string& awaited, const Feedback& feedback);
std::string problem_reminder(std::string_view problem);
/// For the summariser.
std::string compaction_note(const std::string& plan_file, bool planning);

}  // namespace planguard
