#include "guard/front/mcp/tools.hpp"

#include <algorithm>

#include "guard/front/mcp/tool.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

const std::vector<Tool>& all_tools() {
  static const std::vector<Tool> tools = [] {
    std::vector<Tool> all;
    for (const std::vector<Tool>& group : {plan_tools(), checkpoint_tools(), worklog_tools()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return tools;
}

/// For planguard's own words: a model knows the tools only by the names that its host gives them.
std::string with_hosts_names(std::string text, std::string_view prefix) {
  for (const Tool& tool : all_tools()) {
    text = replace_all(text, fmt::format(" {}", tool.name), fmt::format(" {}{}", prefix, tool.name));
  }
  return text;
}

}  // namespace

const Tool* find_tool(std::string_view name) {
  const auto found = std::ranges::find(all_tools(), name, &Tool::name);
  return found == all_tools().end() ? nullptr : &*found;
}

bool is_own_tool(std::string_view name) {
  return find_tool(name) != nullptr;
}

std::string_view tool_prefix_on(std::string_view host) {
  return host.empty() ? "" : host_or_neutral(host).own_tool_prefix;
}

Json tool_table(std::string_view prefix) {
  Json table = Json::array();
  for (const Tool& tool : all_tools()) {
    table.push_back({{"name", tool.name},
                     {"description", with_hosts_names(std::string(tool.description), prefix)},
                     {"input_schema", input_schema(tool)},
                     {"read_only", tool.read_only}});
  }
  return table;
}

std::string tool_guide(std::string_view prefix) {
  return with_hosts_names(
      "planguard's tools keep your work across compaction and restarts. On a long task, call "
      "checkpoint_save after each major step. Use worklog_add for todos, blockers and decisions that "
      "other sessions of this project should see, and worklog_update to close them. What you save is "
      "shown to you again automatically. When your plan is complete, call plan_ready; only the user can "
      "approve it.",
      prefix);
}

OwnCall describe_call(const std::string& host, std::string_view name, const Json& input,
                      const std::string& id) {
  std::string arguments;
  if (const Tool* tool = find_tool(name)) {
    for (const ToolArgument& argument : tool->arguments) {
      arguments.append(json_text(member(input, argument.name))).append(",");
    }
  }
  return {fmt::format("{} {} {}", host, name, fingerprint(arguments)), id};
}

ToolResult call_tool(const Caller& caller, std::string_view name, const Json& input) {
  const Tool* tool = find_tool(name);
  if (tool == nullptr) {
    return {fmt::format("planguard has no tool \"{}\"", shorten(name, 80)), true};
  }
  try {
    const Json arguments = checked_arguments(*tool, input);
    ToolContext context(caller);
    return {json_text(tool->run(context, arguments))};
  } catch (const std::exception& error) {
    return {with_hosts_names(error.what(), tool_prefix_on(caller.host)), true};
  }
}

}  // namespace planguard
