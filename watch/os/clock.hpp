#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace planguard {

using Milliseconds = std::chrono::milliseconds;
/// For waits and deadlines. Setting the date does not move it.
using Instant = std::chrono::steady_clock::time_point;

constexpr Instant k_never = Instant::max();

Instant instant_now();
/// Epoch milliseconds, the unit of every stored time. It can go back, so it must not order anything.
int64_t now_ms();
void sleep_for(std::chrono::microseconds span);

/// The machine's time, for code that is handed its clock. Tests derive one that they step.
class Clock {
 public:
  virtual ~Clock() = default;

  virtual Instant now() const { return instant_now(); }
  virtual int64_t epoch_ms() const { return now_ms(); }
};

const Clock& real_clock();

/// "2026-01-31T09:30:00.000Z"
std::string iso_time(int64_t ms);
/// "2026-01-31 10:30:00", in the local time zone.
std::string local_time(int64_t ms);

/// Removes a date from the start of `text`, and returns it as "2026-01-31". Slashes, full stops and the
/// dashes of word processors may stand for the hyphens. Years before 1970 are no dates.
std::optional<std::string> take_iso_date(std::string_view& text);
/// Such a date and as much as follows of "T09:30:00.000+01:00", as epoch milliseconds. Without a zone it is
/// UTC.
std::optional<int64_t> parse_iso_time(std::string_view text);

}  // namespace planguard
