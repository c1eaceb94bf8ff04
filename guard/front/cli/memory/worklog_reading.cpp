#include "guard/front/cli/memory/worklog.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

std::string status_text(const Entry& entry) {
  if (entry.superseded_by != 0) {
    return "superseded by " + EntryId{EntryKind::decision, entry.superseded_by}.text();
  }
  return fmt::format("{}{}", entry.status, entry.archived ? ", archived" : "");
}

}  // namespace

EntryId id_of(const Arguments& arguments, EntryKind kind, std::string_view name) {
  const EntryId id = require_entry_id(arguments.value(name).value_or(""), kind);
  if (id.kind != kind) {
    throw Error(ErrorCode::invalid_argument, fmt::format("{} is not a {}. Use `planguard worklog {}`",
                                                         id.text(), name_of(kind), name_of(id.kind)));
  }
  return id;
}

int list_entries(const Arguments& arguments, EntryKind kind) {
  // Decisions are a history, so those that were superseded are listed too.
  const bool all = arguments.has("--all") || kind == EntryKind::decision;
  std::vector<Entry> entries = memory_here().entries(kind, all ? Selection::all : Selection::open);
  if (const std::optional<std::string> priority = arguments.value("--priority")) {
    std::erase_if(entries, [&](const Entry& entry) { return entry.priority != *priority; });
  }
  if (arguments.json()) {
    print_json({{plural_of(kind), entries_json(entries)}});
  } else if (entries.empty()) {
    print_line(fmt::format("No {}{}.", all ? "" : "open ", plural_of(kind)));
  } else {
    std::vector<std::vector<std::string>> rows = {{"ID", "STATUS", "CREATED", "TITLE"}};
    for (const Entry& entry : entries) {
      rows.push_back(
          {entry.id.text(), status_text(entry), entry.created, shorten(on_one_line(entry.title), 200)});
    }
    for (size_t i = 0; kind == EntryKind::todo && i < rows.size(); ++i) {
      rows[i].insert(rows[i].begin() + 1, i == 0 ? "PRIORITY" : entries[i - 1].priority);
    }
    print_table(rows);
  }
  return k_exit_ok;
}

int show_entry(const Arguments& arguments, EntryKind kind) {
  const Entry entry = memory_here().entry(id_of(arguments, kind));
  if (arguments.json()) {
    print_json({{name_of(kind), entry_json(entry)}});
    return k_exit_ok;
  }
  print_line(fmt::format("{} {}", coloured(entry.id.text(), Colour::bold), printable_lines(entry.title)));
  std::vector<std::pair<std::string, std::string>> fields = entry.ordered_details();
  fields.insert(fields.begin(), {{"status", status_text(entry)},
                                 {"priority", entry.priority},
                                 {"created", entry.created},
                                 {"closed", entry.closed}});
  for (const auto& [label, text] : fields) {
    if (!text.empty()) {
      print_line(
          fmt::format("  {}: {}", printable(label), replace_all(printable_lines(text), "\n", "\n    ")));
    }
  }
  return k_exit_ok;
}

}  // namespace planguard
