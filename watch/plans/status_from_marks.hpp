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

/// A word on the plan's present text, which outranks the boxes. For `approved`, give `take_verdict` the
/// approval.
void take_mark(Plan& plan, PlanStatus status);
/// A reject makes the plan a draft, and withdraws any approval.
void take_verdict(Plan& plan, Decision verdict);
/// Those of another copy of the plan.
void take_marks(Plan& plan, const PlanMarks& marks);
void forget_marks(Plan& plan);

}  // namespace planguard
