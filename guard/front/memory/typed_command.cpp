#include "guard/front/memory/typed_command.hpp"

#include <algorithm>

#include "guard/front/memory/summary.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_worklog_usage = R"(/worklog                   what is open
  checkpoint [TEXT]        add to the day's log; with no text, this session's checkpoint
  end [WHAT COMES NEXT]    close the day
  todo [high|low] TITLE    or: todo done|drop|reopen|note ID [NOTE]
  archive                  put the closed todos away
  blocker TITLE            or: blocker resolve ID [NOTE]
  decide TITLE             record a decision
  docs adr|report|research TITLE    or: docs adr ID, from a decision
  edit ID TITLE            retitle an entry)";

/// What is left of the typed text. Words are taken from its front, and the rest stays as it was written.
struct TypedWords {
  std::string_view rest;

  std::string take() {
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n"));
    rest = trim(rest.substr(word.size()));
    return lowercase(word);
  }
  /// The next word if it is one of `words` and something follows it; else empty.
  std::string take_one_of(std::initializer_list<std::string_view> words) {
    TypedWords after = *this;
    std::string word = after.take();
    const bool found = is_one_of(word, words) && !after.rest.empty();
    rest = found ? after.rest : rest;
    return found ? word : "";
  }
  std::string text() const { return std::string(rest); }
};

std::string dashboard(Memory& memory) {
  const std::string text(trim(
      memory_summary_text(memory.overview(), [](std::string_view heading) { return std::string(heading); })));
  return fmt::format("{}\n\n`/worklog help` lists the commands.",
                     text.empty() ? "The worklog has nothing open." : text);
}

std::string log_checkpoint(Memory& memory, const std::string& session, std::string text) {
  if (const std::optional<Checkpoint> saved = text.empty() ? memory.checkpoint(session) : std::nullopt) {
    for (const auto& [label, value] : {std::pair("In progress", saved->title),
                                       std::pair("Done so far", join(saved->completed_steps, "; ")),
                                       std::pair("Files touched", join(saved->files_touched, ", ")),
                                       std::pair("Next", join(saved->next_steps, "; "))}) {
      text += value.empty() ? "" : fmt::format("**{}:** {}\n\n", label, value);
    }
  }
  if (text.empty()) {
    return "This session has saved no checkpoint. Say what to log: /worklog checkpoint TEXT";
  }
  return "Logged:\n" + log_text(memory.log(text));
}

/// "done 7 it works" changes an entry, while "done is better than perfect" is a title.
std::string add_or_change(Memory& memory, EntryKind kind, TypedWords words) {
  if (words.rest.empty() || lowercase(words.rest) == "list") {
    std::string text;
    for (const Entry& entry : memory.entries(kind, Selection::open)) {
      text += fmt::format(
          "{}\n", trim(entry_report(entry.priority.empty() ? "" : "[" + entry.priority + "]", entry)));
    }
    return text.empty() ? fmt::format("No open {}.", plural_of(kind)) : std::string(trim(text));
  }
  TypedWords change = words;
  const std::string verb = change.take();
  const std::map<std::string, std::pair<std::string, std::string>> verbs = {
      {"done", {"done", "Finished"}},
      {"drop", {"dropped", "Dropped"}},
      {"resolve", {"resolved", "Resolved"}},
      {"reopen", {"open", "Reopened"}},
      {"note", {"", "Added a note to"}}};
  if (const std::optional<EntryId> id = parse_entry_id(change.take(), kind); id && verbs.contains(verb)) {
    return entry_report(verbs.at(verb).second,
                        memory.change(*id, {.status = verbs.at(verb).first, .note = change.text()}));
  }
  const std::string priority = kind == EntryKind::todo ? words.take_one_of({"high", "medium", "low"}) : "";
  return entry_report("Added", memory.add({.id = {kind}, .title = words.text(), .priority = priority}));
}

std::string make_document(Memory& memory, TypedWords words) {
  const std::optional<DocumentKind> kind = document_kind_named(words.take());
  if (!kind) {
    return "Say which kind: /worklog docs adr|report|research TITLE";
  }
  const std::optional<EntryId> decision =
      kind == DocumentKind::adr ? parse_entry_id(words.rest, EntryKind::decision) : std::nullopt;
  return document_report(memory.create_document(*kind, decision ? "" : words.text(), decision),
                         memory.root());
}

std::string carry_out(Memory& memory, const std::string& session, TypedWords words) {
  const std::string verb = words.take();
  if (is_one_of(verb, {"", "status"})) {
    return dashboard(memory);
  }
  if (is_one_of(verb, {"checkpoint", "log"})) {
    return log_checkpoint(memory, session, words.text());
  }
  if (is_one_of(verb, {"end", "close"})) {
    return "Closed the day:\n" + log_text(memory.close_day({words.text()}, session));
  }
  if (is_one_of(verb, {"todo", "blocker", "decide", "decision"})) {
    return add_or_change(memory,
                         verb == "todo"      ? EntryKind::todo
                         : verb == "blocker" ? EntryKind::blocker
                                             : EntryKind::decision,
                         words);
  }
  if (verb == "archive") {
    return archive_report(memory.archive().size());
  }
  if (is_one_of(verb, {"docs", "doc"})) {
    return make_document(memory, words);
  }
  if (verb == "edit") {
    const EntryId id = require_entry_id(words.take(), EntryKind::todo);
    return entry_report("Edited", memory.change(id, {.texts = {{"title", words.text()}}}));
  }
  return fmt::format("{}{}", verb == "help" ? "" : fmt::format("/worklog has no \"{}\".\n", printable(verb)),
                     k_worklog_usage);
}

}  // namespace

std::string run_worklog_command(const TypedIn& place, std::string_view typed) {
  try {
    Memory memory(place.directory, place.host.empty() ? "hook" : place.host);
    return carry_out(memory, place.session, {trim_pasted(typed)});
  } catch (const Error& error) {
    return "planguard: " + printable(error.what());
  }
}

}  // namespace planguard
