#pragma once

#include <string>

#include "watch/os/clock.hpp"
#include "watch/os/file_info.hpp"

// Waking one waiting process, through a named pipe. A ring says only "look again", so whoever can reach the
// pipe gains nothing by it.
namespace planguard {

class Doorbell {
 public:
  /// Takes the place of any other at `path`, and clears its folder of those whose owners were killed.
  explicit Doorbell(std::string path);
  Doorbell(const Doorbell&) = delete;
  Doorbell& operator=(const Doorbell&) = delete;
  ~Doorbell();

  /// False if it was replaced or removed instead, if this process's parent ended, or at `end`.
  bool wait(Instant end) const;

 private:
  bool is_in_place() const;

  std::string m_path;
  int m_parent;
  Fd m_pipe;
};

bool is_doorbell_attended(const std::string& path);
/// False if nobody waits there.
bool ring_doorbell(const std::string& path);
/// Sends away whoever waits there. Never fails.
void remove_doorbell(const std::string& path) noexcept;

}  // namespace planguard
