#pragma once

#include "watch/os/file.hpp"

namespace planguard {

/// Takes one descriptor from the command's process to the keeper. Make it before they part.
class DescriptorChannel {
 public:
  DescriptorChannel();

  /// In the command's process. An empty one only closes the channel.
  void send(const Fd& descriptor);
  /// In the keeper's. Empty if none was sent. Without `waits`, that means none so far.
  Fd receive(bool waits);

 private:
  Fd m_sending;
  Fd m_receiving;
};

}  // namespace planguard
