#pragma once

#include <string>
#include <string_view>

namespace planguard {

/// Where a person typed a command.
struct TypedIn {
  /// A `--host` name.
  std::string host;
  /// The top-level session.
  std::string session;
  /// Absolute, and in the session's project.
  std::string directory;
};

/// Carries out what a person typed after "/worklog", and returns plain text for them. A failure is such a
/// text too. The caller has made sure that it was a person, and holds no lock on the store.
std::string run_worklog_command(const TypedIn& place, std::string_view typed);

}  // namespace planguard
