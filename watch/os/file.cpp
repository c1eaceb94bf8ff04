#include "watch/os/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file_info.hpp"

namespace planguard {
namespace {

std::string_view cure_for(int error) {
  switch (error) {
    case ENOSPC:
    case EDQUOT:
      return ". Free some disk space and try again";
    case EACCES:
    case EPERM:
    case EROFS:
      return ". Check its owner and permissions; a planning agent's shell is read-only";
    default:
      return "";
  }
}

Error too_large(std::string_view what, size_t limit) {
  return {ErrorCode::limit,
          fmt::format("{} is larger than the limit of {}. Make it smaller", what, size_in_words(limit))};
}

bool becomes_readable(int descriptor, std::optional<Instant> deadline) {
  pollfd wanted{descriptor, POLLIN, 0};
  const auto left =
      deadline ? std::chrono::ceil<std::chrono::milliseconds>(*deadline - instant_now()).count() : -1;
  return (!deadline || left > 0) && poll(&wanted, 1, static_cast<int>(left)) != 0;
}

}  // namespace

Fd& Fd::operator=(Fd&& other) noexcept {
  std::swap(m_descriptor, other.m_descriptor);
  return *this;
}

Fd::~Fd() {
  if (m_descriptor >= 0) {
    close(m_descriptor);
  }
}

Error system_failure(std::string_view action, std::string_view path) {
  const int error = errno;
  return {error == ENOENT ? ErrorCode::not_found : ErrorCode::storage,
          fmt::format("cannot {} {}: {}{}", action, path, std::strerror(error), cure_for(error))};
}

bool path_exists(const std::string& path) {
  return entry_info(path).has_value();
}

bool is_directory(const std::string& path) {
  struct stat info {};
  return stat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode);
}

bool is_regular_file(const std::string& path) {
  struct stat info {};
  return stat(path.c_str(), &info) == 0 && S_ISREG(info.st_mode);
}

void make_directories(const std::string& path, mode_t mode) {
  if (is_directory(path)) {
    return;
  }
  if (const std::string parent(parent_of(path)); parent != path) {
    make_directories(parent, mode);
  }
  if (mkdir(path.c_str(), mode) != 0 && !(errno == EEXIST && is_directory(path))) {
    throw system_failure("create the folder", path);
  }
}

std::string_view read_some(int descriptor, std::span<char> buffer, std::string_view what) {
  ssize_t count = 0;
  while ((count = read(descriptor, buffer.data(), buffer.size())) < 0) {
    if (errno != EINTR) {
      throw system_failure("read", what);
    }
  }
  return {buffer.data(), static_cast<size_t>(count)};
}

std::string read_stream(int descriptor, size_t limit, std::string_view what,
                        std::optional<std::chrono::milliseconds> patience) {
  const auto deadline = patience ? std::optional(instant_now() + *patience) : std::nullopt;
  std::string bytes;
  std::array<char, 16384> chunk;  // Not cleared: pages that are never read into are never touched.
  for (bool must_wait = deadline.has_value();;) {
    if (must_wait && !becomes_readable(descriptor, deadline)) {
      throw Error(ErrorCode::limit,
                  fmt::format("{} did not end within the limit of {} ms. Send it whole, then close it", what,
                              patience->count()));
    }
    const ssize_t count = read(descriptor, chunk.data(), chunk.size());
    if (count == 0) {
      return bytes;
    }
    if (count < 0 && errno != EINTR && errno != EAGAIN) {
      throw system_failure("read", what);
    }
    must_wait = must_wait || count < 0;
    const size_t arrived = std::max<ssize_t>(count, 0);
    if (bytes.size() + arrived > limit) {
      throw too_large(what, limit);
    }
    // Growing by doubling would copy a large input again and again. Pages that stay unused cost nothing.
    if (bytes.size() + arrived > 16 * chunk.size()) {
      bytes.reserve(std::min(limit, k_max_hook_input));
    }
    bytes.append(chunk.data(), arrived);
  }
}

std::optional<std::string> read_file(const std::string& path, size_t limit) {
  // O_NONBLOCK, because opening a FIFO would wait for a writer.
  const Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) {
    return std::nullopt;
  }
  struct stat info {};
  if (!file || fstat(file.get(), &info) != 0) {
    throw system_failure("read", path);
  }
  if (!S_ISREG(info.st_mode)) {
    throw Error(ErrorCode::invalid_argument, path + " is not a regular file. Put one in its place");
  }
  if (static_cast<size_t>(info.st_size) > limit) {
    throw too_large(path, limit);
  }
  return read_stream(file.get(), limit, path);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd wanted{descriptor, POLLOUT, 0};
      poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace planguard
