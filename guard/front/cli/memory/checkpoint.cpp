#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/memory/checkpoint_reading.hpp"
#include "guard/front/cli/memory/worklog.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// In the order of `k_checkpoint_lists`.
constexpr std::array<const char*, k_checkpoint_lists.size()> k_list_options = {
    "--plan", "--completed", "--next", "--blocker", "--file", "--note"};

void print_undo(const std::string& session, const std::string& undo) {
  if (!undo.empty()) {
    print_line(fmt::format("To undo: planguard checkpoint restore {} --session {}", undo,
                           printable(shell_quoted(session))));
  }
}

int save(const Arguments& arguments) {
  CheckpointFields fields;
  for (const CheckpointText& field : k_checkpoint_texts) {
    if (const std::optional<std::string> text = arguments.value(fmt::format("--{}", field.key))) {
      fields[std::string(field.key)] = {*text};
    }
  }
  for (size_t i = 0; i < k_list_options.size(); ++i) {
    if (arguments.has(k_list_options.at(i))) {
      fields[std::string(k_checkpoint_lists.at(i).key)] = arguments.values(k_list_options.at(i));
    }
  }
  const std::string session = session_of(arguments);
  const std::string snapshot = arguments.value("--snapshot").value_or(arguments.value("--name").value_or(""));

  const Checkpoint checkpoint = memory_here().save(session, fields, snapshot);
  if (arguments.json()) {
    print_json({{"session", session},
                {"checkpoint", checkpoint_json(checkpoint)},
                {"snapshot", text_or_null(snapshot)}});
  } else {
    print_line(printable(fmt::format("Saved the checkpoint of session {}{}.", session,
                                     snapshot.empty() ? "" : ", and the snapshot " + snapshot)));
  }
  return k_exit_ok;
}

int copy_from(const Arguments& arguments) {
  const std::string session = session_of(arguments);
  const std::string from = arguments.value("--from").value_or("");
  const std::string undo = memory_here().copy(from, session);
  if (arguments.json()) {
    print_json({{"session", session}, {"copied_from", from}, {"undo_snapshot", text_or_null(undo)}});
  } else {
    print_line(printable(fmt::format("Copied the checkpoint of session {} to {}.", from, session)));
    print_undo(session, undo);
  }
  return k_exit_ok;
}

int restore(const Arguments& arguments) {
  const std::string session = session_of(arguments);
  const std::string name = arguments.value("NAME").value_or("");

  const std::string undo = memory_here().restore(session, name);
  if (arguments.json()) {
    print_json({{"session", session}, {"restored", name}, {"undo_snapshot", text_or_null(undo)}});
  } else {
    print_line(fmt::format("Restored {}.", printable(name)));
    print_undo(session, undo);
  }
  return k_exit_ok;
}

int clear(const Arguments& arguments) {
  const std::string session = session_of(arguments);
  const bool purge = arguments.has("--purge");

  const auto [cleared, undo] = memory_here().clear(session, purge);
  if (arguments.json()) {
    print_json({{"session", session}, {"cleared", cleared}, {"undo_snapshot", text_or_null(undo)}});
  } else {
    print_line(!cleared ? "There was nothing to clear."
               : purge  ? "Deleted the checkpoint and its snapshots."
                        : "Cleared the checkpoint.");
    print_undo(session, undo);
  }
  return k_exit_ok;
}

int import_files(const Arguments& arguments) {
  const std::string session = session_of(arguments);
  const auto [reading, added] = memory_here().import_checkpoint(session, folder_operand(arguments));
  if (arguments.json()) {
    print_json({{"session", session},
                {"checkpoint_imported", added.checkpoint},
                {"snapshots_imported", added.snapshots},
                {"undo_snapshot", text_or_null(added.undo)},
                {"warnings", reading.warnings}});
  } else {
    print_line(fmt::format("Imported {} and {}{}", added.checkpoint ? "the checkpoint" : "no new checkpoint",
                           added.snapshots, added.snapshots == 1 ? " new snapshot." : " new snapshots."));
    print_undo(session, added.undo);
    for (const std::string& warning : reading.warnings) {
      print_note("warning: " + printable(warning));
    }
  }
  flush_output();
  reading.fail_if_incomplete();
  return k_exit_ok;
}

std::vector<Parameter> save_parameters(const Parameter& session) {
  std::vector<Parameter> parameters = {
      session,
      {"--title", "TEXT", "The task in a line"},
      {"--objective", "TEXT", "What it is to achieve"},
      {.name = "--status",
       .value_name = "STATUS",
       .help = "Where it stands",
       .choices = checkpoint_statuses()},
      {"--summary", "TEXT", "What has happened so far"},
  };
  for (size_t i = 0; i < k_list_options.size(); ++i) {
    parameters.push_back({.name = k_list_options.at(i),
                          .value_name = "TEXT",
                          .help = fmt::format("Replace the {}; once per item, or '' for none",
                                              lowercase(k_checkpoint_lists.at(i).heading)),
                          .repeatable = true});
  }
  parameters.push_back({"--snapshot", "NAME", "Also keep a copy under this name, for good"});
  parameters.push_back({"--name", "NAME", "The same as --snapshot"});
  return parameters;
}

}  // namespace

Commands checkpoint_commands() {
  const Parameter session{"--session", "ID", "The session", true};
  return {
      {"checkpoint", "Where a session has got to, kept across compaction and restarts"},
      {"checkpoint save", "Save the given fields; the others stay", save_parameters(session), save},
      {"checkpoint show",
       "Show the checkpoint, or a snapshot",
       {{"NAME", "", "A snapshot's name or number"}, session, {"--markdown", "", "As a handoff document"}},
       show_checkpoint},
      {"checkpoint list",
       "List the sessions that have a checkpoint, or one session's snapshots",
       {{"--session", "ID", "The session"}},
       list_checkpoints},
      {"checkpoint copy",
       "Carry a session's checkpoint into another session; can be undone",
       {{"--from", "ID", "The session that has it", true}, session},
       copy_from},
      {"checkpoint restore",
       "Replace the checkpoint with a snapshot; can be undone",
       {{"NAME", "", "The snapshot's name or number", true}, session},
       restore},
      {"checkpoint clear",
       "Remove the checkpoint; can be undone",
       {session, {"--purge", "", "Delete the snapshots too, which cannot be undone"}},
       clear},
      {"checkpoint import",
       "Read the files of checkpoint-orchestrator 1.x; safe to repeat",
       {{"DIR", "", "The folder (default: .opencode/state in the project)"}, session},
       import_files},
  };
}

}  // namespace planguard
