#include "guard/sandbox/linux/descriptors.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <vector>

#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

std::vector<int> open_descriptors() {
  DIR* listing = opendir("/proc/self/fd");
  if (listing == nullptr) {
    // Without /proc there is no telling what they are, so the command gets none.
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    return {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  }
  std::vector<int> descriptors;
  while (const dirent* entry = readdir(listing)) {
    if (const auto number = parse_integer(entry->d_name); number && *number != dirfd(listing)) {
      descriptors.push_back(static_cast<int>(*number));
    }
  }
  closedir(listing);
  return descriptors;
}

void reopen(int descriptor, const std::string& path) {
  Fd fresh(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!fresh) {
    fresh = Fd(open("/dev/null", O_RDONLY | O_CLOEXEC));
  }
  lseek(fresh.get(), lseek(descriptor, 0, SEEK_CUR), SEEK_SET);
  if (dup2(fresh.get(), descriptor) < 0) {
    throw system_failure("reopen", path);
  }
}

}  // namespace

std::string target_of_link(const std::string& link) {
  std::array<char, PATH_MAX> path;
  const ssize_t length = readlink(link.c_str(), path.data(), path.size());
  return length > 0 ? std::string(path.data(), length) : std::string();
}

std::string path_of_descriptor(int descriptor) {
  return target_of_link(fmt::format("/proc/self/fd/{}", descriptor));
}

std::pair<Fd, Fd> open_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw system_failure("make", "a pipe");
  }
  return {Fd(ends[0]), Fd(ends[1])};
}

void let_go_of_inherited_descriptors(int spared) {
  const Fd nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const int descriptor : open_descriptors()) {
    // This program's own are all marked to close when it runs another.
    if (descriptor != spared && fcntl(descriptor, F_GETFD) == 0) {
      descriptor > STDERR_FILENO ? close(descriptor) : dup2(nothing.get(), descriptor);
    }
  }
}

void reopen_inherited_descriptors(const Boundary& boundary) {
  for (const int descriptor : open_descriptors()) {
    struct stat info {};
    if (fcntl(descriptor, F_GETFD) != 0 || fstat(descriptor, &info) != 0 ||
        !(S_ISDIR(info.st_mode) || (S_ISREG(info.st_mode) && info.st_nlink > 0))) {
      continue;
    }
    const bool output = (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) &&
                        (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    if (output) {
      continue;
    }
    // From any folder, ".." leads to the project.
    if (const std::string path = path_of_descriptor(descriptor);
        S_ISDIR(info.st_mode) || boundary.is_guarded(path)) {
      reopen(descriptor, path);
    }
  }
}

}  // namespace planguard
