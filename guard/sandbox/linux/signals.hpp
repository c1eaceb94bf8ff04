#pragma once

#include <sys/signalfd.h>
#include <sys/types.h>

#include <csignal>
#include <optional>

#include "watch/os/file.hpp"

// For a process that stands in for a command: the caller signals it, and waits for it.
namespace planguard {

/// Blocks signals, so that they can be read. Those of job control still stop the process along with the
/// command.
class CaughtSignals {
 public:
  CaughtSignals();

  int descriptor() const { return m_signals.get(); }
  std::optional<signalfd_siginfo> take() const;
  /// In the command's process: brings back the caller's settings, and ties its life to that of `parent`,
  /// since SIGKILL cannot be passed on.
  void release_below(pid_t parent) const;

 private:
  sigset_t m_inherited_mask{};
  void (*m_inherited_action)(int) = nullptr;
  Fd m_signals;
};

/// Sends it to `command`, unless that has it already.
void pass_on(const signalfd_siginfo& signal, pid_t command);

/// Ends this process as one with this wait status did.
[[noreturn]] void end_as(int status);

}  // namespace planguard
