#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>

#include "policy/base/text.hpp"
#include "watch/os/claim.hpp"
#include "watch/os/disk.hpp"
#include "watch/os/file_events.hpp"
#include "watch/os/open_file.hpp"
#include "watch/os/system.hpp"

namespace planguard {

std::optional<DatedInfo> dated_info(const std::string& path, bool follow_link) {
  struct stat status {};
  if ((follow_link ? stat : lstat)(path.c_str(), &status) != 0) {
    return errno == ENOENT || errno == ENOTDIR ? std::nullopt : throw system_failure("look at", path);
  }
#ifdef __APPLE__
  return DatedInfo{info_from(status), nanoseconds_of(status.st_birthtimespec)};
#elif defined(STATX_BTIME)
  // So that the tests of this back end on Linux meet birth times, as they would on macOS.
  struct statx birth {};
  statx(AT_FDCWD, path.c_str(), follow_link ? 0 : AT_SYMLINK_NOFOLLOW, STATX_BTIME, &birth);
  return DatedInfo{info_from(status), nanoseconds_of({birth.stx_btime.tv_sec, birth.stx_btime.tv_nsec})};
#else
  return DatedInfo{info_from(status)};
#endif
}

bool has_room(const std::string& folder, size_t bytes) {
  struct statvfs space {};
  return statvfs(folder.c_str(), &space) != 0 || uint64_t{space.f_bavail} * space.f_frsize >= bytes;
}

bool rename_unless_taken(const std::string& from, const std::string& to) {
  return link(from.c_str(), to.c_str()) == 0;
}

bool flush_to_disk(const Fd& file) {
#ifdef F_FULLFSYNC
  // On macOS, fsync stops at the drive's cache. Not every file system there knows this request.
  if (fcntl(file.get(), F_FULLFSYNC) == 0) {
    return true;
  }
#endif
  return fsync(file.get()) == 0;
}

Fd nameless_file() {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  return file ? Fd(fcntl(fileno(file.get()), F_DUPFD_CLOEXEC, 0)) : Fd();
}

/// Only a lock on a whole file passes to a child, so the numbers share a bounded set of files.
Fd claim_number(const std::string& path, int64_t number) {
  constexpr int k_files = 61;
  Fd file = open_to_update(fmt::format("{}.{}", path, number % k_files));
  return try_lock_file(file) ? std::move(file) : Fd();
}

Writers writers_of(const std::string& /*path*/) {
  return Writers::unknown;
}

}  // namespace planguard
