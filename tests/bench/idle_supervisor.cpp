// Runs a command under the enforced shell's filter, and lets each held call go on unread. What that costs is
// the kernel's share of `shell.enforce`.
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guard/sandbox/linux/change_listener.hpp"

int main(int /*argc*/, char** argv) {
  planguard::ListenerChannel channel;
  const pid_t command = fork();
  if (command == 0) {
    _exit(channel.hold_and_send() == 0 ? execv(argv[1], argv + 1) : 1);
  }
  const planguard::Fd listener = channel.receive();
  // The listener hangs up once the command has ended.
  for (pollfd source{listener.get(), POLLIN, 0};
       listener && poll(&source, 1, -1) > 0 && (source.revents & POLLIN) != 0;) {
    seccomp_notif held{};
    if (ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &held) == 0) {
      seccomp_notif_resp answer{.id = held.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
      ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
  }
  int status = 0;
  return waitpid(command, &status, 0) == command && status == 0 ? 0 : 1;
}
