#pragma once

#include <string>
#include <string_view>

namespace planguard {

/// One hook call, from standard input to the exit status. Hosts take a crash or a timeout for consent, so bad
/// input, an internal error, a fatal signal and a stall all end in the host's own form of refusal.
int run_hook(std::string_view host);

/// A call that PLANGUARD_DEBUG saved in that folder, with no deadline and no handler for a crash.
int replay_hook(const std::string& folder);

/// `hook --wait`: has no deadline, and says nothing unless a person's verdict is to start a turn. Throws.
int run_waiting_hook(std::string_view host);

}  // namespace planguard
