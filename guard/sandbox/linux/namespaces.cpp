#include "guard/sandbox/linux/namespaces.hpp"

#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <unistd.h>

#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

bool write_setting(const char* path, std::string_view text) {
  const Fd file(open(path, O_WRONLY | O_CLOEXEC));
  return file && write_all(file.get(), text);
}

/// A user namespace cannot be left, and in one without a map the user is nobody. So this looks before it
/// leaps.
bool can_map_user() {
  char restricted = '0';
  const Fd apparmor(open("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", O_RDONLY | O_CLOEXEC));
  if (apparmor && read(apparmor.get(), &restricted, 1) == 1 && restricted != '0') {
    return false;
  }
  return static_cast<bool>(Fd(open("/proc/self/uid_map", O_WRONLY | O_CLOEXEC)));
}

bool unshare_mounts() {
  if (unshare(CLONE_NEWNS) == 0) {
    return true;
  }
  const uid_t user = geteuid();
  const gid_t group = getegid();
  // In a user namespace, root would lose its right to read other users' files.
  return user != 0 && can_map_user() && unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
         write_setting("/proc/self/uid_map", fmt::format("{} {} 1", user, user)) &&
         write_setting("/proc/self/setgroups", "deny") &&
         write_setting("/proc/self/gid_map", fmt::format("{} {} 1", group, group));
}

}  // namespace

bool enter_mount_namespace() {
  mount_attr change{.propagation = MS_SLAVE};
  return unshare_mounts() && mount_setattr(AT_FDCWD, "/", AT_RECURSIVE, &change, sizeof change) == 0;
}

bool enter_network_namespace() {
  if (unshare(CLONE_NEWNET) != 0) {
    return false;
  }
  // Any kind of socket carries the request. If it fails, the network is cut all the same.
  const Fd handle(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq loopback{.ifr_ifrn = {"lo"}};
  loopback.ifr_flags = IFF_UP | IFF_RUNNING;
  ioctl(handle.get(), SIOCSIFFLAGS, &loopback);
  return true;
}

}  // namespace planguard
