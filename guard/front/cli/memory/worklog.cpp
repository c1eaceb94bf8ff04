#include "watch/memory/worklog.hpp"

#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/memory/worklog_exchange.hpp"
#include "guard/front/cli/memory/worklog_summary.hpp"
#include "guard/front/cli/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"
#include "watch/project/project.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

using enum EntryKind;

/// The worklog of the working directory's project. It needs no policy, so a broken one does not stop it.
struct Workplace {
  explicit Workplace(StoreAccess access) : store(open_store(access)) {}

  Database store;
  std::string root = find_project_root(working_directory());
  Worklog worklog{store, root};
};

std::string text_of(const Arguments& arguments, std::string_view name) {
  return join(arguments.values(name), " ");
}

EntryId id_of(const Arguments& arguments, EntryKind kind, std::string_view name = "ID") {
  const EntryId id = require_entry_id(text_of(arguments, name), kind);
  if (id.kind != kind) {
    throw Error(ErrorCode::invalid_argument, fmt::format("{} is not a {}. Use `planguard worklog {}`",
                                                         id.text(), name_of(kind), name_of(id.kind)));
  }
  return id;
}

int report(const Arguments& arguments, std::string_view verb, const Entry& entry) {
  if (arguments.json()) {
    print_json({{name_of(entry.id.kind), entry_json(entry)}});
  } else {
    print_line(fmt::format("{} {} {}: {}", verb, name_of(entry.id.kind), entry.id.text(),
                           printable(shorten(entry.title, 200))));
  }
  return k_exit_ok;
}

Json entries_json(const std::vector<Entry>& entries) {
  Json list = Json::array();
  for (const Entry& entry : entries) {
    list.push_back(entry_json(entry));
  }
  return list;
}

std::string status_text(const Entry& entry) {
  if (entry.superseded_by != 0) {
    return "superseded by " + EntryId{decision, entry.superseded_by}.text();
  }
  return fmt::format("{}{}", entry.status, entry.archived ? ", archived" : "");
}

Entry draft_of(const Arguments& arguments, EntryKind kind) {
  Entry draft{.id = {kind},
              .title = text_of(arguments, "TITLE"),
              .status = text_of(arguments, "--status"),
              .priority = text_of(arguments, "--priority")};
  for (const std::string& key : detail_keys(kind)) {
    draft.add_detail(key, text_of(arguments, "--" + key));
  }
  return draft;
}

template <EntryKind Kind>
int add(const Arguments& arguments) {
  Workplace here(StoreAccess::write);
  Transaction transaction(here.store);
  const Entry entry = here.worklog.add(draft_of(arguments, Kind));
  if (arguments.has("--supersedes")) {
    here.worklog.supersede(id_of(arguments, Kind, "--supersedes"), entry.id);
  }
  transaction.commit();
  return report(arguments, "Added", entry);
}

template <EntryKind Kind>
int list(const Arguments& arguments) {
  const Workplace here(StoreAccess::read);
  // Decisions are a history, so those that were superseded are listed too.
  const bool all = arguments.has("--all") || Kind == decision;
  std::vector<Entry> entries =
      here.worklog.ranked(Kind, all ? Worklog::Selection::all : Worklog::Selection::open);
  if (const std::optional<std::string> priority = arguments.value("--priority")) {
    std::erase_if(entries, [&](const Entry& entry) { return entry.priority != *priority; });
  }
  if (arguments.json()) {
    print_json({{plural_of(Kind), entries_json(entries)}});
  } else if (entries.empty()) {
    print_line(fmt::format("No {}{}.", all ? "" : "open ", plural_of(Kind)));
  } else {
    std::vector<std::vector<std::string>> rows = {{"ID", "STATUS", "CREATED", "TITLE"}};
    for (const Entry& entry : entries) {
      rows.push_back(
          {entry.id.text(), status_text(entry), entry.created, shorten(on_one_line(entry.title), 200)});
    }
    for (size_t i = 0; Kind == todo && i < rows.size(); ++i) {
      rows[i].insert(rows[i].begin() + 1, i == 0 ? "PRIORITY" : entries[i - 1].priority);
    }
    print_table(rows);
  }
  return k_exit_ok;
}

template <EntryKind Kind>
int show(const Arguments& arguments) {
  const Entry entry = Workplace(StoreAccess::read).worklog.get(id_of(arguments, Kind));
  if (arguments.json()) {
    print_json({{name_of(Kind), entry_json(entry)}});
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

int change(const Arguments& arguments, EntryKind kind, std::string_view verb,
           const std::string& status = "") {
  EntryChange wanted{status, text_of(arguments, "PRIORITY")};
  wanted.note = fmt::format("{} {}", text_of(arguments, "NOTE"), text_of(arguments, "--resolution"));
  return report(arguments, verb,
                Workplace(StoreAccess::write).worklog.change(id_of(arguments, kind), wanted));
}

int archive(const Arguments& arguments) {
  const std::vector<Entry> todos = Workplace(StoreAccess::write).worklog.archive();
  if (arguments.json()) {
    print_json({{"todos", entries_json(todos)}});
  } else {
    print_line(
        fmt::format("Archived {}{}", todos.size(), todos.size() == 1 ? " closed todo." : " closed todos."));
  }
  return k_exit_ok;
}

int supersede(const Arguments& arguments) {
  if (arguments.has("--by") == arguments.has("TITLE")) {
    throw Error(ErrorCode::invalid_argument,
                "give either the title of a new decision or `--by ID` of one that exists, and not both");
  }
  Workplace here(StoreAccess::write);
  Transaction transaction(here.store);
  const Entry successor = arguments.has("--by") ? here.worklog.get(id_of(arguments, decision, "--by"))
                                                : here.worklog.add(draft_of(arguments, decision));
  const Entry old = here.worklog.supersede(id_of(arguments, decision), successor.id);
  transaction.commit();
  return report(arguments, fmt::format("Superseded {} with", old.id.text()), successor);
}

int summarise(const Arguments& arguments) {
  Workplace here(StoreAccess::read);
  if (arguments.json()) {
    print_json(worklog_summary_json(here.store, here.root));
  } else {
    print_line("Worklog of " + printable(here.root));
    print_worklog_summary(here.store, here.root);
  }
  return k_exit_ok;
}

Parameter id_operand(const std::string& example) {
  return {"ID", "", "Such as " + example, true};
}

Commands todo_commands() {
  const Parameter id = id_operand("7 or 007");
  const Parameter note{"NOTE", "", "Text to add to its notes"};
  const Parameter priority{
      .name = "--priority", .value_name = "LEVEL", .help = "Its priority", .choices = priorities()};
  return {
      {"worklog todo", "Things to do"},
      {"worklog todo add",
       "Add a todo",
       {{"TITLE", "", "What is to be done", true}, priority, {"--notes", "TEXT", "Details"}},
       add<todo>,
       true},
      {"worklog todo list",
       "List the open todos by priority",
       {{"--all", "", "Closed and archived ones too"}, priority},
       list<todo>},
      {"worklog todo show", "Show a todo with its notes", {id}, show<todo>},
      {"worklog todo note",
       "Add a note to a todo",
       {id, {note.name, "", note.help, true}},
       [](const Arguments& arguments) { return change(arguments, todo, "Added a note to"); },
       true},
      {"worklog todo priority",
       "Change a todo's priority",
       {id, {.name = "PRIORITY", .help = "The new priority", .required = true, .choices = priorities()}},
       [](const Arguments& arguments) { return change(arguments, todo, "Changed the priority of"); },
       true},
      {"worklog todo done",
       "Close a todo as done",
       {id, note},
       [](const Arguments& arguments) { return change(arguments, todo, "Finished", "done"); },
       true},
      {"worklog todo drop",
       "Close a todo that will not be done",
       {id, note},
       [](const Arguments& arguments) { return change(arguments, todo, "Dropped", "dropped"); },
       true},
      {"worklog todo reopen",
       "Open a closed todo again",
       {id, note},
       [](const Arguments& arguments) { return change(arguments, todo, "Reopened", "open"); },
       true},
      {"worklog todo archive", "Archive the closed todos; their ids stay taken", {}, archive, true},
  };
}

Commands blocker_commands() {
  const Parameter id = id_operand("2 or BLOCKER-002");
  return {
      {"worklog blocker", "What stands in the way, and open questions"},
      {"worklog blocker add",
       "Add a blocker",
       {{"TITLE", "", "What blocks the work", true},
        {"--impact", "TEXT", "What it holds up"},
        {"--needs", "TEXT", "What would resolve it"}},
       add<blocker>,
       true},
      {"worklog blocker list", "List the open blockers", {{"--all", "", "Resolved ones too"}}, list<blocker>},
      {"worklog blocker show", "Show a blocker in full", {id}, show<blocker>},
      {"worklog blocker resolve",
       "Close a blocker",
       {id, {"NOTE", "", "How it was resolved"}, {"--resolution", "TEXT", "The same as NOTE"}},
       [](const Arguments& arguments) { return change(arguments, blocker, "Resolved", "resolved"); },
       true},
  };
}

Commands decision_commands() {
  const Parameter id = id_operand("3 or ADR-003");
  const auto with_details = [](std::vector<Parameter> parameters) {
    parameters.insert(parameters.end(), {{"--context", "TEXT", "Why a decision was needed"},
                                         {"--decision", "TEXT", "What was decided"},
                                         {"--alternatives", "TEXT", "What else was considered"},
                                         {.name = "--status",
                                          .value_name = "STATUS",
                                          .help = "How firm it is",
                                          .choices = {"accepted", "experimental"}}});
    return parameters;
  };
  return {
      {"worklog decision", "What was decided, and why"},
      {"worklog decision add", "Record a decision",
       with_details({{"TITLE", "", "The decision in a line", true},
                     {"--supersedes", "ID", "A decision that it replaces"}}),
       add<decision>, true},
      {"worklog decision list",
       "List the decisions, those in force first",
       {{"--all", "", "Changes nothing: superseded decisions are always listed"}},
       list<decision>},
      {"worklog decision show", "Show a decision in full", {id}, show<decision>},
      {"worklog decision supersede", "Replace a decision with another; the old one stays on record",
       with_details({id,
                     {"TITLE", "", "The new decision in a line"},
                     {"--by", "ID", "A recorded decision, in place of TITLE"}}),
       supersede, true},
  };
}

}  // namespace

Commands worklog_commands() {
  Commands commands = {{"worklog", "The project's todos, blockers and decisions"},
                       {"worklog status", "Show what is open", {}, summarise}};
  for (const Commands& group :
       {todo_commands(), blocker_commands(), decision_commands(), worklog_exchange_commands()}) {
    commands.insert(commands.end(), group.begin(), group.end());
  }
  return commands;
}

}  // namespace planguard
