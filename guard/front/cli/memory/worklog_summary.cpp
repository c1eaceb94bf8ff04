#include "guard/front/cli/memory/worklog_summary.hpp"

#include "guard/front/cli/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/memory/worklog.hpp"

namespace planguard {

Json worklog_summary_json(Database& store, const std::string& root) {
  Json summary = Json::object();
  for (const EntryKind kind : k_entry_kinds) {
    Json& list = summary[plural_of(kind)] = Json::array();
    for (const Entry& entry : Worklog(store, root).ranked(kind, Worklog::Selection::open)) {
      list.push_back(entry_json(entry));
    }
  }
  return summary;
}

void print_worklog_summary(Database& store, const std::string& root) {
  for (const EntryKind kind : k_entry_kinds) {
    const std::vector<Entry> entries = Worklog(store, root).ranked(kind, Worklog::Selection::open);
    if (entries.empty()) {
      continue;
    }
    const char* heading = kind == EntryKind::todo      ? "Open todos"
                          : kind == EntryKind::blocker ? "Open blockers"
                                                       : "Decisions";
    print_line(fmt::format("\n{} ({})", coloured(heading, Colour::bold), entries.size()));
    const size_t shown = std::min<size_t>(entries.size(), kind == EntryKind::todo ? 5 : 3);
    for (size_t i = 0; i < shown; ++i) {
      const Entry& entry = entries[i];
      print_line(fmt::format("  {}{} {}", entry.id.text(),
                             entry.priority.empty() ? "" : " [" + entry.priority + "]",
                             printable(shorten(on_one_line(entry.title), 100))));
    }
    if (shown < entries.size()) {
      print_line(
          fmt::format("  and {} more: planguard worklog {} list", entries.size() - shown, name_of(kind)));
    }
  }
}

}  // namespace planguard
