#include "watch/os/disk.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/open_file.hpp"
#include "watch/os/system.hpp"

namespace planguard {
namespace {

DiskEntry::Kind entry_kind(FileKind kind) {
  switch (kind) {
    case FileKind::regular:
      return DiskEntry::Kind::file;
    case FileKind::directory:
      return DiskEntry::Kind::folder;
    case FileKind::link:
      return DiskEntry::Kind::link;
    default:
      return DiskEntry::Kind::other;
  }
}

constexpr int64_t k_nanoseconds = 1'000'000'000;

std::string exact_time(int64_t ns) {
  return fmt::format("{}.{}", ns / k_nanoseconds, ns % k_nanoseconds);
}

}  // namespace

std::optional<Fd> try_to_lock_folder(const std::string& folder) {
  Fd descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!descriptor) {
    throw system_failure("lock", folder);
  }
  return try_lock_file(descriptor) ? std::optional(std::move(descriptor)) : std::nullopt;
}

void make_empty_private_file(const std::string& path) {
  if (!Fd(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600))) {
    throw system_failure("create", path);
  }
}

void sync_to_disk(const std::string& path) {
  const Fd descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!descriptor || (!flush_to_disk(descriptor) && errno != EINVAL)) {
    throw system_failure("sync", path);
  }
}

bool permissions_allow_writing(const std::string& path) {
  return access(path.c_str(), W_OK) == 0 || (errno != EACCES && errno != EPERM);
}

bool has_settled(int64_t changed_ns) {
  const int64_t tick_ms = changed_ns % k_nanoseconds == 0 ? 2000 : 20;
  return now_ms() - changed_ns / 1'000'000 > tick_ms;
}

std::optional<DiskEntry> disk_entry(const std::string& path, Links links) {
  const std::optional<DatedInfo> dated = dated_info(path, links == Links::follow);
  if (!dated) {
    return std::nullopt;
  }
  const FileInfo& info = dated->info;
  return DiskEntry{.kind = entry_kind(info.kind),
                   .size = info.size,
                   .identity = dated->born_ns >= k_nanoseconds
                                   ? fmt::format("{}:{}", info.identity.inode, exact_time(dated->born_ns))
                                   : "",
                   .modified = info.modified_ns % k_nanoseconds == 0 ? "" : exact_time(info.modified_ns),
                   .stamp = fmt::format("{}:{}:{}:{}", info.identity.inode, info.size,
                                        exact_time(info.modified_ns), exact_time(info.changed_ns)),
                   .settled = has_settled(info.changed_ns),
                   .made = (dated->born_ns >= k_nanoseconds ? dated->born_ns : info.changed_ns) / 1'000'000};
}

}  // namespace planguard
