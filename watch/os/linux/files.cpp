#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "watch/os/claim.hpp"
#include "watch/os/disk.hpp"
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

std::optional<DatedInfo> dated_info(const std::string& path, bool follow_link) {
  struct statx found {};
  if (statx(AT_FDCWD, path.c_str(), follow_link ? 0 : AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME,
            &found) != 0) {
    return errno == ENOENT || errno == ENOTDIR ? std::nullopt : throw system_failure("look at", path);
  }
  const auto time_of = [](const statx_timestamp& time) { return timespec{time.tv_sec, time.tv_nsec}; };
  struct stat status {};
  status.st_dev = makedev(found.stx_dev_major, found.stx_dev_minor);
  status.st_ino = found.stx_ino;
  status.st_mode = found.stx_mode;
  status.st_nlink = found.stx_nlink;
  status.st_uid = found.stx_uid;
  status.st_gid = found.stx_gid;
  status.st_size = static_cast<off_t>(found.stx_size);
  status.st_mtim = time_of(found.stx_mtime);
  status.st_ctim = time_of(found.stx_ctime);
  return DatedInfo{info_from(status),
                   (found.stx_mask & STATX_BTIME) != 0 ? nanoseconds_of(time_of(found.stx_btime)) : 0};
}

bool has_room(const std::string& folder, size_t bytes) {
  // Free blocks alone would say nothing of quotas, inodes, or the blocks that are kept for root.
  const Fd probe(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  const int error = probe ? posix_fallocate(probe.get(), 0, static_cast<off_t>(bytes)) : errno;
  return error != ENOSPC && error != EDQUOT;
}

bool rename_unless_taken(const std::string& from, const std::string& to) {
  // Network file systems lack RENAME_NOREPLACE.
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0 ||
         (errno == EINVAL && link(from.c_str(), to.c_str()) == 0);
}

bool flush_to_disk(const Fd& file) {
  return fsync(file.get()) == 0;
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
