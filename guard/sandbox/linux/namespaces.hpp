#pragma once

namespace planguard {

/// Gives this process a table of mounts of its own, which passes no change back. False where the system gives
/// none.
bool enter_mount_namespace();

/// Leaves this process a loopback of its own and no other network. Call it after `enter_mount_namespace`.
bool enter_network_namespace();

}  // namespace planguard
