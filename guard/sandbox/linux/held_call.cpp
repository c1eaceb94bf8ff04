#include "guard/sandbox/linux/held_call.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "guard/sandbox/linux/call_filter.hpp"
#include "guard/sandbox/linux/descriptors.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

std::optional<std::string> read_path(const std::string& process_folder, uint64_t address) {
  // Not process_vm_readv, which the sandboxes of some hosts refuse.
  const Fd memory(open((process_folder + "/mem").c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, PATH_MAX> text;
  const ssize_t count = pread(memory.get(), text.data(), text.size(), static_cast<off_t>(address));
  if (count <= 0 || std::memchr(text.data(), '\0', count) == nullptr) {
    return std::nullopt;
  }
  return text.data();
}

/// Some paths lead each process to its own files.
std::string as_seen_by(const std::string& process_folder, const std::string& path) {
  constexpr auto k_own_paths = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"/proc/self/", "/"}, {"/proc/thread-self/", "/"}, {"/dev/fd/", "/fd/"}});
  for (const auto& [prefix, meaning] : k_own_paths) {
    if (path.starts_with(prefix)) {
      return fmt::format("{}{}{}", process_folder, meaning, path.substr(prefix.size()));
    }
  }
  return path;
}

/// The file that the call would change. Sets errno if there is none.
Fd open_target(const seccomp_notif& held, const FileCall& call) {
  const auto argument = [&](int index, uint64_t absent) {
    return index < 0 ? absent : held.data.args[index];
  };
  const std::string process = fmt::format("/proc/{}", held.pid);
  const int descriptor = static_cast<int>(argument(call.descriptor, AT_FDCWD));
  const std::string start =
      descriptor == AT_FDCWD ? process + "/cwd" : fmt::format("{}/fd/{}", process, descriptor);
  const uint64_t address = argument(call.path, 0);
  const auto path = address == 0 ? std::string() : read_path(process, address);
  if (!path) {
    errno = EPERM;
    return Fd();
  }
  if (path->empty()) {
    return Fd(open(start.c_str(), O_PATH | O_CLOEXEC));
  }
  const bool follows = call.follows_links && (argument(call.flags, 0) & AT_SYMLINK_NOFOLLOW) == 0;
  const std::string whole =
      path->starts_with('/') ? as_seen_by(process, *path) : fmt::format("{}/{}", start, *path);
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
