#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "watch/os/claim.hpp"
#include "watch/os/file_events.hpp"
#include "watch/os/open_file.hpp"
#include "watch/os/system.hpp"

namespace planguard {
namespace {

/// Network file systems answer EAGAIN also when the server has not delegated the file to this machine.
bool is_on_network(const Fd& file) {
  struct statfs info {};
  return fstatfs(file.get(), &info) != 0 || info.f_type == NFS_SUPER_MAGIC ||
         info.f_type == CIFS_SUPER_MAGIC || info.f_type == SMB2_SUPER_MAGIC;
}

}  // namespace

bool rename_unless_taken(const std::string& from, const std::string& to) {
  // Network file systems lack RENAME_NOREPLACE.
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0 ||
         (errno == EINVAL && link(from.c_str(), to.c_str()) == 0);
}

Fd nameless_file() {
  return Fd(memfd_create("planguard", MFD_CLOEXEC));
}

Fd claim_number(const std::string& path, int64_t number) {
  Fd file = open_to_update(path);
  struct flock range {
    .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = number, .l_len = 1
  };
  if (fcntl(file.get(), F_OFD_SETLK, &range) == 0) {
    return file;
  }
  return errno == EAGAIN || errno == EACCES ? Fd() : throw system_failure("lock", path);
}

/// The kernel refuses a read lease while anyone has the file open for writing. That works without having seen
/// the writer's events, so also at start-up and after an overflow. Closing the file ends the lease at once.
Writers writers_of(const std::string& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC));
  // A writer that arrives during the lease raises a signal here. SIGIO would kill; SIGURG is ignored.
  if (file && fcntl(file.get(), F_SETSIG, SIGURG) == 0) {
    if (fcntl(file.get(), F_SETLEASE, F_RDLCK) == 0) {
      return Writers::none;
    }
    if (errno == EAGAIN && !is_on_network(file)) {
      return Writers::present;
    }
  }
  return Writers::unknown;
}

}  // namespace planguard
