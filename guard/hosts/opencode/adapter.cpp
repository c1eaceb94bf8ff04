#include "guard/app/sessions/engine.hpp"
#include "guard/front/mcp/tools.hpp"
#include "guard/hosts/hosts.hpp"
#include "guard/hosts/opencode/tools.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/reminder.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"
#include "watch/project/project.hpp"

// The protocol of the OpenCode plugins, and of any host that has no adapter. docs/hook.md describes it.
namespace planguard {
namespace {

Error bad_field(std::string_view name, std::string_view wanted) {
  return {ErrorCode::invalid_argument, fmt::format("the hook's input needs \"{}\" to be {}", name, wanted)};
}

/// Empty if absent or null. Any other type is an error: reading it as absent could free a planning agent.
const std::string& name_in(const Json& object, std::string_view key) {
  constexpr size_t k_longest_name = 4096;
  const Json& value = member(object, key);
  const std::string& text = text_member(object, key);
  if ((!value.is_null() && !value.is_string()) || text.size() > k_longest_name ||
      text.find('\0') != std::string::npos) {
    throw bad_field(key, fmt::format("a string of at most {} bytes, without NUL", k_longest_name));
  }
  return text;
}

std::optional<std::string> agent_in(const Json& object, std::string_view key) {
  const std::string& name = name_in(object, key);
  return trim(name).empty() ? std::nullopt : std::optional(name);
}

std::string cwd_in(const Json& payload) {
  const std::string& cwd = name_in(payload, "cwd");
  return cwd.starts_with('/') ? cwd : join_path(working_directory(), cwd);
}

Caller caller_in(std::string_view host, const Json& payload) {
  constexpr int64_t k_year_10000 = 253402300800000;
  const Json& session = member(payload, "session");
  Caller caller{.host = std::string(host),
                .session = name_in(session, "id"),
                .parent = name_in(session, "parent"),
                .forked_from = name_in(session, "forked_from"),
                .slug = text_member(session, "slug"),
                .prompt = text_member(payload, "prompt"),
                .agent = agent_in(payload, "agent"),
                .parent_agent = agent_in(session, "parent_agent"),
                .cwd = cwd_in(payload)};
  if (caller.session.empty()) {
    throw bad_field("session", "an object with an \"id\"");
  }
  if (const Json& created = member(session, "created");
      created.is_number() && created.integer() >= 0 && created.integer() < k_year_10000) {
    caller.created = created.integer();
  }
  if (!caller.agent) {
    caller.agent = stated_agent();
  }
  return caller;
}

HookReply document(const Json& reply) {
  return {json_text(reply) + '\n'};
}

HookReply verdict_reply(const Verdict& verdict, const std::string& plan_file) {
  // Put together as text: a JSON object here would cost every call a few percent.
  HookReply reply{
      fmt::format("{{\"decision\":\"{}\",\"reason\":{},\"rule\":\"{}\",\"plan_file\":{},\"confine\":{}}}\n",
                  verdict.allowed ? "allow" : "deny", json_text(verdict.reason), name_of(verdict.rule),
                  json_text(text_or_null(plan_file)), verdict.confine ? "true" : "false")};
  if (!verdict.allowed) {
    reply.err = printable(verdict.reason) + '\n';
    reply.status = 2;
  }
  return reply;
}

HookReply context_reply(const ContextAnswer& answer) {
  return document({{"context", answer.text()},
                   {"plan_file", text_or_null(answer.plan_file)},
                   {"writable", answer.writable},
                   {"handoff", answer.handoff}});
}

HookReply tool_reply(std::string_view host, const Json& payload) {
  const std::string& tool = name_in(payload, "tool");
  if (tool.empty()) {
    throw bad_field("tool", "the tool's name");
  }
  ToolCall call = read_opencode_call(host, tool, member(payload, "input"));
  call.can_confine = member(payload, "can_confine") == true;
  const ToolAnswer answer = answer_tool(caller_in(host, payload), call);
  return verdict_reply(answer.verdict, answer.plan_file);
}

HookReply call_reply(std::string_view host, const Json& payload) {
  std::string_view name = name_in(payload, "tool");
  name.remove_prefix(name.starts_with(k_opencode_tool_prefix) ? k_opencode_tool_prefix.size() : 0);
  const ToolResult result = call_tool(caller_in(host, payload), name, member(payload, "input"));
  return document({{"content", result.content}, {"is_error", result.is_error}});
}

/// For a host that fixes each agent's permissions at its start, before there is any session.
HookReply access_reply(const Json& payload) {
  const Policy policy = load_project(find_project_root(cwd_in(payload))).policy;
  Json writable = Json::object();
  for (const std::string& agent : policy.planning_agents) {
    writable[agent] = writable_patterns(policy, {agent, true, join_path(policy.plans_directory, "*.md")});
  }
  return document({{"writable", writable}});
}

}  // namespace

HookReply answer_neutral(std::string_view host, const Json& payload) {
  const std::string& event = name_in(payload, "event");
  if (event == "tool") {
    return tool_reply(host, payload);
  }
  if (event == "context") {
    return context_reply(answer_context(caller_in(host, payload), member(payload, "start") == true));
  }
  if (event == "compact") {
    return document({{"context", answer_compact(caller_in(host, payload))}});
  }
  if (event == "call") {
    return call_reply(host, payload);
  }
  if (event == "tools") {
    return document({{"tools", tool_table()}, {"guide", tool_guide()}});
  }
  if (event == "access") {
    return access_reply(payload);
  }
  throw bad_field("event",
                  "tool, context, compact, tools, call or access; for another host's format, pass --host");
}

HookReply refuse_neutral(const Json& payload, const std::string& reason) {
  const std::string& event = text_member(payload, "event");
  if (event == "context" || event == "compact") {
    return context_reply({.reminder = event == "context" ? problem_reminder(reason) : ""});
  }
  if (event == "call") {
    return document({{"content", reason}, {"is_error", true}});
  }
  return verdict_reply({false, Rule::error, reason}, "");
}

}  // namespace planguard
