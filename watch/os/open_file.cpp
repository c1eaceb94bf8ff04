#include "watch/os/open_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace planguard {
namespace {

constexpr int k_always = O_NONBLOCK | O_NOCTTY | O_CLOEXEC;

Fd open_or_create(const std::string& path, int flags) {
  Fd file(open(path.c_str(), flags | O_CREAT | k_always, 0600));
  return file ? std::move(file) : throw system_failure("open", path);
}

struct flock range_of_length(int64_t length) {
  struct flock range {};
  range.l_type = F_WRLCK;
  range.l_whence = SEEK_SET;
  range.l_len = length;
  return range;
}

}  // namespace

Fd open_to_read(const std::string& path) {
  Fd file(open(path.c_str(), O_RDONLY | k_always));
  return file || errno == ENOENT || errno == ENOTDIR ? std::move(file) : throw system_failure("read", path);
}

Fd open_to_update(const std::string& path) {
  return open_or_create(path, O_RDWR);
}

Fd open_to_append(const std::string& path) {
  return open_or_create(path, O_WRONLY | O_APPEND | O_NOFOLLOW);
}

std::string read_at(const Fd& file, uint64_t offset, size_t size) {
  std::string bytes(size, '\0');
  size_t done = 0;
  while (done < size) {
    const ssize_t count = pread(file.get(), &bytes[done], size - done, static_cast<off_t>(offset + done));
    if (count == 0) {
      break;
    }
    if (count < 0 && errno != EINTR) {
      throw system_failure("read", "an open file");
    }
    done += std::max<ssize_t>(count, 0);
  }
  bytes.resize(done);
  return bytes;
}

bool write_at(const Fd& file, uint64_t offset, std::string_view bytes) {
  return pwrite(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) ==
         static_cast<ssize_t>(bytes.size());
}

bool resize_file(const Fd& file, uint64_t size) {
  return ftruncate(file.get(), static_cast<off_t>(size)) == 0;
}

void lock_file(const Fd& file) {
  while (flock(file.get(), LOCK_EX) != 0) {
    if (errno != EINTR) {
      throw system_failure("lock", "an open file");
    }
  }
}

bool try_lock_file(const Fd& file) {
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) {
    return true;
  }
  return errno == EWOULDBLOCK ? false : throw system_failure("lock", "an open file");
}

bool try_lock_range(const Fd& file, int64_t length) {
  if (struct flock range = range_of_length(length); fcntl(file.get(), F_SETLK, &range) == 0) {
    return true;
  }
  return errno == EAGAIN || errno == EACCES ? false : throw system_failure("lock", "an open file");
}

std::optional<RangeLock> range_lock_on(const Fd& file) {
  struct flock range = range_of_length(0);
  if (fcntl(file.get(), F_GETLK, &range) != 0) {
    throw system_failure("look at the lock of", "an open file");
  }
  return range.l_type == F_UNLCK ? std::nullopt
                                 : std::optional(RangeLock{std::max(range.l_pid, 0), range.l_len});
}

}  // namespace planguard
