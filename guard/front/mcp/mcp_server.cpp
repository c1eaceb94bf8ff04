#include "guard/front/mcp/mcp_server.hpp"

#include <algorithm>
#include <array>

#include "guard/app/sessions/mcp_tickets.hpp"
#include "guard/front/mcp/tools.hpp"
#include "guard/front/output/output.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/file.hpp"
#include "watch/os/terminal.hpp"

namespace planguard {
namespace {

/// Those that start with `initialize`, the latest first.
constexpr std::array<std::string_view, 4> k_handshake_protocols = {"2025-11-25", "2025-06-18", "2025-03-26",
                                                                   "2024-11-05"};
/// It has no handshake: each request names it.
constexpr std::string_view k_stateless_protocol = "2026-07-28";

// The error codes of JSON-RPC 2.0.
constexpr int k_parse_error = -32700;
constexpr int k_invalid_request = -32600;
constexpr int k_method_not_found = -32601;
constexpr int k_invalid_params = -32602;
// And of MCP.
constexpr int k_unsupported_protocol = -32022;

Json success(const Json& id, Json result) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}};
}

Json failure(const Json& id, int code, const std::string& message) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", message}}}};
}

Json server_info() {
  return {{"name", "planguard"}, {"version", PLANGUARD_VERSION}};
}

Json introduction(std::string_view host) {
  return {{"capabilities", {{"tools", Json::object()}}}, {"instructions", tool_guide(tool_prefix_on(host))}};
}

Json supported_protocols() {
  Json protocols = Json::array({k_stateless_protocol});
  for (const std::string_view protocol : k_handshake_protocols) {
    protocols.push_back(protocol);
  }
  return protocols;
}

bool has_handshake(std::string_view protocol) {
  return std::ranges::count(k_handshake_protocols, protocol) > 0;
}

Json initialize(const Json& params, std::string_view host) {
  const std::string_view wanted = text_member(params, "protocolVersion");
  Json result = introduction(host);
  result["protocolVersion"] = has_handshake(wanted) ? wanted : k_handshake_protocols.front();
  result["serverInfo"] = server_info();
  return result;
}

/// With what the stateless protocol asks of every result, and of one that a client may cache.
Json in_stateless_form(Json result, bool cacheable) {
  result["resultType"] = "complete";
  result["_meta"]["io.modelcontextprotocol/serverInfo"] = server_info();
  if (cacheable) {
    result["ttlMs"] = 0;  // An upgrade may change it, and asking costs nothing.
    result["cacheScope"] = "private";
  }
  return result;
}

Json list_tools(std::string_view host) {
  Json tools = Json::array();
  for (const Json& tool : tool_table(tool_prefix_on(host))) {
    // Nothing is destroyed, since plans keep their revisions and a restore can be undone.
    const Json hints = {
        {"readOnlyHint", member(tool, "read_only")}, {"destructiveHint", false}, {"openWorldHint", false}};
    tools.push_back({{"name", member(tool, "name")},
                     {"description", member(tool, "description")},
                     {"inputSchema", member(tool, "input_schema")},
                     {"annotations", hints}});
  }
  return {{"tools", tools}};
}

/// The id that the host's pre-tool hook was given too. Gemini CLI sends none.
const std::string& call_id_in(const Json& params, std::string_view host) {
  return text_member(member(params, "_meta"), host_named(host).mcp_call_id);
}

Json call(const Caller& stated, const Json& params) {
  const std::string& name = text_member(params, "name");
  const Json& input = member(params, "arguments");
  ToolResult result;
  try {
    const std::optional<Caller> announced =
        stated.host.empty() ? std::nullopt
                            : redeem_ticket(stated.host, describe_call(stated.host, name, input,
                                                                       call_id_in(params, stated.host)));
    result = call_tool(announced.value_or(stated), name, input);
  } catch (const Error& error) {
    result = {error.what(), true};
  }
  const Json text = {{"type", "text"}, {"text", result.content}};
  return {{"content", Json::array({text})}, {"isError", result.is_error}};
}

/// Null where no reply is due.
Json answer(const Caller& stated, const Json& message) {
  const Json& id = member(message, "id");
  const std::string& method = text_member(message, "method");
  const bool is_notification = !method.empty() && !message.contains("id");
  const bool is_response = method.empty() && (message.contains("result") || message.contains("error"));
  if (is_notification || is_response) {
    return {};
  }
  const bool has_id = id.is_string() || id.is_number();
  if (!has_id || method.empty() || text_member(message, "jsonrpc") != "2.0") {
    return failure(has_id ? id : Json(), k_invalid_request,
                   R"(a request needs "jsonrpc": "2.0", an id and a method)");
  }
  const Json& params = member(message, "params");
  if (method == "initialize") {
    return success(id, initialize(params, stated.host));
  }
  const std::string& protocol =
      text_member(member(params, "_meta"), "io.modelcontextprotocol/protocolVersion");
  const bool is_stateless = protocol == k_stateless_protocol || method == "server/discover";
  if (!protocol.empty() && protocol != k_stateless_protocol && !has_handshake(protocol)) {
    Json reply = failure(id, k_unsupported_protocol, "planguard does not speak that version of MCP");
    reply["error"]["data"] = {{"supported", supported_protocols()}, {"requested", protocol}};
    return reply;
  }
  const auto reply_with = [&](Json result, bool cacheable) {
    return success(id, is_stateless ? in_stateless_form(std::move(result), cacheable) : std::move(result));
  };
  if (method == "server/discover") {
    Json result = introduction(stated.host);
    result["supportedVersions"] = supported_protocols();
    return reply_with(std::move(result), true);
  }
  if (method == "ping") {
    return reply_with(Json::object(), false);
  }
  if (method == "tools/list") {
    return reply_with(list_tools(stated.host), true);
  }
  if (method != "tools/call") {
    return failure(id, k_method_not_found,
                   fmt::format("planguard serves only tools, not {}", shorten(method, 80)));
  }
  if (const std::string& name = text_member(params, "name"); !is_own_tool(name)) {
    return failure(id, k_invalid_params,
                   fmt::format("there is no tool \"{}\". tools/list names them", shorten(name, 80)));
  }
  return reply_with(call(stated, params), false);
}

Json answer_line(const Caller& stated, std::string line) {
  if (line.size() > k_max_hook_input) {
    return failure({}, k_invalid_request,
                   "the message is larger than the limit of " + size_in_words(k_max_hook_input));
  }
  if (trim(line).empty()) {
    return {};
  }
  Json message;
  try {
    message = parse_json(std::move(line), "the message");
  } catch (const Error& error) {
    return failure({}, k_parse_error, error.what());
  }
  if (!message.is_array() || message.empty()) {
    return answer(stated, message);
  }
  Json replies;  // Protocol 2025-03-26 has batches.
  for (const Json& part : message) {
    if (Json reply = answer(stated, part); !reply.is_null()) {
      replies.push_back(std::move(reply));
    }
  }
  return replies;
}

/// Standard input, line by line. Of a line over the limit it keeps only enough to show that.
class LineReader {
 public:
  std::optional<std::string> next() {
    std::string line;
    while (!m_unread.empty() || fill()) {
      const size_t end = m_unread.find('\n');
      line.append(m_unread.substr(0, std::min(end, k_max_hook_input + 1 - line.size())));
      m_unread.remove_prefix(end == std::string_view::npos ? m_unread.size() : end + 1);
      if (end != std::string_view::npos) {
        return line;
      }
    }
    return line.empty() ? std::nullopt : std::optional(std::move(line));
  }

 private:
  bool fill() {
    m_unread = read_some(k_standard_input, m_buffer, "standard input");
    return !m_unread.empty();
  }

  std::array<char, 65536> m_buffer{};
  std::string_view m_unread;
};

}  // namespace

void serve_mcp(const Caller& stated) {
  LineReader reader;
  while (std::optional<std::string> line = reader.next()) {
    if (const Json reply = answer_line(stated, std::move(*line)); !reply.is_null()) {
      print_line(json_text(reply));
      flush_output();
    }
  }
}

}  // namespace planguard
