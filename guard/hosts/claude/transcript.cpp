#include "guard/hosts/claude/transcript.hpp"

#include <algorithm>

#include "guard/hosts/claude/adapter.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "guard/hosts/shared/transcript.hpp"
#include "guard/hosts/wiring/command_hook_plans.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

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
std::string other_owner(const std::string& plan, Recall& recall, const std::string& session) {
  const std::vector<Session> owners = recall.sessions_with_plan_named(file_name_of(plan));
  const bool shared = std::ranges::find(owners, session, &Session::id) != owners.end();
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
std::string newly_named_plan(TranscriptNews& news, Recall& recall, HookMemory& memory, Caller& caller) {
  const Json record = news.find_last("\"plan_mode\"", is_plan_mode_record);
  const std::string& plan = plan_named_by(record);
  if (plan.empty() || plan == memory.named_plan) {
    return "";
  }
  // A fork starts with a copy of its parent's records, less their slug.
  const std::string owner = other_owner(plan, recall, caller.session);
  if (owner.empty() && (record.contains("slug") || !memory.forked)) {
    return plan;
  }
  memory.forked = true;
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

void read_plan_name(const Json& payload, Recall& recall, HookMemory& memory, Caller& caller) {
  TranscriptNews news(text_member(payload, "transcript_path"), memory);
  if (std::string plan = newly_named_plan(news, recall, memory, caller); !plan.empty()) {
    memory.named_plan = std::move(plan);
  } else if (memory.named_plan.empty()) {
    memory.named_plan = accepted_plan(payload);
  }
  news.mark_as_read();
  caller.host_plan_file = memory.named_plan;
}

bool may_touch_unnamed_plan(const Json& payload, Recall& recall, const std::string& session) {
  const std::string& tool = text_member(payload, "tool_name");
  const std::string& file = text_member(member(payload, "tool_input"), "file_path");
  return text_member(payload, "hook_event_name") == "PreToolUse" &&
         (tool.starts_with("mcp__planguard__plan_") ||
          (is_one_of(tool, {"Write", "Edit"}) && is_plan_path(file) &&
           file != recall.session(session).value_or(Session()).plan_path));
}

/// With --no-session-persistence no transcript names the plan, so it is the first new file that the model
/// writes in the host's folder.
std::string plan_without_transcript(const Json& payload, const Caller& caller) {
  const std::string& file = text_member(member(payload, "tool_input"), "file_path");
  const std::optional<std::string> setting = environment_variable(k_plans_copy_name);
  const std::string folder =
      setting ? join_path(caller.project_directory, *setting) : claude_user_folder() + "/plans";
  const bool is_new_there =
      is_plan_path(file) && parent_of(file) == normal_path(folder) && !path_exists(file);
  return is_new_there && !path_exists(text_member(payload, "transcript_path")) ? file : "";
}

}  // namespace

bool has_named_subagent(const Json& payload, const std::string& name) {
  const auto starts_it = [&](const Json& block) {
    return block["name"] == "Agent" && block["input"]["name"] == name;
  };
  return Transcript(text_member(payload, "transcript_path"))
      .find_last(R"("name":"Agent")",
                 [&](const Json& record) {
                   return record["type"] == "assistant" &&
                          std::ranges::any_of(record["message"]["content"], starts_it);
                 })
      .has_value();
}

void learn_claude_plan(const Json& payload, Recall& recall, HookMemory& memory, Caller& caller) {
  constexpr auto k_pause = std::chrono::milliseconds(10);
  constexpr auto k_patience = std::chrono::milliseconds(800);
  if (text_member(payload, "source") == "fork") {
    memory.forked = true;
  }
  const auto has_learned = [&] {
    read_plan_name(payload, recall, memory, caller);
    return !caller.host_plan_file.empty() || !caller.forked_from.empty();
  };
  // The host writes its transcript in batches, so a quick model's first write can come before the record that
  // names the plan. A session waits for that once: a record that is still missing then is not coming.
  if (has_learned() || !may_touch_unnamed_plan(payload, recall, caller.session)) {
    return;
  }
  const auto deadline = instant_now() + k_patience;
  while (!memory.waited && instant_now() < deadline && !has_learned()) {
    sleep_for(k_pause);
  }
  memory.waited = true;
  if (memory.named_plan.empty()) {
    caller.host_plan_file = memory.named_plan = plan_without_transcript(payload, caller);
  }
}

void learn_continued_plan(const Json& payload, Recall& recall, HookRequest& request) {
  HookMemory& memory = *request.memory;
  if (text_member(payload, "source") == "clear") {
    memory.cleared = true;
    return;
  }
  if (!memory.cleared) {
    return;
  }
  const Transcript transcript(text_member(payload, "transcript_path"));
  const auto first =
      transcript.find_last("\"parentUuid\":null", [](const Json& record) { return record.contains("uuid"); });
  if (!first && transcript.size() < k_mebibyte) {
    return;  // The transcript lags.
  }
  memory.cleared = false;
  // The session keeps the slug, which is the name of the plan.
  if (const Json record = first ? transcript.record_at(*first) : Json(); record.contains("planContent")) {
    const std::vector<Session> owners = recall.sessions_with_plan_named(text_member(record, "slug") + ".md");
    request.caller.continued_plan = owners.empty() ? "" : owners.front().plan_path;
    request.approved_text = text_member(record, "planContent");
  }
}

}  // namespace planguard
