#pragma once

#include <optional>
#include <string>
#include <vector>

namespace planguard {

/// What a shell must know about the session for which it runs a command.
struct SessionMode {
  /// A subagent's root and plan are those of its topmost ancestor.
  std::string root;
  std::string plan_file;
  /// A `--host` name, or empty.
  std::string host;
  std::string agent;
  /// It has Plan's limits.
  bool limited = false;
  /// The id of the session itself, or of a subagent's topmost ancestor.
  std::string top;
  /// The `write_scope` that binds it.
  std::optional<std::vector<std::string>> scope;
};

/// Changes nothing on the disk. Nothing if no such session is known. Throws if the store cannot tell, even
/// after a few tries: the caller must not take that for a session without limits.
std::optional<SessionMode> session_mode(const std::string& id);

}  // namespace planguard
