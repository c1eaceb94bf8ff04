#include "guard/front/cli/memory/checkpoint_reading.hpp"

#include "guard/front/cli/memory/worklog.hpp"
#include "guard/front/cli/memory/worklog_summary.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/exchange/handoff_document.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

std::string time_text(int64_t ms) {
  return ms == 0 ? "" : local_time(ms);
}

void print_checkpoint(const Checkpoint& checkpoint) {
  print_line(coloured(checkpoint.title.empty() ? "Untitled" : printable(checkpoint.title), Colour::bold));
  const auto field = [](std::string_view label, const std::string& text) {
    if (!text.empty()) {
      print_line(fmt::format("{}{}", label, replace_all(printable_lines(text), "\n", "\n    ")));
    }
  };
  field("Status: ", checkpoint.status);
  field("Saved: ", time_text(checkpoint.updated));
  field("Objective: ", checkpoint.objective);
  field("Summary: ", checkpoint.summary);
  for (const CheckpointList& list : k_checkpoint_lists) {
    if (!(checkpoint.*list.member).empty()) {
      print_line("\n" + coloured(list.heading, Colour::bold));
    }
    for (const std::string& item : checkpoint.*list.member) {
      field("  - ", item);
    }
  }
}

int list_sessions(const Arguments& arguments) {
  const std::vector<SessionCheckpoint> checkpoints = memory_here().checkpoints();
  std::vector<std::vector<std::string>> rows = {{"SESSION", "SAVED", "STATUS", "TITLE"}};
  for (const auto& [session, state] : checkpoints) {
    rows.push_back({session, time_text(state.updated), state.status, shorten(state.title, 100)});
  }
  if (arguments.json()) {
    print_json({{"checkpoints", checkpoints_json(checkpoints)}});
  } else if (checkpoints.empty()) {
    print_line("No session here has a checkpoint.");
  } else {
    print_table(rows);
  }
  return k_exit_ok;
}

}  // namespace

std::string session_of(const Arguments& arguments) {
  std::string session = arguments.value("--session").value_or("");
  if (session.empty()) {
    throw Error(ErrorCode::invalid_argument, "--session is empty. `planguard status` lists the sessions");
  }
  return session;
}

int show_checkpoint(const Arguments& arguments) {
  const std::string session = session_of(arguments);
  const std::optional<std::string> name = arguments.value("NAME");

  const std::optional<Checkpoint> checkpoint =
      name ? memory_here().snapshot(session, *name) : memory_here().checkpoint(session);
  if (!checkpoint) {
    throw Error(ErrorCode::not_found, fmt::format("session {} has no checkpoint. `planguard checkpoint save` "
                                                  "makes one, and `list` shows any snapshots",
                                                  session));
  }
  if (arguments.json()) {
    Json document = {{"session", session}, {"checkpoint", checkpoint_json(*checkpoint)}};
    if (arguments.has("--markdown")) {
      document["markdown"] = handoff_document(*checkpoint);
    }
    print_json(document);
  } else if (arguments.has("--markdown")) {
    print_document(handoff_document(*checkpoint));
  } else {
    print_checkpoint(*checkpoint);
  }
  return k_exit_ok;
}

int list_checkpoints(const Arguments& arguments) {
  if (!arguments.has("--session")) {
    return list_sessions(arguments);
  }
  const std::string session = session_of(arguments);

  Json documents = Json::array();
  std::vector<std::vector<std::string>> rows = {{"NUMBER", "NAME", "KIND", "SAVED", "STATUS", "TITLE"}};
  for (const Snapshot& snapshot : memory_here().snapshots(session)) {
    const Checkpoint& state = snapshot.checkpoint;
    documents.push_back(snapshot_json(snapshot));
    rows.push_back({fmt::format("{}", snapshot.number), snapshot.name, std::string(name_of(snapshot.kind)),
                    time_text(state.updated), state.status, shorten(state.title, 100)});
  }
  if (arguments.json()) {
    print_json({{"session", session}, {"snapshots", documents}});
  } else if (documents.empty()) {
    print_line("No snapshots. `planguard checkpoint save --snapshot NAME` takes one.");
  } else {
    print_table(rows);
  }
  return k_exit_ok;
}

}  // namespace planguard
