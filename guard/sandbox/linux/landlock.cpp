#include "guard/sandbox/linux/landlock.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "watch/os/file.hpp"

namespace planguard {
namespace {

// Older headers lack these two.
constexpr uint64_t k_refer = uint64_t{1} << 13;
constexpr uint64_t k_truncate = uint64_t{1} << 14;

constexpr uint64_t k_file_rights = LANDLOCK_ACCESS_FS_WRITE_FILE | k_truncate;
/// Granted nowhere: a device made in the temp directory would open the disk beneath the project.
constexpr uint64_t k_device_rights = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;
constexpr uint64_t k_folder_rights = k_file_rights | k_refer | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                                     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                     LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
                                     LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_SYM;

uint64_t handled_rights() {
  const uint64_t unknown =
      (landlock_abi() < 2 ? k_refer : 0) | (landlock_abi() < k_abi_with_truncation ? k_truncate : 0);
  return (k_folder_rights | k_device_rights) & ~unknown;
}

/// A place that is absent, or that Landlock does not govern, such as a pipe, needs no rule.
void grant(const Fd& ruleset, int place, uint64_t rights) {
  struct stat info {};
  if (fstat(place, &info) == 0) {
    const uint64_t fitting = S_ISDIR(info.st_mode) ? rights : k_file_rights;
    const landlock_path_beneath_attr rule{fitting & handled_rights(), place};
    syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  }
}

void grant(const Fd& ruleset, const char* path, uint64_t rights) {
  grant(ruleset, Fd(open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC)).get(), rights);
}

}  // namespace

int landlock_abi() {
  static const int abi =
      std::max<int>(0, syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION));
  return abi;
}

void restrict_writes_to(const std::vector<std::string>& writable) {
  const landlock_ruleset_attr handled{handled_rights()};
  const Fd ruleset(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (!ruleset) {
    throw system_failure("make", "a Landlock ruleset");
  }
  // The streams are open already; the rule lets `> /dev/stderr` open them again.
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (stream != ruleset.get() && (fcntl(stream, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      grant(ruleset, stream, k_file_rights);
    }
  }
  for (const char* device : {"/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts"}) {
    grant(ruleset, device, k_file_rights);
  }
  for (const std::string& path : writable) {
    grant(ruleset, path.c_str(), k_folder_rights);
  }
  if (syscall(SYS_landlock_restrict_self, ruleset.get(), 0) != 0) {
    throw system_failure("apply", "the Landlock ruleset");
  }
}

}  // namespace planguard
