#pragma once

#include <functional>
#include <vector>

#include "watch/store/events.hpp"

// Reading events. Nothing here writes, or needs a store to exist.
namespace planguard {

using EventsListener = std::function<void(const std::vector<Event>&)>;

/// Passes on the events after `since`, some at a time.
void read_events(int64_t since, const EventsListener& listener);

/// As `read_events`, and then each new one, until nobody reads from the descriptor `output`.
void follow_events(int64_t since, int output, const EventsListener& listener);

}  // namespace planguard
