#include "guard/front/cli/memory/worklog.hpp"
#include "guard/front/memory/summary.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

using enum EntryKind;

std::string text_of(const Arguments& arguments, std::string_view name) {
  return join(arguments.values(name), " ");
}

int report(const Arguments& arguments, std::string_view verb, const Entry& entry) {
  if (arguments.json()) {
    print_json({{name_of(entry.id.kind), entry_json(entry)}});
  } else {
    print_line(entry_report(verb, entry));
  }
  return k_exit_ok;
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
  const auto old =
      arguments.has("--supersedes") ? std::optional(id_of(arguments, Kind, "--supersedes")) : std::nullopt;
  return report(arguments, "Added", memory_here().add(draft_of(arguments, Kind), old));
}

template <EntryKind Kind>
int list(const Arguments& arguments) {
  return list_entries(arguments, Kind);
}

template <EntryKind Kind>
int show(const Arguments& arguments) {
  return show_entry(arguments, Kind);
}

int change(const Arguments& arguments, EntryKind kind, std::string_view verb,
           const std::string& status = "") {
  EntryChange wanted{status, text_of(arguments, "PRIORITY")};
  wanted.note = fmt::format("{} {}", text_of(arguments, "NOTE"), text_of(arguments, "--resolution"));
  return report(arguments, verb, memory_here().change(id_of(arguments, kind), wanted));
}

int archive(const Arguments& arguments) {
  const std::vector<Entry> todos = memory_here().archive();
  if (arguments.json()) {
    print_json({{"todos", entries_json(todos)}});
  } else {
    print_line(archive_report(todos.size()));
  }
  return k_exit_ok;
}

int supersede(const Arguments& arguments) {
  if (arguments.has("--by") == arguments.has("TITLE")) {
    throw Error(ErrorCode::invalid_argument,
                "give either the title of a new decision or `--by ID` of one that exists, and not both");
  }
  const EntryId old = id_of(arguments, decision);
  const Entry successor = arguments.has("--by")
                              ? memory_here().supersede(old, id_of(arguments, decision, "--by"))
                              : memory_here().add(draft_of(arguments, decision), old);
  return report(arguments, fmt::format("Superseded {} with", old.text()), successor);
}

std::vector<std::string> editable_keys(EntryKind kind) {
  std::vector<std::string> keys = detail_keys(kind);
  keys.insert(keys.begin(), "title");
  return keys;
}

template <EntryKind Kind>
int edit(const Arguments& arguments) {
  EntryChange wanted{.priority = text_of(arguments, "--priority")};
  for (const std::string& key : editable_keys(Kind)) {
    if (arguments.has("--" + key)) {
      wanted.texts[key] = text_of(arguments, "--" + key);
    }
  }
  if (wanted.texts.empty() && wanted.priority.empty()) {
    throw Error(ErrorCode::invalid_argument, "say what to change: --" + join(editable_keys(Kind), ", --"));
  }
  return report(arguments, "Edited", memory_here().change(id_of(arguments, Kind), wanted));
}

template <EntryKind Kind>
Command edit_command(std::vector<Parameter> parameters) {
  for (const std::string& key : editable_keys(Kind)) {
    parameters.push_back(
        {"--" + key, "TEXT", fmt::format("Replace the {}{}", key, key == "title" ? "" : "; '' for none")});
  }
  return {fmt::format("worklog {} edit", name_of(Kind)), fmt::format("Change a {}'s texts", name_of(Kind)),
          std::move(parameters), edit<Kind>};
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
       add<todo>},
      {"worklog todo list",
       "List the open todos by priority",
       {{"--all", "", "Closed and archived ones too"}, priority},
       list<todo>},
      {"worklog todo show", "Show a todo with its notes", {id}, show<todo>},
      edit_command<todo>({id, priority}),
      {"worklog todo note",
       "Add a note to a todo",
       {id, {note.name, "", note.help, true}},
       [](const Arguments& arguments) { return change(arguments, todo, "Added a note to"); }},
      {"worklog todo priority",
       "Change a todo's priority",
       {id, {.name = "PRIORITY", .help = "The new priority", .required = true, .choices = priorities()}},
       [](const Arguments& arguments) { return change(arguments, todo, "Changed the priority of"); }},
      {"worklog todo done",
       "Close a todo as done",
       {id, note},
       [](const Arguments& arguments) { return change(arguments, todo, "Finished", "done"); }},
      {"worklog todo drop",
       "Close a todo that will not be done",
       {id, note},
       [](const Arguments& arguments) { return change(arguments, todo, "Dropped", "dropped"); }},
      {"worklog todo reopen",
       "Open a closed todo again",
       {id, note},
       [](const Arguments& arguments) { return change(arguments, todo, "Reopened", "open"); }},
      {"worklog todo archive", "Archive the closed todos; their ids stay taken", {}, archive},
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
       add<blocker>},
      {"worklog blocker list", "List the open blockers", {{"--all", "", "Resolved ones too"}}, list<blocker>},
      {"worklog blocker show", "Show a blocker in full", {id}, show<blocker>},
      edit_command<blocker>({id}),
      {"worklog blocker resolve",
       "Close a blocker",
       {id, {"NOTE", "", "How it was resolved"}, {"--resolution", "TEXT", "The same as NOTE"}},
       [](const Arguments& arguments) { return change(arguments, blocker, "Resolved", "resolved"); }},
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
       add<decision>},
      {"worklog decision list",
       "List the decisions, those in force first",
       {{"--all", "", "Changes nothing: superseded decisions are always listed"}},
       list<decision>},
      {"worklog decision show", "Show a decision in full", {id}, show<decision>},
      edit_command<decision>({id}),
      {"worklog decision supersede", "Replace a decision with another; the old one stays on record",
       with_details({id,
                     {"TITLE", "", "The new decision in a line"},
                     {"--by", "ID", "A recorded decision, in place of TITLE"}}),
       supersede},
  };
}

}  // namespace

Commands worklog_entry_commands() {
  Commands commands;
  for (const Commands& group : {todo_commands(), blocker_commands(), decision_commands()}) {
    commands.insert(commands.end(), group.begin(), group.end());
  }
  return commands;
}

}  // namespace planguard
