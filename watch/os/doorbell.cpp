#include "watch/os/doorbell.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/process.hpp"

namespace planguard {
namespace {

/// Opening fails unless a process has the other end.
Fd bell_push(const std::string& path) {
  return Fd(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
}

void push_bell(const Fd& push) {
  survive_closed_pipes();
  write_all(push.get(), "!");  // A full pipe has rung already.
}

void remove_deserted_bells(const std::string& folder) {
  // A younger one may be about to be opened.
  constexpr int64_t k_least_age_ns = 60'000'000'000;
  for (const FolderEntry& entry : list_folder(folder)) {
    const auto info = entry_info(entry.path);
    if (info && now_ms() * 1'000'000 - info->changed_ns > k_least_age_ns && !bell_push(entry.path)) {
      remove_file(entry.path);
    }
  }
}

}  // namespace

Doorbell::Doorbell(std::string path) : m_path(std::move(path)), m_parent(parent_pid()) {
  const std::string folder(parent_of(m_path));
  make_directories(folder, 0700);
  remove_deserted_bells(folder);
  const std::string fresh = fmt::format("{}.{}", m_path, own_pid());
  remove_file(fresh);
  if (mkfifo(fresh.c_str(), 0600) == 0) {
    // As a writer too, so that a caller's going is no end of file.
    m_pipe = Fd(open(fresh.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  }
  if (!m_pipe) {
    throw system_failure("make", fresh);
  }
  const Fd earlier = bell_push(m_path);
  rename_file(fresh, m_path);
  if (earlier) {
    push_bell(earlier);
  }
}

Doorbell::~Doorbell() {
  if (is_in_place()) {
    unlink(m_path.c_str());
  }
}

bool Doorbell::is_in_place() const {
  struct stat own {};
  return fstat(m_pipe.get(), &own) == 0 && own.st_nlink > 0;
}

bool Doorbell::wait(Instant end) const {
  // No portable event tells of a parent's end.
  constexpr int k_look_every_ms = 1000;
  while (is_in_place() && parent_pid() == m_parent && instant_now() < end) {
    pollfd watched{.fd = m_pipe.get(), .events = POLLIN};
    std::array<char, 256> rings{};
    if (poll(&watched, 1, k_look_every_ms) > 0 && read(m_pipe.get(), rings.data(), rings.size()) > 0) {
      return is_in_place() && parent_pid() == m_parent;
    }
  }
  return false;
}

bool is_doorbell_attended(const std::string& path) {
  return static_cast<bool>(bell_push(path));
}

bool ring_doorbell(const std::string& path) {
  const Fd push = bell_push(path);
  if (push) {
    push_bell(push);
  }
  return static_cast<bool>(push);
}

void remove_doorbell(const std::string& path) noexcept {
  if (const Fd push = bell_push(path)) {
    unlink(path.c_str());
    push_bell(push);
  }
}

}  // namespace planguard
