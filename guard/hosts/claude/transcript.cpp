#include "guard/hosts/claude/transcript.hpp"

#include <algorithm>
#include <thread>

#include "guard/hosts/shared/command_hook.hpp"
#include "guard/hosts/shared/transcript.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_transcript_note = "claude.transcript";
/// The file that the host last named for this session.
constexpr std::string_view k_plan_note = "claude.plan";
constexpr std::string_view k_fork_note = "claude.fork";
constexpr std::string_view k_waited_note = "claude.waited";
/// Set from a cleared context until the transcript shows what the new session began with.
constexpr std::string_view k_cleared_note = "claude.cleared";

bool is_plan_path(const std::string& path) {
  return path.starts_with('/') && path.ends_with(".md");
}

const std::string& plan_named_by(const Json& record) {
  return text_member(member(record, "attachment"), "planFilePath");
}

bool is_plan_mode_record(const Json& record) {
  const Json& attachment = member(record, "attachment");
  return text_member(record, "type") == "attachment" && text_member(attachment, "type") == "plan_mode" &&
         member(attachment, "isSubAgent") != true && is_plan_path(plan_named_by(record));
}

/// The other session whose plan this is, if it is not this one's too.
std::string other_owner(const std::string& plan, SessionNotes& notes) {
  std::vector<Session> owners;
  notes.use_store([&](Database& store) { owners = sessions_with_plan_named(store, file_name_of(plan)); });
  const bool shared = std::ranges::find(owners, notes.id(), &Session::id) != owners.end();
  return owners.empty() || shared ? "" : owners.front().id;
}

/// Replies that a fork has inherited name the session that asked for them.
std::string forked_from(const Transcript& transcript, const std::string& session) {
  std::string parent;
  const auto found = transcript.find_last("\"requestSessionId\"", [&](const Json& record) {
    parent = text_member(record, "requestSessionId");
    return !parent.empty() && parent != session;
  });
  return found ? parent : "";
}

/// The plan that the transcript has newly named for this session, or empty.
std::string newly_named_plan(TranscriptNews& news, SessionNotes& notes, Caller& caller) {
  const Json record = news.find_last("\"plan_mode\"", is_plan_mode_record);
  const std::string& plan = plan_named_by(record);
  if (plan.empty() || plan == notes.get(k_plan_note)) {
    return "";
  }
  // A fork starts with a copy of its parent's records, less their slug.
  const std::string owner = other_owner(plan, notes);
  if (owner.empty() && (record.contains("slug") || notes.get(k_fork_note).empty())) {
    return plan;
  }
  notes.set(k_fork_note, "yes");
  const std::string parent = forked_from(news.transcript(), caller.session);
  caller.forked_from = parent.empty() ? owner : parent;
  return "";
}

/// The plan that the user has just accepted, or empty. The tool's input names it too, but a model writes
/// that.
std::string accepted_plan(const Json& payload) {
  const std::string& plan = text_member(member(payload, "tool_response"), "filePath");
  return text_member(payload, "tool_name") == "ExitPlanMode" && is_plan_path(plan) && path_exists(plan) ? plan
                                                                                                        : "";
}

void read_plan_name(const Json& payload, SessionNotes& notes, Caller& caller) {
  TranscriptNews news(text_member(payload, "transcript_path"), notes, k_transcript_note);
  std::string plan = newly_named_plan(news, notes, caller);
  const std::string known = notes.get(k_plan_note);
  if (plan.empty()) {
    plan = known.empty() ? accepted_plan(payload) : known;
  }
  if (plan != known) {
    notes.set(k_plan_note, plan);
  }
  news.mark_as_read();
  caller.host_plan_file = plan;
}

bool may_touch_unnamed_plan(const Json& payload, SessionNotes& notes) {
  const std::string& tool = text_member(payload, "tool_name");
  const std::string& file = text_member(member(payload, "tool_input"), "file_path");
  return text_member(payload, "hook_event_name") == "PreToolUse" &&
         (tool.starts_with("mcp__planguard__plan_") ||
          (is_one_of(tool, {"Write", "Edit"}) && is_plan_path(file) &&
           file != notes.session().value_or(Session()).plan_path));
}

}  // namespace

void learn_claude_plan(const Json& payload, SessionNotes& notes, Caller& caller) {
  constexpr auto k_pause = std::chrono::milliseconds(10);
  constexpr auto k_patience = std::chrono::milliseconds(800);
  if (text_member(payload, "source") == "fork") {
    notes.set(k_fork_note, "yes");
  }
  const auto has_learned = [&] {
    read_plan_name(payload, notes, caller);
    return !caller.host_plan_file.empty() || !caller.forked_from.empty();
  };
  // The host writes its transcript in batches, so a quick model's first write can come before the record that
  // names the plan. A session waits for that once: a record that is still missing then is not coming.
  if (has_learned() || !may_touch_unnamed_plan(payload, notes) || !notes.get(k_waited_note).empty()) {
    return;
  }
  const auto deadline = std::chrono::steady_clock::now() + k_patience;
  while (std::chrono::steady_clock::now() < deadline && !has_learned()) {
    std::this_thread::sleep_for(k_pause);
  }
  notes.set(k_waited_note, "yes");
}

void learn_continued_plan(const Json& payload, SessionNotes& notes, Caller& caller) {
  if (text_member(payload, "source") == "clear") {
    notes.set(k_cleared_note, "yes");
    return;
  }
  if (notes.get(k_cleared_note).empty()) {
    return;
  }
  const Transcript transcript(text_member(payload, "transcript_path"));
  const auto first =
      transcript.find_last("\"parentUuid\":null", [](const Json& record) { return record.contains("uuid"); });
  if (!first && transcript.size() < k_mebibyte) {
    return;  // The transcript lags.
  }
  notes.set(k_cleared_note, "");
  // The session keeps the slug, which is the name of the plan.
  if (const Json record = first ? transcript.record_at(*first) : Json(); record.contains("planContent")) {
    notes.use_store([&](Database& store) {
      const std::vector<Session> owners =
          sessions_with_plan_named(store, text_member(record, "slug") + ".md");
      caller.continued_plan = owners.empty() ? "" : owners.front().plan_path;
    });
  }
}

bool awaits_claude_plan(SessionNotes& notes) {
  const std::optional<Session> session = notes.session();
  return session && session->agent == k_plan_agent && !session->pinned && notes.get(k_fork_note).empty();
}

}  // namespace planguard
