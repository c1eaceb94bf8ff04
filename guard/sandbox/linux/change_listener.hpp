#pragma once

#include "guard/sandbox/keeper.hpp"
#include "guard/sandbox/linux/descriptor_channel.hpp"

namespace planguard {

/// In the command's process, where the filter must begin: holds its changes from now on. Returns the errno if
/// the kernel refuses, else 0.
int hold_changes_for_keeper(DescriptorChannel& channel);
/// In the keeper's. Empty if the kernel refused.
Fd receive_listener(DescriptorChannel& channel);

/// Takes one held call, and lets it go on if `permits` does. One that cannot be read or judged fails.
void answer_held_change(int listener, const std::function<bool(const HeldChange&)>& permits);

}  // namespace planguard
