#include "guard/sandbox/linux/relay.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <optional>

#include "guard/sandbox/linux/descriptors.hpp"

namespace planguard {
namespace {

std::optional<std::pair<dev_t, ino_t>> place_to_relay_to(int stream) {
  struct stat info {};
  if (fcntl(stream, F_GETFD) != 0 || (fcntl(stream, F_GETFL) & O_ACCMODE) == O_RDONLY ||
      fstat(stream, &info) != 0 || S_ISCHR(info.st_mode)) {
    return std::nullopt;
  }
  return std::pair(info.st_dev, info.st_ino);
}

}  // namespace

std::vector<Relay> Relay::for_outputs(const KeeperDuties& duties) {
  std::vector<Relay> relays;
  if (!duties.overhear) {
    return relays;
  }
  const auto output = place_to_relay_to(STDOUT_FILENO);
  const auto errors = place_to_relay_to(STDERR_FILENO);
  if (output && output != errors) {
    relays.push_back(Relay(Outlet::output, duties));
  }
  if (errors) {
    relays.push_back(Relay(output == errors ? Outlet::both : Outlet::errors, duties));
  }
  return relays;
}

Relay::Relay(Outlet stream, const KeeperDuties& duties)
    : m_stream(stream),
      m_duties(&duties),
      m_target(fcntl(stream == Outlet::output ? STDOUT_FILENO : STDERR_FILENO, F_DUPFD_CLOEXEC, 3)) {
  std::tie(m_source, m_entrance) = open_pipe();
  struct stat info {};
  if (fstat(m_target.get(), &info) != 0) {
    throw system_failure("pass on", "the command's output");
  }
  m_may_block = !S_ISREG(info.st_mode);
}

void Relay::connect_command() const {
  if (m_stream != Outlet::errors) {
    dup2(m_entrance.get(), STDOUT_FILENO);
  }
  if (m_stream != Outlet::output) {
    dup2(m_entrance.get(), STDERR_FILENO);
  }
}

pollfd Relay::awaited() const {
  return m_pending.empty() ? pollfd{m_source.get(), POLLIN, 0} : pollfd{m_target.get(), POLLOUT, 0};
}

void Relay::step() {
  if (m_pending.empty()) {
    receive();
  } else {
    deliver();
  }
}

size_t Relay::receive() {
  std::array<char, 65536> buffer;
  const ssize_t count = read(m_source.get(), buffer.data(), buffer.size());
  if (count <= 0) {
    m_source = Fd();
    m_target = Fd();
    return 0;
  }
  m_pending.assign(buffer.data(), count);
  m_last = m_pending.back();
  m_duties->overhear(m_stream, m_pending);
  return count;
}

void Relay::deliver() {
  // A pipe that has room takes this much without waiting.
  const size_t size = std::min<size_t>(m_pending.size() - m_sent, m_may_block ? PIPE_BUF : SIZE_MAX);
  const ssize_t count = write(m_target.get(), m_pending.data() + m_sent, size);
  const bool broken = count < 0 && errno != EAGAIN && errno != EINTR;
  m_sent += std::max<ssize_t>(count, 0);
  if (broken) {
    m_source = Fd();  // The command gets its SIGPIPE.
    m_target = Fd();
  }
  if (broken || m_sent == m_pending.size()) {
    m_pending.clear();
    m_sent = 0;
  }
}

void Relay::drain() {
  int unread = 0;
  ioctl(m_source.get(), FIONREAD, &unread);
  while (m_source && (unread > 0 || !m_pending.empty())) {
    if (m_pending.empty()) {
      unread -= static_cast<int>(receive());
    } else if (pollfd room = awaited(); poll(&room, 1, -1) > 0) {
      deliver();
    }
  }
}

}  // namespace planguard
