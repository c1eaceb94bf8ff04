#include "watch/os/clock.hpp"

#include <array>
#include <ctime>
#include <thread>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_digits = "0123456789";

std::string formatted(int64_t ms, const char* format, std::tm* (*convert)(const std::time_t*, std::tm*)) {
  const std::time_t seconds = ms / 1000;
  std::tm parts{};
  convert(&seconds, &parts);
  std::array<char, 48> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

/// Removes what the first fitting format of `strptime` reads.
bool take_fields(std::string_view& text, std::initializer_list<const char*> formats, std::tm& parts) {
  constexpr size_t k_longest = 32;
  const std::string start(text.substr(0, k_longest));
  for (const char* format : formats) {
    std::tm read = parts;
    const char* end = start.starts_with(' ') ? nullptr : strptime(start.c_str(), format, &read);
    if (end != nullptr) {
      text.remove_prefix(end - start.c_str());
      parts = read;
      return true;
    }
  }
  return false;
}

std::optional<int64_t> take_midnight(std::string_view& text) {
  std::string_view rest = text;
  std::tm parts{};
  const auto take_separator = [&] {
    return take_fields(rest, {"-", "/", ".", "‐", "‑", "‒", "–", "—", "―", "−"}, parts);
  };
  // `strptime` would read day 45 as 4, and lets any month have 31 days.
  if (!take_fields(rest, {"%Y"}, parts) || !take_separator() || !take_fields(rest, {"%m"}, parts) ||
      !take_separator() || !take_fields(rest, {"%d"}, parts) || rest.find_first_of(k_digits) == 0) {
    return std::nullopt;
  }
  const int day = parts.tm_mday;
  const int64_t seconds = timegm(&parts);
  if (seconds < 0 || parts.tm_mday != day) {
    return std::nullopt;
  }
  text = rest;
  return seconds * 1000;
}

}  // namespace

Instant instant_now() {
  return std::chrono::steady_clock::now();
}

int64_t now_ms() {
  return std::chrono::duration_cast<Milliseconds>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

void sleep_for(std::chrono::microseconds span) {
  std::this_thread::sleep_for(span);
}

const Clock& real_clock() {
  static const Clock k_clock;
  return k_clock;
}

std::string iso_time(int64_t ms) {
  return fmt::format("{}.{:03}Z", formatted(ms, "%Y-%m-%dT%H:%M:%S", gmtime_r), ms % 1000);
}

std::string local_time(int64_t ms) {
  return formatted(ms, "%Y-%m-%d %H:%M:%S", localtime_r);
}

std::optional<std::string> take_iso_date(std::string_view& text) {
  const std::optional<int64_t> midnight = take_midnight(text);
  return midnight ? std::optional(formatted(*midnight, "%Y-%m-%d", gmtime_r)) : std::nullopt;
}

std::optional<int64_t> parse_iso_time(std::string_view text) {
  const std::optional<int64_t> midnight = take_midnight(text);
  if (!midnight || text.find_first_of("Tt ") != 0) {
    return midnight;
  }
  text.remove_prefix(1);
  std::tm parts{};
  take_fields(text, {"%H:%M:%S", "%H:%M", "%H%M", "%H"}, parts);
  int64_t fraction = 0;
  if (take_fields(text, {".", ","}, parts)) {
    const std::string_view digits = text.substr(0, text.find_first_not_of(k_digits));
    fraction = parse_integer(fmt::format("{:0<3.3}", digits)).value_or(0);
    text.remove_prefix(digits.size());
  }
  text = trim(text);
  take_fields(text, {"%z"}, parts);
  const int64_t seconds = (parts.tm_hour * 60 + parts.tm_min) * 60 + parts.tm_sec - parts.tm_gmtoff;
  return *midnight + seconds * 1000 + fraction;
}

}  // namespace planguard
