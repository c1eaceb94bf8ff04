#include "guard/sandbox/linux/held_call.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "guard/sandbox/linux/call_filter.hpp"
#include "guard/sandbox/linux/descriptors.hpp"
#include "guard/sandbox/linux/held_process.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// The file that the call would change. Sets errno if there is none.
Fd open_target(const seccomp_notif& held, const FileCall& call) {
  const auto argument = [&](int index, uint64_t absent) {
    return index < 0 ? absent : held.data.args[index];
  };
  const HeldProcess process(static_cast<int>(held.pid));
  const std::string start = process.link_to(static_cast<int>(argument(call.descriptor, AT_FDCWD)));
  const uint64_t address = argument(call.path, 0);
  const auto path = address == 0 ? std::string() : process.text_at(address);
  if (!path) {
    errno = EPERM;
    return Fd();
  }
  if (path->empty()) {
    return Fd(open(start.c_str(), O_PATH | O_CLOEXEC));
  }
  const bool follows = call.follows_links && (argument(call.flags, 0) & AT_SYMLINK_NOFOLLOW) == 0;
  const std::string whole =
      path->starts_with('/') ? process.as_seen(*path) : fmt::format("{}/{}", start, *path);
  return Fd(open(whole.c_str(), O_PATH | O_CLOEXEC | (follows ? 0 : O_NOFOLLOW)));
}

/// The errno with which the call fails, or 0.
int objection_to_call(const seccomp_notif& held, const Boundary& boundary) {
  const auto call = std::ranges::find(file_calls(), held.data.nr, &FileCall::number);
  const Fd target = open_target(held, *call);
  struct stat info {};
  if (!target || fstat(target.get(), &info) != 0) {
    return errno;
  }
  const std::string path = path_of_descriptor(target.get());
  const bool nameless = info.st_nlink == 0 || path.starts_with("pipe:") || path.starts_with("socket:");
  return nameless || boundary.is_writable(path) ? 0 : EROFS;
}

}  // namespace

void answer_held_call(int listener, const Boundary& boundary) {
  seccomp_notif held{};
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &held) != 0) {
    return;  // Its caller was interrupted.
  }
  seccomp_notif_resp answer{.id = held.id, .error = -objection_to_call(held, boundary)};
  answer.flags = answer.error == 0 ? SECCOMP_USER_NOTIF_FLAG_CONTINUE : 0;
  ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}

}  // namespace planguard
