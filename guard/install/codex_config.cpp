#include "guard/install/codex_config.hpp"

#include <toml++/toml.h>

#include "policy/error.hpp"
#include "policy/text/text.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_server_header = "[mcp_servers.planguard]";

toml::table parse_toml(const std::string& text, const std::string& path, std::string_view cure) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error(ErrorCode::invalid_argument,
                concat(path, ':', error.source().begin.line, ':', error.source().begin.column, ": ",
                       error.description(), ". ", cure));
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
size_t line_offset(const std::string& text, size_t line) {
  size_t offset = 0;
  for (; line > 1 && offset < text.size(); --line) {
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  }
  return offset;
}

/// `text` with `replacement` for the server's header and the lines of its own keys.
std::string replace_server(const std::string& text, const toml::table& server,
                           const std::string& replacement) {
  size_t last_line = server.source().begin.line;
  for (const auto& [key, value] : server) {
    if (!value.is_table() || value.as_table()->is_inline()) {
      last_line = std::max<size_t>(last_line, value.source().end.line);
    }
  }
  std::string before = text.substr(0, line_offset(text, server.source().begin.line));
  if (replacement.empty() && before.ends_with("\n\n")) {
    before.pop_back();
  }
  return concat(before, replacement, text.substr(line_offset(text, last_line + 1)));
}

}  // namespace

CodexConfig read_codex_config(const std::string& path) {
  const toml::table file = parse_users_toml(Changes().read(path).value_or(""), path);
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

void set_codex_server(Changes& changes, const std::string& path, const std::string& lines) {
  const std::string before = changes.read(path).value_or("");
  const toml::table config = parse_users_toml(before, path);
  const toml::table* server = config.at_path("mcp_servers.planguard").as_table();
  const std::string table = lines.empty() ? "" : concat(k_server_header, '\n', lines);

  std::string after = before;
  if (server != nullptr && contains(before, k_server_header)) {
    after = replace_server(before, *server, table);
  } else if (!table.empty()) {
    after += concat(before.empty() ? "" : "\n", table);
  }
  if (after == before) {
    return;
  }
  parse_toml(after, path,
             concat("Give each MCP server a table of its own, such as ", k_server_header,
                    ", then run the command again."));
  if (after.empty()) {
    changes.remove(path);
  } else {
    changes.write(path, std::move(after));
  }
}

}  // namespace planguard
