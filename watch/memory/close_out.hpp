#pragma once

#include <optional>
#include <string>
#include <vector>

#include "watch/store/database.hpp"
#include "watch/worklog/entry.hpp"

namespace planguard {

struct CloseOutRequest {
  std::string root;
  /// Local, as "2026-01-31".
  std::string date;
  /// The first lines of what comes next.
  std::vector<std::string> next;
  /// For an agent, which may not learn of other sessions' plans: its session.
  std::optional<std::string> only_plan_of;
};

/// A day's summary in Markdown: the tasks ticked and entries closed, the commits, the decisions, the open
/// todos and what comes next. Runs git, so call it with no lock held.
std::string close_out_text(Database& store, const CloseOutRequest& request);

/// The lines of such a summary, or of opencode-worklog's, each after its heading. What comes next is first.
std::vector<std::string> close_out_items(const Entry& summary);

}  // namespace planguard
