#include "watch/os/disk.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

DiskEntry::Kind entry_kind(mode_t mode) {
  switch (mode & S_IFMT) {
    case S_IFREG:
      return DiskEntry::Kind::file;
    case S_IFDIR:
      return DiskEntry::Kind::folder;
    case S_IFLNK:
      return DiskEntry::Kind::link;
    default:
      return DiskEntry::Kind::other;
  }
}

std::string exact_time(const statx_timestamp& time) {
  return fmt::format("{}.{}", time.tv_sec, time.tv_nsec);
}

}  // namespace

std::optional<Fd> try_to_lock_folder(const std::string& folder) {
  Fd descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (descriptor && flock(descriptor.get(), LOCK_EX | LOCK_NB) == 0) {
    return descriptor;
  }
  return errno == EWOULDBLOCK ? std::nullopt : throw system_failure("lock", folder);
}

void make_empty_private_file(const std::string& path) {
  if (!Fd(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600))) {
    throw system_failure("create", path);
  }
}

bool rename_if_present(const std::string& from, const std::string& to) {
  return std::rename(from.c_str(), to.c_str()) == 0 ||
         (errno == ENOENT ? false : throw system_failure("rename", from));
}

bool remove_if_present(const std::string& path) {
  return unlink(path.c_str()) == 0 || (errno == ENOENT ? false : throw system_failure("delete", path));
}

void sync_to_disk(const std::string& path) {
  const Fd descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!descriptor || (fsync(descriptor.get()) != 0 && errno != EINVAL)) {
    throw system_failure("sync", path);
  }
}

bool has_room(const std::string& folder, size_t bytes) {
  // Free blocks alone would say nothing of quotas, inodes, or the blocks that are kept for root.
  const Fd probe(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  const int error = probe ? posix_fallocate(probe.get(), 0, static_cast<off_t>(bytes)) : errno;
  return error != ENOSPC && error != EDQUOT;
}

bool permissions_allow_writing(const std::string& path) {
  return access(path.c_str(), W_OK) == 0 || (errno != EACCES && errno != EPERM);
}

std::optional<DiskEntry> disk_entry(const std::string& path, Links links) {
  struct statx info {};
  if (statx(AT_FDCWD, path.c_str(), links == Links::keep ? AT_SYMLINK_NOFOLLOW : 0,
            STATX_BASIC_STATS | STATX_BTIME, &info) != 0) {
    return errno == ENOENT || errno == ENOTDIR ? std::nullopt : throw system_failure("look at", path);
  }
  const bool has_birth = (info.stx_mask & STATX_BTIME) != 0 && info.stx_btime.tv_sec != 0;
  const int64_t tick_ms = info.stx_ctime.tv_nsec == 0 ? 2000 : 20;
  return DiskEntry{
      .kind = entry_kind(info.stx_mode),
      .size = info.stx_size,
      .identity = has_birth ? fmt::format("{}:{}", info.stx_ino, exact_time(info.stx_btime)) : "",
      .modified = info.stx_mtime.tv_nsec == 0 ? "" : exact_time(info.stx_mtime),
      .stamp = fmt::format("{}:{}:{}:{}", info.stx_ino, info.stx_size, exact_time(info.stx_mtime),
                           exact_time(info.stx_ctime)),
      .settled = now_ms() - (info.stx_ctime.tv_sec * 1000 + info.stx_ctime.tv_nsec / 1000000) > tick_ms};
}

}  // namespace planguard
