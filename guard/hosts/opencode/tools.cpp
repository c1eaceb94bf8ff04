#include "guard/hosts/opencode/tools.hpp"

#include "guard/front/mcp/tools.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

/// `execute` is code mode: its script has no file access, and each tool that it calls comes here too.
bool is_harmless(std::string_view tool) {
  return is_one_of(tool, {"read",
                          "glob",
                          "grep",
                          "list",
                          "lsp",
                          "codesearch",
                          "question",
                          "skill",
                          "webfetch",
                          "websearch",
                          "todowrite",
                          "todoread",
                          "invalid",
                          "plan_enter",
                          "plan_exit",
                          "execute",
                          "list_mcp_resources",
                          "list_mcp_resource_templates",
                          "read_mcp_resource",
                          "opencode_list_mcp_resources",
                          "opencode_read_mcp_resource",
                          "opencode_worktree_list",
                          "opencode_models",
                          "opencode_session_rename",
                          "opencode_schedule_list",
                          "opencode_artifact_get"}) ||
         (tool.starts_with(k_opencode_tool_prefix) &&
          is_own_tool(tool.substr(k_opencode_tool_prefix.size())));
}

std::vector<PatchDialect> dialects_of(std::string_view host) {
  if (host.empty()) {
    return {PatchDialect::opencode_v2, PatchDialect::opencode_v1, PatchDialect::codex};
  }
  return {host == "opencode" ? PatchDialect::opencode_v2 : PatchDialect::opencode_v1};
}

}  // namespace

ToolCall read_opencode_call(std::string_view host, const std::string& tool, const Json& input) {
  const bool is_v1 = host == "opencode-v1";
  const std::string name = lowercase(tool);
  ToolCall call{.name = tool, .tilde = is_v1 ? Tilde::literal : Tilde::home};
  if (is_one_of(name, {"write", "edit", "multiedit"})) {
    call.kind = ToolCall::Kind::write;
    call.path = text_member(input, is_v1 ? "filePath" : "path");
  } else if (is_one_of(name, {"patch", "apply_patch"})) {
    call.kind = ToolCall::Kind::patch;
    call.text = text_member(input, "patchText");
    call.dialects = dialects_of(host);
  } else if (is_one_of(name, {"shell", "bash"})) {
    call.kind = ToolCall::Kind::shell;
    call.text = text_member(input, "command");
  } else if (is_one_of(tool, {"subagent", "task"})) {
    call.kind = ToolCall::Kind::delegate;
  } else if (is_harmless(tool)) {
    call.kind = ToolCall::Kind::harmless;
  }
  return call;
}

}  // namespace planguard
