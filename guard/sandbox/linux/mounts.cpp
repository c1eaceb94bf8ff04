#include "guard/sandbox/linux/mounts.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <climits>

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

bool enter_mount_namespace() {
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

bool change_all_mounts(mount_attr change) {
  return mount_setattr(AT_FDCWD, "/", AT_RECURSIVE, &change, sizeof change) == 0;
}

}  // namespace

bool mount_read_only(const std::vector<std::string>& writable) {
  if (!enter_mount_namespace() || !change_all_mounts({.propagation = MS_SLAVE})) {
    return false;
  }
  std::vector<Fd> copies;
  for (const std::string& path : writable) {
    constexpr unsigned k_flags = OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE | AT_SYMLINK_NOFOLLOW;
    if (!copies.emplace_back(open_tree(AT_FDCWD, path.c_str(), k_flags))) {
      return false;
    }
  }
  if (!change_all_mounts({.attr_set = MOUNT_ATTR_RDONLY})) {
    return false;
  }
  for (size_t index = 0; index < writable.size(); ++index) {
    if (move_mount(copies[index].get(), "", AT_FDCWD, writable[index].c_str(), MOVE_MOUNT_F_EMPTY_PATH) !=
        0) {
      throw system_failure("mount", writable[index]);
    }
  }
  // The working directory may lie beneath one of the new mounts. If it cannot be entered again, it stays
  // read-only.
  std::array<char, PATH_MAX> here{};
  [[maybe_unused]] const bool entered =
      getcwd(here.data(), here.size()) != nullptr && chdir(here.data()) == 0;
  return true;
}

void drop_privileges() {
  // What root needs to read every file and to behave as usual in the temp directory.
  constexpr uint32_t k_kept = 1U << CAP_CHOWN | 1U << CAP_DAC_OVERRIDE | 1U << CAP_FOWNER | 1U << CAP_FSETID |
                              1U << CAP_KILL | 1U << CAP_SETGID | 1U << CAP_SETUID |
                              1U << CAP_NET_BIND_SERVICE | 1U << CAP_NET_RAW;
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  if (syscall(SYS_capget, &header, sets.data()) != 0) {
    throw system_failure("read", "this process's capabilities");
  }
  sets = {{{sets[0].effective & k_kept, sets[0].permitted & k_kept, 0}}};
  // With no_new_privs, not even root regains a capability by running a program.
  if (syscall(SYS_capset, &header, sets.data()) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
    throw system_failure("drop", "this process's privileges");
  }
}

}  // namespace planguard
