#include "guard/sandbox/linux/call_filter.hpp"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/fsverity.h>
#include <seccomp.h>

#include <array>
#include <cerrno>
#include <memory>

#include "guard/sandbox/linux/landlock.hpp"

namespace planguard {
namespace {

// Newer than the headers, and the same on every common architecture.
constexpr int k_fchmodat2 = 452;
constexpr int k_setxattrat = 463;
constexpr int k_removexattrat = 466;
constexpr int k_file_setattr = 469;

constexpr FileCall by_path(int number) {
  return {.number = number, .path = 0};
}
constexpr FileCall by_link(int number) {
  return {.number = number, .path = 0, .follows_links = false};
}
constexpr FileCall by_descriptor(int number) {
  return {.number = number, .descriptor = 0};
}
constexpr FileCall by_both(int number, int flags = k_no_argument) {
  return {number, 0, 1, flags};
}

constexpr auto k_file_calls = std::to_array<FileCall>({
    by_path(SCMP_SYS(chmod)),
    by_descriptor(SCMP_SYS(fchmod)),
    by_both(SCMP_SYS(fchmodat)),
    by_both(k_fchmodat2, 3),
    by_path(SCMP_SYS(chown)),
    by_path(SCMP_SYS(chown32)),
    by_link(SCMP_SYS(lchown)),
    by_link(SCMP_SYS(lchown32)),
    by_descriptor(SCMP_SYS(fchown)),
    by_descriptor(SCMP_SYS(fchown32)),
    by_both(SCMP_SYS(fchownat), 4),
    by_path(SCMP_SYS(utime)),
    by_path(SCMP_SYS(utimes)),
    by_both(SCMP_SYS(futimesat)),
    by_both(SCMP_SYS(utimensat), 3),
    by_both(SCMP_SYS(utimensat_time64), 3),
    by_path(SCMP_SYS(setxattr)),
    by_link(SCMP_SYS(lsetxattr)),
    by_descriptor(SCMP_SYS(fsetxattr)),
    by_both(k_setxattrat, 2),
    by_path(SCMP_SYS(removexattr)),
    by_link(SCMP_SYS(lremovexattr)),
    by_descriptor(SCMP_SYS(fremovexattr)),
    by_both(k_removexattrat, 2),
    by_both(k_file_setattr, 4),
    by_path(SCMP_SYS(truncate)),
    by_path(SCMP_SYS(truncate64)),
    by_descriptor(SCMP_SYS(ioctl)),
});

/// The requests of `ioctl` that change a file through a descriptor that is open for reading. The last is
/// ext4's own number for FS_IOC_SETVERSION.
constexpr auto k_changing_requests =
    std::to_array<uint32_t>({FS_IOC_SETFLAGS, FS_IOC32_SETFLAGS, FS_IOC_FSSETXATTR, FS_IOC_SETVERSION,
                             FS_IOC_SET_ENCRYPTION_POLICY, FS_IOC_ENABLE_VERITY, _IOW('f', 4, long)});

scmp_arg_cmp masked(unsigned argument, uint64_t mask, uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

/// Calls of another architecture have other numbers, so libseccomp ends a program that makes one.
class Filter {
 public:
  /// `action` meets each of the file calls.
  explicit Filter(uint32_t action) {
    for (const FileCall& call : k_file_calls) {
      if (call.number == SCMP_SYS(ioctl)) {
        for (const uint32_t request : k_changing_requests) {
          add(action, call.number, {masked(1, UINT32_MAX, request)});
        }
      } else if (call.number == SCMP_SYS(utimensat) && action != SCMP_ACT_NOTIFY) {
        add(action, call.number, {{1, SCMP_CMP_NE, 0, 0}});
      } else {
        add(action, call.number);
      }
    }
    // A ring sets attributes without a system call. Programs fall back to plain calls where it is absent.
    add(SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(io_uring_setup));
    if (landlock_abi() < k_abi_with_truncation) {
      refuse_truncating_opens();
    }
  }

  bool load() { return seccomp_load(m_context.get()) == 0; }
  Fd listener() const { return Fd(seccomp_notify_fd(m_context.get())); }

 private:
  void add(uint32_t action, int call, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    if (call >= 0 &&
        seccomp_rule_add_array(m_context.get(), action, call, conditions.size(), conditions.begin()) != 0) {
      throw Error(ErrorCode::internal, "cannot build the seccomp filter of the confined shell");
    }
  }

  /// Linux honours O_TRUNC even where the file is not opened for writing.
  void refuse_truncating_opens() {
    for (const int access : {O_RDONLY, O_ACCMODE}) {
      add(SCMP_ACT_ERRNO(EACCES), SCMP_SYS(open), {masked(1, O_ACCMODE | O_TRUNC, access | O_TRUNC)});
      add(SCMP_ACT_ERRNO(EACCES), SCMP_SYS(openat), {masked(2, O_ACCMODE | O_TRUNC, access | O_TRUNC)});
    }
    add(SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(openat2));  // A filter cannot see its flags.
  }

  std::unique_ptr<void, void (*)(void*)> m_context{seccomp_init(SCMP_ACT_ALLOW), seccomp_release};
};

}  // namespace

std::span<const FileCall> file_calls() {
  return k_file_calls;
}

Fd hold_file_calls() {
  Filter filter(SCMP_ACT_NOTIFY);
  return filter.load() ? filter.listener() : Fd();
}

void refuse_file_calls() {
  if (!Filter(SCMP_ACT_ERRNO(EPERM)).load()) {
    throw Error(ErrorCode::denied,
                "cannot confine the command: this system permits neither a mount namespace nor a seccomp "
                "filter. Permit one of them, or set `shell.confine: off` in your user policy");
  }
}

}  // namespace planguard
