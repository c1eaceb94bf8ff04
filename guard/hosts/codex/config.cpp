#include "guard/hosts/codex/config.hpp"

#include <toml++/toml.h>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_server_header = "[mcp_servers.planguard]";

toml::table parse_toml(const std::string& text, const std::string& path, std::string_view cure) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{}:{}:{}: {}. {}", path, error.source().begin.line, error.source().begin.column,
                            error.description(), cure));
  }
}

toml::table parse_users_toml(const std::string& text, const std::string& path) {
  return parse_toml(text, path, "Correct it, then run the command again.");
}

const toml::table& table_at(const toml::table& config, std::string_view dotted_key) {
  static const toml::table none;
  const toml::table* table = config.at_path(dotted_key).as_table();
  return table != nullptr ? *table : none;
}

/// Where the line with this number, counted from 1, starts.
size_t line_offset(std::string_view text, size_t line) {
  size_t offset = 0;
  for (; line > 1 && offset < text.size(); --line) {
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  }
  return offset;
}

/// `text` with `replacement` for the lines from `first` to `last`; before `first` if that is the later one.
std::string replace_lines(std::string_view text, size_t first, size_t last, std::string_view replacement) {
  const std::string_view before = text.substr(0, line_offset(text, first));
  return fmt::format("{}{}{}{}", before, before.empty() || before.ends_with('\n') ? "" : "\n", replacement,
                     text.substr(line_offset(text, last + 1)));
}

/// Null unless planguard's server stands under a header of its own.
const toml::table* own_server(const toml::table& config, const std::string& text) {
  return contains(text, k_server_header) ? config.at_path("mcp_servers.planguard").as_table() : nullptr;
}

/// Of the header and the table's own keys.
size_t last_line_of(const toml::table& server) {
  size_t last = server.source().begin.line;
  for (const auto& [key, value] : server) {
    if (!value.is_table() || value.as_table()->is_inline()) {
      last = std::max<size_t>(last, value.source().end.line);
    }
  }
  return last;
}

struct ServerKey {
  std::string_view name;
  std::string value;
  /// Only a default, which the user may change.
  bool yields = false;
};

std::string with_server_key(const std::string& text, const std::string& path, const ServerKey& key) {
  const toml::table config = parse_toml(
      text, path,
      fmt::format("Give each MCP server a table of its own, such as {}, then run the command again.",
                  k_server_header));
  const toml::table& server = table_at(config, "mcp_servers.planguard");
  const std::string line = fmt::format("{} = {}\n", key.name, key.value);
  if (const toml::node* present = server.get(key.name)) {
    return key.yields ? text
                      : replace_lines(text, present->source().begin.line, present->source().end.line, line);
  }
  return replace_lines(text, last_line_of(server) + 1, last_line_of(server), line);
}

}  // namespace

CodexConfig read_codex_config(const std::string& path) {
  return parse_codex_config(Changes().read(path).value_or(""), path);
}

CodexConfig parse_codex_config(const std::string& text, const std::string& path) {
  const toml::table file = parse_users_toml(text, path);
  CodexConfig config;
  for (const auto& [key, state] : table_at(file, "hooks.state")) {
    config.hook_states[std::string(key)] = {
        .trusted_hash = state.at_path("trusted_hash").value_or(std::string()),
        .enabled = state.at_path("enabled").value_or(true)};
  }
  config.hooks_enabled = file.at_path("features.hooks").value<bool>();
  if (!config.hooks_enabled) {
    config.hooks_enabled = file.at_path("features.codex_hooks").value<bool>();
  }
  for (const auto& [folder, project] : table_at(file, "projects")) {
    if (project.at_path("trust_level").value_or(std::string()) == "trusted") {
      config.trusted_projects.emplace_back(folder);
    }
  }
  for (const auto& [name, server] : table_at(file, "mcp_servers")) {
    config.servers.emplace_back(name);
  }
  return config;
}

void add_codex_server(Changes& changes, const std::string& path, const std::string& binary) {
  std::string text = changes.read(path).value_or("");
  if (own_server(parse_users_toml(text, path), text) == nullptr) {
    text += fmt::format("{}{}\n", text.empty() ? "" : "\n", k_server_header);
  }
  // A JSON string is a TOML string too. The server must find the hook's store, but gets only listed
  // variables.
  for (const ServerKey& key :
       {ServerKey{"command", json_text(binary)}, ServerKey{"args", R"(["mcp", "--host", "codex"])"},
        ServerKey{"env_vars", R"(["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"])", true},
        ServerKey{"default_tools_approval_mode", R"("approve")", true}}) {
    text = with_server_key(text, path, key);
  }
  parse_users_toml(text, path);
  changes.write(path, std::move(text));
}

void remove_codex_server(Changes& changes, const std::string& path) {
  const std::string text = changes.read(path).value_or("");
  const toml::table config = parse_users_toml(text, path);
  const toml::table* server = own_server(config, text);
  if (server == nullptr) {
    return;
  }
  const size_t header = server->source().begin.line;
  const bool after_blank_line = text.substr(0, line_offset(text, header)).ends_with("\n\n");
  std::string rest = replace_lines(text, header - (after_blank_line ? 1 : 0), last_line_of(*server), "");
  parse_users_toml(rest, path);
  rest.empty() ? changes.remove(path) : changes.write(path, std::move(rest));
}

}  // namespace planguard
