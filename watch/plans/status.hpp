#pragma once

#include <string>

#include "watch/store/plans.hpp"

// How a plan's status follows from its texts and from what is said of them. Nothing here touches the store.
namespace planguard {

/// Of a file's bytes, in any encoding.
PlanDigest digest_of(std::string_view bytes);

/// Whether the file's bytes are the plan's present text, but for ticks and line ends.
bool has_essence_of(const Plan& plan, std::string_view bytes);

/// Makes `digest` the plan's text. Ticking finishes a plan only where there was an open task to tick, and its
/// session is not planning: a planner's ticked checklist is not work done.
void take_text(Plan& plan, const PlanDigest& digest, bool is_being_planned);

/// What is said of a plan's present text.
struct PlanMark {
  PlanStatus status = PlanStatus::draft;
  /// With `draft`: a person asks for changes, which also withdraws any approval.
  bool rejects = false;
  /// Of an approval: who gave it, and through what.
  std::string by;
  std::string via;
  /// What came with an approval or a rejection.
  std::string note;
};

/// It outranks the boxes.
void take_mark(Plan& plan, const PlanMark& mark);
/// Those of another copy of the plan.
void take_marks(Plan& plan, const PlanMarks& marks);
void forget_marks(Plan& plan);

}  // namespace planguard
