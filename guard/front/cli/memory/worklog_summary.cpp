#include "guard/front/cli/memory/worklog_summary.hpp"

#include "guard/front/cli/memory/worklog.hpp"
#include "guard/front/memory/summary.hpp"
#include "guard/front/output/output.hpp"
#include "watch/os/clock.hpp"

namespace planguard {

Json checkpoints_json(const std::vector<SessionCheckpoint>& checkpoints) {
  Json list = Json::array();
  for (const auto& [session, saved] : checkpoints) {
    list.push_back({{"session", session},
                    {"title", saved.title},
                    {"status", saved.status},
                    {"updated_at", saved.updated == 0 ? Json() : Json(iso_time(saved.updated))}});
  }
  return list;
}

Json memory_summary_json(const MemoryOverview& overview) {
  Json summary = Json::object();
  for (size_t i = 0; i < k_entry_kinds.size(); ++i) {
    summary[plural_of(k_entry_kinds.at(i))] = entries_json(overview.open.at(i));
  }
  summary["checkpoints"] = checkpoints_json(overview.checkpoints);
  summary["latest_log"] = overview.latest_log ? entry_json(*overview.latest_log) : Json();
  summary["worklog_to_import"] = overview.files_to_import;
  return summary;
}

void print_memory_summary(const MemoryOverview& overview) {
  print(memory_summary_text(overview,
                            [](std::string_view heading) { return coloured(heading, Colour::bold); }));
}

}  // namespace planguard
