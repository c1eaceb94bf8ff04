#include "watch/os/inotify.hpp"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <vector>

#include "policy/base/path.hpp"

namespace planguard {
namespace {

uint32_t mask_for(Interests interests) {
  // IN_MASK_ADD, because the kernel can drop events while it replaces a mask.
  return IN_ONLYDIR | IN_EXCL_UNLINK | IN_MASK_ADD | IN_DELETE_SELF | IN_MOVE_SELF |
         ((interests & k_names) != 0 ? IN_CREATE | IN_DELETE | IN_MOVE : 0) |
         ((interests & k_saves) != 0 ? IN_CLOSE_WRITE | IN_ATTRIB : 0) |
         ((interests & k_writes) != 0 ? IN_MODIFY : 0);
}

Hint hint_for(uint32_t mask) {
  if ((mask & (IN_CLOSE_WRITE | IN_MOVED_TO)) != 0) {
    return Hint::written;
  }
  return (mask & IN_MODIFY) != 0 ? Hint::writing : Hint::touched;
}

}  // namespace

bool read_inotify_events(const Fd& queue, const std::function<void(const inotify_event&)>& listener) {
  alignas(inotify_event) std::array<char, 65536> buffer;  // Not cleared, so unused pages stay untouched.
  const ssize_t size = read(queue.get(), buffer.data(), buffer.size());
  for (ssize_t offset = 0; offset < size;) {
    const auto& event = *reinterpret_cast<const inotify_event*>(buffer.data() + offset);
    offset += static_cast<ssize_t>(sizeof event + event.len);
    listener(event);
  }
  return size > 0;
}

Inotify::Inotify() : m_queue(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

Arming Inotify::arm(const WatchList& folders) {
  // If watches are scarce, they go to the folders that matter most.
  std::vector<std::pair<std::string, Interests>> wanted(folders.begin(), folders.end());
  std::ranges::stable_sort(wanted, std::greater<>(), [](const auto& folder) { return folder.second; });

  Arming arming;
  Watches watches;
  for (const auto& [folder, interests] : wanted) {
    // The kernel answers with the same number for as long as the path leads to the same folder.
    const int number = inotify_add_watch(m_queue.get(), folder.c_str(), mask_for(interests));
    if (number >= 0) {
      watches[number].emplace(folder, interests);
    } else if (errno == ENOSPC) {
      arming.problem = "no inotify watches are left. Raise fs.inotify.max_user_watches with sysctl";
    } else if (errno == ENOENT || errno == ENOTDIR) {
      arming.changed = true;
    } else if ((interests & k_writes) != 0) {
      arming.problem = system_failure("watch", folder).what();
    }
  }
  for (const auto& [number, paths] : m_watches) {
    if (!watches.contains(number)) {
      inotify_rm_watch(m_queue.get(), number);
    }
  }
  arming.changed |= watches != m_watches;
  m_watches = std::move(watches);
  return arming;
}

Inotify::Wakening Inotify::wait(std::chrono::microseconds patience, int output) const {
  const timespec timeout{patience.count() / 1'000'000, patience.count() % 1'000'000 * 1000};
  std::array<pollfd, 2> wanted{{{output, 0, 0}, {m_queue.get(), POLLIN, 0}}};
  ppoll(wanted.data(), wanted.size(), &timeout, nullptr);
  return wanted[0].revents != 0   ? Wakening::reader_gone
         : wanted[1].revents != 0 ? Wakening::events
                                  : Wakening::timeout;
}

void Inotify::read(const HintListener& listener) {
  read_inotify_events(m_queue, [&](const inotify_event& event) {
    if ((event.mask & IN_Q_OVERFLOW) != 0) {
      listener("", Hint::lost);
    } else if (const auto watch = m_watches.find(event.wd); watch != m_watches.end()) {
      for (const auto& [folder, interests] : watch->second) {
        listener(event.len > 0 ? join_path(folder, event.name) : folder, hint_for(event.mask));
      }
    }
  });
}

}  // namespace planguard
