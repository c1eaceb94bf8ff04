#include "guard/sandbox/linux/change_listener.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "guard/sandbox/linux/change_filter.hpp"
#include "guard/sandbox/linux/held_process.hpp"

namespace planguard {
namespace {

/// From Linux 6.6 on, hands the processor straight to the keeper and back. Newer than the headers.
constexpr unsigned long k_set_listener_flags = _IOW('!', 4, uint64_t);
constexpr unsigned long k_wake_on_same_processor = 1;

/// Nothing if the call changes no file that has a name. Throws where that cannot be told.
std::optional<HeldChange> read_change(const seccomp_notif& held, const ChangingCall& call) {
  const HeldProcess process(static_cast<int>(held.pid));
  const auto argument = [&](char letter, uint64_t absent) {
    const size_t index = call.arguments.find(letter);
    return index == std::string_view::npos ? absent : held.data.args[index];
  };
  const auto path = [&](char folder, char name) {
    return process.path_at(static_cast<int>(argument(folder, AT_FDCWD)), argument(name, 0));
  };
  const open_how how = argument('h', 0) != 0
                           ? process.opening_at(argument('h', 0))
                           : open_how{.flags = argument('o', O_CREAT), .mode = argument('m', ACCESSPERMS)};
  HeldChange change{.kind = call.kind,
                    .process = static_cast<int>(held.pid),
                    .owner_only = (how.mode & (S_IRWXG | S_IRWXO)) == 0};
  if (call.kind == HeldChange::Kind::write) {
    if ((how.flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == 0 || (how.flags & O_TMPFILE) == O_TMPFILE) {
      return std::nullopt;
    }
    change.kind = (how.flags & O_CREAT) != 0 ? call.kind : HeldChange::Kind::alter;
    change.exclusive = (how.flags & O_EXCL) != 0;
    change.reads = (how.flags & O_ACCMODE) == O_RDWR;
  } else if (call.kind == HeldChange::Kind::remove && (argument('f', 0) & AT_REMOVEDIR) != 0) {
    change.kind = HeldChange::Kind::remove_folder;
  } else if (call.kind == HeldChange::Kind::move && (argument('f', 0) & RENAME_EXCHANGE) != 0) {
    change.kind = HeldChange::Kind::exchange;
  } else if (call.kind == HeldChange::Kind::move) {
    change.replaces_nothing = (argument('f', 0) & RENAME_NOREPLACE) != 0;
  }
  change.path = (how.resolve & RESOLVE_IN_ROOT) != 0
                    ? process.path_in_root(static_cast<int>(argument('d', 0)), argument('p', 0))
                    : path('d', 'p');
  if (call.arguments.find('P') != std::string_view::npos) {
    // Through /proc even a file without a name can be looked at.
    const bool by_descriptor = process.text_at(argument('P', 0)) == "";
    change.source =
        by_descriptor ? process.link_to(static_cast<int>(argument('D', AT_FDCWD))) : path('D', 'P');
  }
  return change.path.starts_with('/') ? std::optional(std::move(change)) : std::nullopt;
}

}  // namespace

int hold_changes_for_keeper(DescriptorChannel& channel) {
  const Fd listener = hold_changes();
  const int error = listener ? 0 : errno;
  channel.send(listener);
  return error;
}

Fd receive_listener(DescriptorChannel& channel) {
  Fd listener = channel.receive(true);
  ioctl(listener.get(), k_set_listener_flags, k_wake_on_same_processor);
  return listener;
}

void answer_held_change(int listener, const std::function<bool(const HeldChange&)>& permits) {
  seccomp_notif held{};
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &held) != 0) {
    return;  // Its caller was interrupted.
  }
  seccomp_notif_resp answer{.id = held.id, .error = -EACCES};
  try {
    if (const ChangingCall* call = changing_call(held.data)) {
      if (const auto change = read_change(held, *call); !change || permits(*change)) {
        answer = {.id = held.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
      }
    }
  } catch (const std::exception&) {
    answer.error = -EPERM;
  }
  ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}

}  // namespace planguard
