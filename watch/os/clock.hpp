#pragma once

#include <cstdint>
#include <string>

namespace planguard {

/// Epoch milliseconds, the unit of every stored time.
int64_t now_ms();
/// "2026-01-31T09:30:00.000Z"
std::string iso_time(int64_t ms);
/// "2026-01-31 10:30:00", in the local time zone.
std::string local_time(int64_t ms);

}  // namespace planguard
