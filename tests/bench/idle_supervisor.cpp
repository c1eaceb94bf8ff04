// bench_idle_supervisor hold|look PROGRAM [ARGUMENT...]
//
// Runs a command under the enforced shell's filter, and judges nothing. With `hold`, each held call goes on
// unread. With `look`, it is first asked of the kernel which file the call means, as any judge must ask.
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guard/sandbox/linux/change_listener.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/links.hpp"

int main(int /*argc*/, char** argv) {
  planguard::DescriptorChannel channel;
  const pid_t command = fork();
  if (command == 0) {
    _exit(planguard::hold_changes_for_keeper(channel) == 0 ? execv(argv[2], argv + 2) : 1);
  }
  const bool looks = std::string_view(argv[1]) == "look";
  const std::string top = planguard::working_directory();
  const auto look = [&](const planguard::HeldChange& change) {
    return change.kind == planguard::HeldChange::Kind::alter ||
           !planguard::follow_links(change.path, top).real.empty();
  };
  const planguard::Fd listener = planguard::receive_listener(channel);
  // The listener hangs up once the command has ended.
  for (pollfd source{listener.get(), POLLIN, 0};
       listener && poll(&source, 1, -1) > 0 && (source.revents & POLLIN) != 0;) {
    seccomp_notif held{};
    if (looks) {
      planguard::answer_held_change(listener.get(), look);
    } else if (ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &held) == 0) {
      seccomp_notif_resp answer{.id = held.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
      ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
  }
  int status = 0;
  return waitpid(command, &status, 0) == command && status == 0 ? 0 : 1;
}
