#include "guard/app/review/timeline.hpp"

#include <utility>

#include "guard/app/plans/reading.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/markdown.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {

Timeline timeline_of(Database& store, const PlanTarget& target) {
  // Ticks hardly change the size, so most other versions need not be read.
  constexpr int64_t k_most_ticked_bytes = 64;
  PlanHistory history = plan_history(store, target);
  Timeline timeline{.decisions = std::move(history.decisions)};
  const auto text_of = [&](const Revision& revision) {
    return decode_text(revision_text(store, history.plan, revision.version));
  };
  // Of the version before, if that had to be read.
  std::string essence;
  for (const Revision& revision : history.revisions) {
    TimedVersion version{revision};
    if (const auto session = find_session(store, revision.writer.session)) {
      version.host = session->host;
    }
    const std::string before = std::exchange(essence, "");
    if (!timeline.versions.empty() &&
        std::abs(timeline.versions.back().bytes - revision.bytes) <= k_most_ticked_bytes) {
      const std::string text = text_of(revision);
      essence = essence_of(text);
      if (essence == (before.empty() ? essence_of(text_of(timeline.versions.back())) : before)) {
        version.ticked = outline_of(text).progress();
      }
    }
    timeline.versions.push_back(std::move(version));
  }
  return timeline;
}

}  // namespace planguard
