#include "watch/daemon/file_state.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

#include <cerrno>
#include <csignal>

#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/record.hpp"

namespace planguard {
namespace {

#ifdef __linux__
/// Network file systems answer EAGAIN also when the server has not delegated the file to this machine.
bool is_on_network(const Fd& file) {
  struct statfs info {};
  return fstatfs(file.get(), &info) != 0 || info.f_type == NFS_SUPER_MAGIC ||
         info.f_type == CIFS_SUPER_MAGIC || info.f_type == SMB2_SUPER_MAGIC;
}
#endif

/// The kernel refuses a read lease while anyone has the file open for writing. That works without having seen
/// the writer's events, so also at start-up and after an overflow. Closing the file ends the lease at once.
FileState::Writer writer_of([[maybe_unused]] const std::string& path) {
#ifdef __linux__
  const Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC));
  // A writer that arrives during the lease raises a signal here. SIGIO would kill; SIGURG is ignored.
  if (file && fcntl(file.get(), F_SETSIG, SIGURG) == 0) {
    if (fcntl(file.get(), F_SETLEASE, F_RDLCK) == 0) {
      return FileState::Writer::none;
    }
    if (errno == EAGAIN && !is_on_network(file)) {
      return FileState::Writer::present;
    }
  }
#endif
  return FileState::Writer::unknown;
}

}  // namespace

FileState state_of_file(const std::string& path) {
  FileState state{.stamp = file_stamp(path)};
  struct stat info {};
  if (state.stamp && lstat(path.c_str(), &info) == 0 && S_ISREG(info.st_mode)) {
    state.empty = info.st_size == 0;
    state.age =
        Milliseconds(std::abs(now_ms() - info.st_mtim.tv_sec * 1000 - info.st_mtim.tv_nsec / 1'000'000));
    state.writer = writer_of(path);
  }
  return state;
}

std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0) {
    return std::nullopt;
  }
  return FileIdentity{info.st_dev, info.st_ino};
}

}  // namespace planguard
