#pragma once

#include <poll.h>

#include <string>
#include <vector>

#include "guard/sandbox/keeper.hpp"
#include "watch/os/file.hpp"

namespace planguard {

/// Carries one of the command's streams through a pipe to where the caller pointed it.
class Relay {
 public:
  /// One for each output that is no device. Two that lead to one place share one, which keeps their order.
  static std::vector<Relay> for_outputs(const KeeperDuties& duties);

  /// In the command's process.
  void connect_command() const;
  /// In the keeper's.
  void connect_keeper() { m_entrance = Fd(); }

  /// What `step` waits for. The descriptor is negative once the stream has ended.
  pollfd awaited() const;
  /// Does not block, once that has come.
  void step();
  /// Delivers all that has been written so far.
  void drain();
  /// The last thing on standard error is a line without its end.
  bool is_within_error_line() const { return m_stream != Outlet::output && m_last != '\n'; }

 private:
  Relay(Outlet stream, const KeeperDuties& duties);
  size_t receive();
  void deliver();

  Outlet m_stream;
  const KeeperDuties* m_duties;
  Fd m_entrance;
  Fd m_source;
  Fd m_target;
  bool m_may_block = true;
  std::string m_pending;
  size_t m_sent = 0;
  char m_last = '\n';
};

}  // namespace planguard
