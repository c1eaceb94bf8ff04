#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <optional>
#include "policy/base/limits.hpp"
#include "policy/plans/plan_state.hpp"
#include "policy/rules/write_rules.hpp"

// What the model is told. Each text depends on its arguments alone, so providers' prompt caches hold.
namespace planguard {

struct QuotedReply {
  bool by_person = false;
  std::string text;
};

/// A reviewer's note on a passage of the plan, or on all of it.
struct QuotedComment {
  int64_t id = 0;
  std::string quote;
  /// 0 if the passage is gone.
  int64_t line = 0;
  std::string text;
  /// Empty text suggests deleting the passage.
  std::optional<std::string> suggestion;
  std::vector<QuotedReply> replies;
  /// For a comment on the work: the file that `line` and `quote` are of.
  std::string path;
  bool on_removed_line = false;
  /// For a comment on a folder: the file in it that `line` is of.
  std::string plan_file;
};

/// What people have said and done to the plan.
struct Feedback {
  bool rejected = false;
  /// The text has changed since.
  bool revised = false;
  /// Given with the rejection or the approval.
  std::string note;
  std::vector<QuotedComment> comments;
  /// The version that someone other than this session wrote, or 0.
  int64_t foreign_version = 0;
  /// What the host puts before the names of planguard's tools.
  std::string_view tool_prefix;
  /// How long the whole reminder may be. The feedback gets what the rest leaves.
  size_t room = k_max_context;
};

struct PlanningNews {
  /// The host, if it is about to name the file itself.
  std::string_view named_by;
  /// The host has told the planner to write its plan.
  bool is_asked_for = false;
  /// The plan is not the session's own: a prompt named it.
  bool is_borrowed = false;
  /// How the person approves it, such as "`/planguard approve`".
  std::string approval;
  Feedback feedback;
};

/// For a planner, and for a session that the gate holds.
std::string planning_reminder(const Policy& policy, const Writer& writer, const PlanningNews& news);

struct HandoffNews {
  std::string plan_file;
  bool approved = false;
  /// As in `PlanFacts`.
  bool partial = false;
  /// It was approved, or was ready where the policy asks for that, and is no longer.
  bool approval_lapsed = false;
  bool readiness_lapsed = false;
  /// What `write_scope` leaves it, in words, or empty.
  std::string scope;
  /// The command that runs its checks, if it has any.
  std::string proof;
  /// What has been seen of the work, in sentences that are fit for a model; or empty.
  std::string work;
  Feedback feedback;
};

std::string handoff_reminder(const HandoffNews& news);
/// For a session that left Plan with no plan to hand over.
std::string limits_ended_reminder();
/// For one whose plan was handed over, and is now done or else gone. `work` is as in `HandoffNews`.
std::string plan_over_reminder(bool is_done, bool gate_closes, const std::string& scope,
                               const std::string& work, const Feedback& feedback);
/// The same where no gate holds it, and its plan has yet to meet `handoff.require`.
std::string waiting_reminder(const std::string& awaited, const Feedback& feedback);
/// Whether one of these reminders has comments, and whether it had room for this one.
bool lists_comments(std::string_view reminder);
bool quotes_comment(std::string_view reminder, const QuotedComment& comment);
std::string problem_reminder(std::string_view problem);
std::string unreadable_plan_note(std::string_view problem);
struct PlanUnderWay {
  std::string path;
  std::string title;
  /// "approved", or "draft (changes requested)".
  std::string state;
  bool approved = false;
  Progress progress;
};
/// For a new session. `use` is what the user types to give it one, with NAME in it.
std::string plans_under_way_note(const std::vector<PlanUnderWay>& plans, const std::string& use);
/// For the summariser.
std::string compaction_note(const std::string& plan_file, bool planning);

/// The prompt of a turn that a person's verdict starts. `exit_tool` is what leaves Plan mode, if the model
/// must do that itself.
std::string started_turn_prompt(bool builds, std::string_view exit_tool);

}  // namespace planguard
