#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "guard/hosts/wiring/installer.hpp"
#include "guard/hosts/wiring/probe.hpp"
#include "watch/json/json.hpp"

// Hosts that run a command for a hook list them alike: {"hooks": {EVENT: [{"hooks": [HANDLER]}]}}.
namespace planguard {

/// The name of planguard's MCP server in every host.
constexpr const char* k_server_name = "planguard";

/// The hooks of one host in one settings file.
struct HookFile {
  std::string_view host;
  std::string path;
  /// The first is the pre-tool event.
  std::vector<std::string> events;
  /// Those of `events` that serve only a person's review. The guard holds without them.
  std::vector<std::string> approval_events;
  /// The host ignores the whole file, without a word, over a comment or a trailing comma.
  bool needs_strict_json = false;
  /// The same over a byte-order mark.
  bool rejects_mark = false;
  /// Those that also get a `hook --wait`, by which a verdict starts a turn.
  std::vector<std::string> waiting_events;
};

/// Where planguard's handler stands in an event's list.
struct HandlerPlace {
  size_t group = 0;
  size_t handler = 0;
};

std::optional<HandlerPlace> find_handler(const Json& settings, std::string_view host,
                                         const std::string& event);
std::optional<HandlerPlace> find_waiting_handler(const Json& settings, std::string_view host,
                                                 const std::string& event);
bool has_hooks(const HookFile& file);

/// Each event gets `handler`, and the pre-tool event `strict_handler`. One that is there keeps its place.
void put_hooks(Json& settings, const HookFile& file, const Json& handler, const Json& strict_handler);
/// Gives one of the `waiting_events` its handler.
void put_waiting_hook(Json& settings, const HookFile& file, const std::string& event, const Json& handler);
void erase_hooks(Json& settings, const HookFile& file);

/// "'/my tools/planguard' hook --host HOST"
std::string hook_command(std::string_view host, const Site& site);

/// Keeps a project's hook file out of commits. Throws if it is in them already, or if the host would ignore
/// it.
void prepare_hook_file(const HookFile& file, const Site& site, Changes& changes);

/// A write to a source file by a planning agent, as the host would present it in a `Probe`.
struct ForbiddenWrite {
  std::string tool;
  /// Added to the payload.
  const Json& fields;
  std::map<std::string, std::string> environment;
};

/// What it means that the hook in `path` answered such a write with `result`.
Finding finding_of_trial(const Captured& result, const std::string& path, const std::string& cure);

/// Checks that every event has its hook, and that the installed pre-tool command denies `write`.
Findings examine_hooks(const HookFile& file, const Site& site, const Probe& probe,
                       const ForbiddenWrite& write);

/// Adds each server of a name-to-definition object but planguard's. Its tools' names start with
/// `before` + name + `after`.
void add_servers(std::vector<McpServer>& servers, const Json& definitions, std::string_view before,
                 std::string_view after);

}  // namespace planguard
