#include "guard/front/hook/dispatch.hpp"

#include "guard/app/hook/engine.hpp"
#include "guard/front/hook/person_command.hpp"
#include "guard/front/mcp/tools.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "watch/os/process.hpp"

namespace planguard {
namespace {

using Ask = HookRequest::Ask;

/// planguard's own tools ask the policy themselves.
std::optional<OwnCall> recognise_own_tool(const Host& host, ToolCall& call) {
  if (call.own_name.empty() || !is_own_tool(call.own_name)) {
    // A host's question about a third party's tool stays the user's to answer.
    call.own_name.clear();
    return std::nullopt;
  }
  call.kind = ToolCall::Kind::harmless;
  if (host.mcp_call_id.empty() || call.repeated) {
    return std::nullopt;
  }
  return describe_call(std::string(host.name), call.own_name, *call.input, call.id);
}

HookAnswer answer_to(const Host& host, HookRequest& request, Recall& recall) {
  switch (request.ask) {
    case Ask::tool: {
      expect_process_end();
      const std::optional<OwnCall> own_call = recognise_own_tool(host, request.call);
      request.caller.calls_tool = true;
      request.caller.file_to_write = request.call.path;
      return answer_tool(request, recall, own_call);
    }
    case Ask::turn_end:
      return answer_turn_end(request);
    case Ask::context:
      return answer_context(request, recall);
    case Ask::opening:
      return answer_opening(request, recall);
    case Ask::compact:
      return answer_compact(request, recall);
    case Ask::access:
      return answer_access(request);
    case Ask::command:
      return {.notice = run_person_command(host, request, recall)};
    case Ask::remember:
      keep_memory(request, recall);
      return {};
    default:
      return {};
  }
}

}  // namespace

HookReply dispatch(const Host& host, const Json& payload) {
  Recall recall;
  HookRequest request = host.translate(host, payload, recall);
  // These are no verdicts, and are better slow than half done.
  if (request.ask == Ask::own_tool || request.ask == Ask::command) {
    set_alarm({});
  }
  if (request.ask == Ask::own_tools) {
    return json_reply(
        {{"tools", tool_table(host.own_tool_prefix)}, {"guide", tool_guide(host.own_tool_prefix)}});
  }
  if (request.ask == Ask::own_tool) {
    const ToolResult result = call_tool(request.caller, request.call.own_name, member(payload, "input"));
    return json_reply({{"content", result.content}, {"is_error", result.is_error}});
  }
  const HookAnswer answer = answer_to(host, request, recall);
  return host.render(payload, request, answer);
}

}  // namespace planguard
