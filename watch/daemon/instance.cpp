#include "watch/daemon/instance.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>

#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

constexpr off_t k_free_attempts = 3;
constexpr time_t k_seconds_between_attempts = 60;

std::string lock_path() {
  return data_directory() + "/watcher.lock";
}

/// Its size is the count, which takes no disk space.
std::string attempts_path() {
  return data_directory() + "/watcher.starts";
}

struct flock whole_file() {
  struct flock range {};
  range.l_type = F_WRLCK;
  range.l_whence = SEEK_SET;
  return range;
}

}  // namespace

InstanceLock::InstanceLock(Fd file) : m_file(std::move(file)), m_identity(identity_of(lock_path())) {}

std::optional<InstanceLock> InstanceLock::acquire() {
  make_directories(data_directory(), 0700);
  Fd file(open(lock_path().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file) {
    throw system_failure("open", lock_path());
  }
  if (struct flock range = whole_file(); fcntl(file.get(), F_SETLK, &range) != 0) {
    if (errno == EAGAIN || errno == EACCES) {
      return std::nullopt;
    }
    throw system_failure("lock", lock_path());
  }
  InstanceLock lock(std::move(file));
  lock.publish({});
  return lock;
}

bool InstanceLock::intact() const {
  return m_identity && identity_of(lock_path()) == m_identity;
}

void InstanceLock::publish(const WatcherReport& report) {
  if (m_published == report) {
    return;
  }
  // One field a line. Readers ignore what is left of a longer report.
  const std::string text = fmt::format("{}\n{}\n{}\n{}\n{}\n", report.started, report.ready ? 1 : 0,
                                       report.source, report.directories, printable(report.problem));
  if (pwrite(m_file.get(), text.data(), text.size(), 0) == static_cast<ssize_t>(text.size())) {
    m_published = report;
  }
}

std::optional<int> lock_holder() {
  const Fd file(open(lock_path().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct flock range = whole_file();
  if (!file || fcntl(file.get(), F_GETLK, &range) != 0 || range.l_type == F_UNLCK) {
    return std::nullopt;
  }
  return std::max(range.l_pid, 0);
}

WatcherReport published_report() {
  const std::string text = read_file(lock_path(), k_mebibyte).value_or("");
  const auto lines = split_lines(text);
  if (lines.size() < 5) {
    return {};
  }
  return {parse_integer(lines[0]).value_or(0), lines[1] == "1", std::string(lines[2]),
          parse_integer(lines[3]).value_or(0), std::string(lines[4])};
}

bool may_attempt_start() {
  const Fd file(open(attempts_path().c_str(), O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0600));
  struct stat info {};
  if (!file || fstat(file.get(), &info) != 0) {
    return false;
  }
  const bool resting = info.st_size >= k_free_attempts &&
                       std::abs(std::time(nullptr) - info.st_mtime) < k_seconds_between_attempts;
  return !resting && ftruncate(file.get(), info.st_size + 1) == 0;
}

void forget_start_attempts() {
  unlink(attempts_path().c_str());
}

}  // namespace planguard
