#include "watch/daemon/instance.hpp"

#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/open_file.hpp"
#include "watch/store/schema.hpp"

namespace planguard {
namespace {

constexpr uint64_t k_free_attempts = 3;
constexpr Milliseconds k_between_attempts = std::chrono::minutes(1);

std::string lock_path() {
  return data_directory() + "/watcher.lock";
}

/// Its size is the count, which takes no disk space.
std::string attempts_path() {
  return data_directory() + "/watcher.starts";
}

}  // namespace

InstanceLock::InstanceLock(Fd file) : m_file(std::move(file)), m_identity(file_info(m_file).identity) {}

std::optional<InstanceLock> InstanceLock::acquire() {
  make_directories(data_directory(), 0700);
  Fd file = open_to_update(lock_path());
  if (!try_lock_range(file, k_store_version)) {
    return std::nullopt;
  }
  InstanceLock lock(std::move(file));
  lock.publish({});
  return lock;
}

bool InstanceLock::intact() const {
  return identity_of(lock_path()) == m_identity;
}

void InstanceLock::publish(const WatcherReport& report) {
  if (m_published == report) {
    return;
  }
  // One field a line. Readers ignore what is left of a longer report.
  const std::string text = fmt::format("{}\n{}\n{}\n{}\n{}\n", report.started, report.ready ? 1 : 0,
                                       report.source, report.directories, printable(report.problem));
  if (write_at(m_file, 0, text)) {
    m_published = report;
  }
}

std::optional<LockHolder> lock_holder() {
  const Fd file = open_to_read(lock_path());
  const std::optional<RangeLock> lock = file ? range_lock_on(file) : std::nullopt;
  return lock ? std::optional(LockHolder{lock->pid, lock->length < k_store_version}) : std::nullopt;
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
  const Fd file = open_to_update(attempts_path());
  const FileInfo info = file_info(file);
  const Milliseconds since_last(std::abs(now_ms() - info.modified_ns / 1'000'000));
  return (info.size < k_free_attempts || since_last >= k_between_attempts) &&
         resize_file(file, info.size + 1);
}

bool starts_keep_failing() {
  return file_info(attempts_path()).value_or(FileInfo()).size >= k_free_attempts;
}

void forget_start_attempts() {
  remove_file(attempts_path());
}

}  // namespace planguard
