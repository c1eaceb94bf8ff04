#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "watch/os/command.hpp"
#include "watch/os/file.hpp"

// Listening to a program that goes on running.
namespace planguard {

/// As `start_detached`, but returns the reading end of a pipe from both its outputs.
Fd start_with_output(const Launch& launch);

/// Without its line break. It is cut short if the output ends, or once `patience` has passed.
std::string read_first_line(const Fd& output, std::chrono::milliseconds patience);

/// A copy of this process that does one piece of work, to its end even if this one is asked to stop. Fork
/// only while no database is open.
class ForkedWork {
 public:
  /// `work` runs in the copy. If it throws, the output is empty.
  explicit ForkedWork(const std::function<std::string()>& work);

  /// What `work` returned.
  const Fd& output() const { return m_output; }
  /// After the end of the output. Returns whether that is whole.
  bool finish() const;

 private:
  Fd m_output;
  int m_pid = 0;
};

}  // namespace planguard
