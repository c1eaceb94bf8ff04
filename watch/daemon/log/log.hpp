#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace spdlog {
class logger;
}

namespace planguard {

std::string watcher_log_path();

/// The watcher's rotating log file. Trouble with the file never stops the work.
class Log {
 public:
  using Echo = std::function<void(const std::string&)>;

  /// `echo` hears notices and warnings too.
  explicit Log(Echo echo);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  /// Routine work, for the file alone.
  void info(std::string_view message);
  void notice(std::string_view message);
  void warn(std::string_view message);

 private:
  Echo m_echo;
  std::unique_ptr<spdlog::logger> m_file;
};

}  // namespace planguard
