#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "guard/hosts/recall.hpp"
#include "guard/hosts/request.hpp"
#include "watch/json/json.hpp"

namespace planguard {

class Installer;

/// What a hook process hands back.
struct HookReply {
  std::string out;
  std::string err;
  int status = 0;
};

/// One line of a host's table of tools.
struct ToolGroup {
  ToolCall::Kind kind;
  /// Parted by spaces. A final "*" stands for any ending.
  std::string_view names;
  /// The member of the tool's input that holds its path, patch or command.
  std::string_view field;
};

/// A tool that no line names is `other`.
ToolGroup group_of(std::span<const ToolGroup> tools, std::string_view name);

/// The files that make a host load planguard.
struct GuardFiles {
  /// From a project's folder, as in "/.codex/hooks.json". They count in any folder, since the host may start
  /// there.
  std::vector<std::string_view> in_any_project;
  /// Absolute.
  std::vector<std::string> of_user;
  /// Absolute. These count only while they are what loads planguard.
  std::vector<std::string> general_settings;
  /// From the project's root. As `general_settings`, but they always count for this host's own sessions.
  std::vector<std::string_view> project_settings;
};

/// A script that a host runs through its shell prefix.
struct PrefixedScript {
  /// Hooks, MCP servers and the status line start that way too. They are the user's.
  bool is_agents = true;
  /// What the agent asked for, without the host's additions; or empty.
  std::string command;
  /// The file to which the script reports its final directory, or empty.
  std::string directory_report;
};

struct Host;

/// How `hook --wait` starts a turn. The functions are null where the host does not allow that.
struct Waking {
  /// Nothing if this event is none to wait at.
  std::optional<IdleSession> (*find_idle)(const Host& host, const Json& payload) = nullptr;
  HookReply (*wake)(const Json& payload, const StartedTurn& turn) = nullptr;
  /// `init` has the host run it at the end of each turn.
  bool is_wired = false;
  /// The turn can begin outside Plan mode although the session is in it.
  bool leaves_plan = true;
};

/// All that planguard knows of one host.
struct Host {
  /// The value of `--host`. Empty for the neutral protocol.
  std::string_view name;
  /// Reads and changes nothing but its result. May throw; the host then gets `refuse`.
  HookRequest (*translate)(const Host& host, const Json& payload, Recall& recall);
  HookReply (*render)(const Json& payload, const HookRequest& request, const HookAnswer& answer);
  /// The reply that blocks a tool call and does not stop the conversation. `payload` is null if it was
  /// unreadable.
  HookReply (*refuse)(const Json& payload, const std::string& reason);
  /// Null for the neutral protocol.
  const Installer& (*installer)();
  /// Null where another row has them.
  GuardFiles (*guard_files)();
  std::span<const ToolGroup> tools;
  /// What the host puts before the names of planguard's own tools.
  std::string_view own_tool_prefix;
  /// The key of a call's id in the `_meta` of an MCP request. Empty if the host does not use `planguard mcp`.
  std::string_view mcp_call_id;
  /// What a person types there before "approve", or empty.
  std::string_view person_command;
  /// What it adds to the arguments of every tool, for its own use; or empty.
  std::string_view added_argument;
  /// The variables that it sets for a session's processes, and for hooks; or null.
  const char* session_variable = nullptr;
  const char* hook_variable = nullptr;
  /// Null unless every shell command passes through a prefix.
  PrefixedScript (*read_prefixed_script)(std::string_view script) = nullptr;
  Waking waking;
};

/// The agent that the user states for a session whose host does not show it.
std::optional<std::string> stated_agent();

}  // namespace planguard
