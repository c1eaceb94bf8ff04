#pragma once

#include <string>

#include "watch/store/database.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {

/// What a top-level session is told at its start and after a compaction, in at most `budget` bytes: its
/// checkpoint, the next open tasks of `plan_text` (empty if it is not to know of a plan), and the project's
/// worklog. Empty if there is nothing to tell. The hook keeps the result until the next such moment.
std::string compose_briefing(Database& store, const Session& session, const std::string& plan_text,
                             size_t budget, std::string_view tool_prefix = "");

}  // namespace planguard
