#include "guard/hosts/gemini/session.hpp"

#include "guard/hosts/gemini/paths.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "guard/hosts/shared/host_process.hpp"
#include "guard/hosts/shared/transcript.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/plans/plans.hpp"

namespace planguard {
namespace {

/// The agent that a tool has switched to, which makes the stated one out of date.
constexpr std::string_view k_switched_note = "gemini.switched";
constexpr std::string_view k_transcript_note = "gemini.transcript";
constexpr std::string_view k_summary_note = "gemini.summary";
/// The plan that the host is about to delete.
constexpr std::string_view k_doomed_note = "gemini.doomed";

constexpr std::string_view k_summary_tag = "<state_snapshot>";

/// The agent that the tool has switched to. When the user says no, these tools succeed with other words.
std::optional<std::string> agent_after_tool(const Json& payload) {
  const std::string& tool = text_member(payload, "tool_name");
  const Json& response = member(payload, "tool_response");
  const std::string& shown = text_member(response, "returnDisplay");
  if (!member(response, "error").is_null()) {
    return std::nullopt;
  }
  if (tool == "enter_plan_mode" && shown != "Cancelled") {
    return std::string(k_plan_agent);
  }
  if (tool == "exit_plan_mode" && shown.starts_with("Plan approved")) {
    const std::optional<std::string> stated = stated_agent();
    return stated && lowercase(*stated) != k_plan_agent ? *stated : std::string(k_build_agent);
  }
  return std::nullopt;
}

/// The exit tool runs only in plan mode. If that is news, the session has planned unseen, in a file of its
/// choice.
void record_unseen_planning(const Json& payload, SessionNotes& notes, Caller planner) {
  if (text_member(payload, "tool_name") != "exit_plan_mode" ||
      !member(member(payload, "tool_response"), "error").is_null() || notes.is_planning()) {
    return;
  }
  const std::string& name = text_member(member(payload, "tool_input"), "plan_filename");
  if (!planner.host_plans_directory.empty() && name.ends_with(".md")) {
    const std::string plan = gemini_plan_mode_path(name, planner.cwd, planner.host_plans_directory);
    planner.host_plan_file = is_within(plan, planner.host_plans_directory) && path_exists(plan) ? plan : "";
  }
  planner.agent = k_plan_agent;
  answer_context(planner, false);
  notes.set(k_switched_note, std::string(k_plan_agent));
}

/// A resumed session does not keep its mode, but /clear hands it on to the next session of the running host.
void start_session(const Json& payload, SessionNotes& notes) {
  constexpr std::string_view k_latest_session = "gemini.session";
  const std::string process = host_process();
  SessionNotes host("process " + process);
  const bool inherits = text_member(payload, "source") == "clear" && !process.empty();
  notes.set(k_switched_note, inherits ? SessionNotes(host.get(k_latest_session)).get(k_switched_note) : "");
  host.set(k_latest_session, notes.id());
}

bool is_summary(const Json& record) {
  const Json& parts = member(record, "content");
  return text_member(record, "type") == "user" && parts.is_array() && !parts.empty() &&
         contains(text_member(parts.front(), "text"), k_summary_tag);
}

}  // namespace

void follow_gemini_mode(const Json& payload, SessionNotes& notes, Caller& caller) {
  const std::string& event = text_member(payload, "hook_event_name");
  if (event == "AfterTool") {
    record_unseen_planning(payload, notes, caller);
    caller.agent = agent_after_tool(payload);
  }
  if (event == "SessionStart") {
    start_session(payload, notes);
  }
  if (caller.agent) {
    notes.set(k_switched_note, *caller.agent);
  } else if (std::string switched = notes.get(k_switched_note); !switched.empty()) {
    caller.agent = std::move(switched);
  } else {
    caller.agent =
        event == "SessionStart" ? stated_agent().value_or(std::string(k_build_agent)) : stated_agent();
  }
}

bool in_gemini_plan_mode(const Caller& caller, SessionNotes& notes) {
  return lowercase(caller.agent ? *caller.agent : notes.session().value_or(Session()).agent) == k_plan_agent;
}

bool gemini_has_compacted(const Json& payload, SessionNotes& notes) {
  TranscriptNews news(text_member(payload, "transcript_path"), notes, k_transcript_note);
  const Json summary = news.find_last(k_summary_tag, is_summary);
  const bool is_new = !summary.is_null() && notes.set(k_summary_note, fingerprint(json_text(summary)));
  news.mark_as_read();
  return is_new;
}

void keep_gemini_plan(const Json& payload, SessionNotes& notes) {
  if (text_member(payload, "source") == "resume") {
    const std::string plan = notes.session().value_or(Session()).plan_path;
    if (contains(plan, "/.gemini/tmp/") && path_exists(plan)) {
      notes.set(k_doomed_note, plan);
    }
    return;
  }
  const std::string path = notes.get(k_doomed_note);
  if (path.empty()) {
    return;
  }
  const bool deleted = !path_exists(path);
  notes.use_store([&](Database& store) {
    if (const std::optional<Plan> plan = find_plan(store, path); deleted && plan) {
      write_atomically(path, revision_text(store, *plan, plan->version), IfExists::fail);
    }
  });
  // The deletion races with the first prompt. One that comes after a tool call is somebody's wish.
  if (deleted || payload.contains("tool_name")) {
    notes.set(k_doomed_note, "");
  }
}

}  // namespace planguard
