#include "watch/daemon/log/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>

#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

constexpr size_t k_older_files = 2;

}  // namespace

std::string watcher_log_path() {
  return state_directory() + "/watcher.log";
}

Log::Log(Echo echo) : m_echo(std::move(echo)), m_file(std::make_unique<spdlog::logger>("watcher")) {
  try {
    make_directories(state_directory(), 0700);
    m_file->sinks().push_back(std::make_shared<spdlog::sinks::rotating_file_sink_st>(
        watcher_log_path(), k_mebibyte, k_older_files));
  } catch (const std::exception& error) {
    m_echo("working without a log: " + printable(error.what()));
  }
  m_file->set_pattern("%Y-%m-%d %H:%M:%S.%e [%P] %l: %v");
  m_file->flush_on(spdlog::level::info);
  m_file->set_error_handler([](const std::string&) {});
}

Log::~Log() = default;

void Log::info(std::string_view message) {
  m_file->log(spdlog::level::info, spdlog::string_view_t(printable(message)));
}

void Log::notice(std::string_view message) {
  info(message);
  m_echo(printable(message));
}

void Log::warn(std::string_view message) {
  const std::string line = printable(message);
  m_file->log(spdlog::level::warn, spdlog::string_view_t(line));
  m_echo(line);
}

}  // namespace planguard
