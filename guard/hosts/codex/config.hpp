#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "guard/hosts/wiring/changes.hpp"

namespace planguard {

/// What planguard needs of one of Codex's config.toml files.
struct CodexConfig {
  struct HookState {
    std::string trusted_hash;
    bool enabled = true;
  };

  /// By "<file>:<event>:<group>:<handler>".
  std::map<std::string, HookState> hook_states;
  std::optional<bool> hooks_enabled;
  std::vector<std::string> trusted_projects;
  std::vector<std::string> servers;
};

/// Empty if the file is absent. Throws, with the line and column, if it is not valid.
CodexConfig read_codex_config(const std::string& path);
CodexConfig parse_codex_config(const std::string& text, const std::string& path);

/// Points the table of planguard's MCP server at `binary`. What the user has set there, and the rest of the
/// file, keeps its text.
void add_codex_server(Changes& changes, const std::string& path, const std::string& binary);
void remove_codex_server(Changes& changes, const std::string& path);

}  // namespace planguard
