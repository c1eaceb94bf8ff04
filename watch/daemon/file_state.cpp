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
FileState state_of_file(const std::string& path) {
  FileState state{.stamp = file_stamp(path)};
  struct stat info {};
  if (state.stamp && lstat(path.c_str(), &info) == 0 && S_ISREG(info.st_mode)) {
    state.empty = info.st_size == 0;
    state.age =
        Milliseconds(std::abs(now_ms() - info.st_mtim.tv_sec * 1000 - info.st_mtim.tv_nsec / 1'000'000));
    state.writer = writers_of(path);
  }
  return state;
}

}  // namespace planguard
