#pragma once

#include "guard/sandbox/keeper.hpp"
#include "watch/os/file.hpp"

namespace planguard {

/// Takes the listener from the command's process, where the filter must begin, to the keeper.
class ListenerChannel {
 public:
  ListenerChannel();

  /// In the command's process: holds its changes from now on. Returns the errno if the kernel refuses, else
  /// 0.
  int hold_and_send();
  /// In the keeper's. Empty if the kernel refused.
  Fd receive();

 private:
  Fd m_sending;
  Fd m_receiving;
};

/// Takes one held call, and lets it go on if `permits` does. One that cannot be read or judged fails.
void answer_held_change(int listener, const std::function<bool(const HeldChange&)>& permits);

}  // namespace planguard
