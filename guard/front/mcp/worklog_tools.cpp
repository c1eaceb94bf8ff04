#include <algorithm>

#include "guard/front/mcp/tool.hpp"
#include "policy/base/error.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

using Type = ToolArgument::Type;

/// Of each kind in one listing, so that a long worklog cannot flood the model's context.
constexpr size_t k_page_size = 50;

Json add_entry(ToolContext& context, const Json& input) {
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
  const auto old =
      supersedes.empty() ? std::nullopt : std::optional(require_entry_id(supersedes, EntryKind::decision));
  return {{"added", memory_of(context).add(draft, old).id.text()}};
}

/// The title, and after it whatever else the model wrote.
std::string whole_text(const Json& input) {
  std::string text = text_member(input, "title");
  for (const char* key : {"notes", "impact", "needs", "context", "decision", "alternatives"}) {
    text += text_member(input, key).empty() ? "" : "\n\n" + text_member(input, key);
  }
  return text;
}

Json add(ToolContext& context, const Json& input) {
  const std::string& kind = text_member(input, "kind");
  if (kind == "log") {
    return {{"logged", memory_of(context).log(whole_text(input)).created}};
  }
  if (kind == "close") {
    const std::string session = context.has_session() ? context.session().id : "";
    return entry_json(memory_of(context).close_day({whole_text(input)}, session));
  }
  if (const std::optional<DocumentKind> document = document_kind_named(kind)) {
    const std::string& title = text_member(input, "title");
    const auto decision =
        document == DocumentKind::adr ? parse_entry_id(title, EntryKind::decision) : std::nullopt;
    return {{"path", memory_of(context).create_document(*document, decision ? "" : title, decision).path},
            {"next", "It holds a template. Edit the file to fill it in."}};
  }
  return add_entry(context, input);
}

Json update(ToolContext& context, const Json& input) {
  EntryChange change{text_member(input, "status"), text_member(input, "priority"),
                     text_member(input, "note")};
  if (input.contains("text") || input.contains("field")) {
    const std::string& field = text_member(input, "field");
    if (!input.contains("text")) {
      throw Error(ErrorCode::invalid_argument, "field needs text, which replaces it. Give \"\" to empty it");
    }
    change.texts[field.empty() ? "title" : field] = text_member(input, "text");
  }
  return entry_json(
      memory_of(context).change(require_entry_id(text_member(input, "id"), EntryKind::todo), change));
}

Json list_entries(ToolContext& context, const Json& input) {
  Memory memory = memory_of(context);
  if (const std::string& id = text_member(input, "id"); !id.empty()) {
    if (std::string_view date = id; id == "log" || take_iso_date(date)) {
      Json logs = Json::array();
      for (const Entry& log : memory.day(id == "log" ? "" : id)) {
        logs.push_back(entry_json(log));
      }
      return {{"logs", logs}};
    }
    return entry_json(memory.entry(require_entry_id(id, EntryKind::todo)));
  }
  const auto selection = member(input, "all") == true ? Selection::all : Selection::open;
  const size_t offset = input["offset"].integer();
  Json result = Json::object();
  bool more = false;
  for (const EntryKind kind : k_entry_kinds) {
    const std::vector<Entry> entries = memory.entries(kind, selection);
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

Memory memory_of(ToolContext& context) {
  const bool known = context.has_session();
  Actor agent{.session = known ? context.top_session().id : "",
              .check_write = [&context](const std::string& path) {
                context.require_permission_to_write("worklog_add", path);
              }};
  return {context.store(), context.root(), std::move(agent), known ? context.session().id : ""};
}

std::vector<Tool> worklog_tools() {
  const ToolArgument priority{.name = "priority", .choices = priorities()};
  return {
      {"worklog_add",
       "Add a todo (default), blocker (impact, needs), decision (context, decision, alternatives), log line, "
       "the day's close (title: what is next) or a document (adr's title may be a decision's id).",
       {{"title", Type::text, "", true},
        {.name = "kind",
         .choices = {"todo", "blocker", "decision", "log", "close", "adr", "report", "research"}},
        priority,
        {"notes"},
        {"impact"},
        {"needs"},
        {"context"},
        {"decision"},
        {"alternatives"},
        {"supersedes", Type::text, "A decision's id"}},
       add},
      {"worklog_update",
       "Close or annotate an entry, or replace a field (default title) with text.",
       {{"id", Type::text, "Such as 007 or BLOCKER-002", true},
        {.name = "status", .choices = {"open", "done", "dropped", "resolved"}},
        priority,
        {"note"},
        {"field"},
        {"text"}},
       update},
      {"worklog_list",
       "List open todos, blockers and decisions. id: one entry, or a date's log.",
       {{"id"}, {"all", Type::flag, "Closed ones too"}, {"offset", Type::number}},
       list_entries,
       true},
  };
}

}  // namespace planguard
