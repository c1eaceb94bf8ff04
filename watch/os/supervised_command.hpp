#pragma once

#include <optional>
#include <string>

#include "watch/os/command.hpp"
#include "watch/os/file.hpp"

namespace planguard {

/// A command in a process group that cannot outlive this process, even if that gets SIGKILL: the group's
/// leader is a sentinel, which waits for this process to vanish and then kills the group.
class SupervisedCommand {
 public:
  /// The sentinel keeps `claim` open, so a lock on it lasts for as long as the command may be running.
  SupervisedCommand(const Launch& launch, const std::string& input, const Fd& output, const Fd& claim);
  SupervisedCommand(const SupervisedCommand&) = delete;
  SupervisedCommand& operator=(const SupervisedCommand&) = delete;
  /// Kills the group, unless the command succeeded: what it then left in the background was meant to stay.
  ~SupervisedCommand();

  /// Nothing while it runs. Never blocks.
  std::optional<ExitStatus> status();

 private:
  void end() noexcept;

  Fd m_lifeline;
  int m_sentinel = 0;
  int m_command = 0;
  std::optional<ExitStatus> m_status;
};

}  // namespace planguard
