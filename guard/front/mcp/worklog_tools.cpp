#include <algorithm>

#include "guard/front/mcp/tool.hpp"
#include "watch/json/json.hpp"
#include "watch/memory/worklog.hpp"

namespace planguard {
namespace {

using Type = ToolArgument::Type;

/// Of each kind in one listing, so that a long worklog cannot flood the model's context.
constexpr size_t k_page_size = 50;

Json add(ToolContext& context, const Json& input) {
  const std::string& supersedes = text_member(input, "supersedes");
  Entry draft{.id = {supersedes.empty() ? EntryKind::todo : EntryKind::decision},
              .title = text_member(input, "title"),
              .priority = text_member(input, "priority")};
  for (const EntryKind kind : k_entry_kinds) {
    if (text_member(input, "kind") == name_of(kind)) {
      draft.id.kind = kind;
    }
  }
  for (const std::string key : {"notes", "impact", "needs", "context", "decision", "alternatives"}) {
    const std::string& text = text_member(input, key);
    if (is_detail_key(draft.id.kind, key)) {
      draft.add_detail(key, text);
    } else if (!text.empty()) {
      draft.add_detail("notes", key + ": " + text);
    }
  }
  Worklog worklog(context.store(), context.root());
  Transaction transaction(context.store());
  const Entry entry = worklog.add(draft);
  if (!supersedes.empty()) {
    worklog.supersede(require_entry_id(supersedes, EntryKind::decision), entry.id);
  }
  transaction.commit();
  return {{"added", entry.id.text()}};
}

Json update(ToolContext& context, const Json& input) {
  const EntryChange change{text_member(input, "status"), text_member(input, "priority"),
                           text_member(input, "note")};
  const EntryId id = require_entry_id(text_member(input, "id"), EntryKind::todo);
  return entry_json(Worklog(context.store(), context.root()).change(id, change));
}

Json list_entries(ToolContext& context, const Json& input) {
  const Worklog worklog(context.store(), context.root());
  if (const std::string& id = text_member(input, "id"); !id.empty()) {
    return entry_json(worklog.get(require_entry_id(id, EntryKind::todo)));
  }
  const auto selection = member(input, "all") == true ? Worklog::Selection::all : Worklog::Selection::open;
  const size_t offset = input["offset"].integer();
  Json result = Json::object();
  bool more = false;
  for (const EntryKind kind : k_entry_kinds) {
    const std::vector<Entry> entries = worklog.ranked(kind, selection);
    Json& page = result[plural_of(kind)] = Json::array();
    for (size_t i = offset; i < std::min(entries.size(), offset + k_page_size); ++i) {
      page.push_back(entry_json(entries[i]));
    }
    more = more || entries.size() > offset + k_page_size;
  }
  if (more) {
    result["next_offset"] = offset + k_page_size;
  }
  return result;
}

}  // namespace

std::vector<Tool> worklog_tools() {
  const ToolArgument priority{.name = "priority", .choices = priorities()};
  return {
      {"worklog_add",
       "Add a todo (the default), a blocker (impact, needs) or a decision (context, decision, alternatives) "
       "to the project's worklog.",
       {{"title", Type::text, "", true},
        {.name = "kind", .choices = {"todo", "blocker", "decision"}},
        priority,
        {"notes"},
        {"impact"},
        {"needs"},
        {"context"},
        {"decision"},
        {"alternatives"},
        {"supersedes", Type::text, "Id of the decision that this replaces"}},
       add},
      {"worklog_update",
       "Close a todo, resolve a blocker, change a priority or add a note.",
       {{"id", Type::text, "Such as 007 or BLOCKER-002", true},
        {.name = "status", .choices = {"open", "done", "dropped", "resolved"}},
        priority,
        {"note"}},
       update},
      {"worklog_list",
       "List the project's open todos, blockers and decisions, or read one by id.",
       {{"id"}, {"all", Type::flag, "Closed ones too"}, {"offset", Type::number}},
       list_entries,
       true},
  };
}

}  // namespace planguard
