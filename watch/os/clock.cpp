#include "watch/os/clock.hpp"

#include <array>
#include <chrono>
#include <ctime>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

std::string formatted(int64_t ms, const char* format, std::tm* (*convert)(const std::time_t*, std::tm*)) {
  const std::time_t seconds = ms / 1000;
  std::tm parts{};
  convert(&seconds, &parts);
  std::array<char, 48> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

}  // namespace

int64_t now_ms() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_epoch).count();
}

std::string iso_time(int64_t ms) {
  return fmt::format("{}{}Z", formatted(ms, "%Y-%m-%dT%H:%M:%S.", gmtime_r),
                     std::to_string(1000 + ms % 1000).substr(1));
}

std::string local_time(int64_t ms) {
  return formatted(ms, "%Y-%m-%d %H:%M:%S", localtime_r);
}

}  // namespace planguard
