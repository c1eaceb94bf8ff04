#include "guard/sandbox/enclosure.hpp"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "guard/sandbox/confine.hpp"
#include "guard/sandbox/linux/call_filter.hpp"
#include "guard/sandbox/linux/descriptors.hpp"
#include "guard/sandbox/linux/landlock.hpp"
#include "guard/sandbox/linux/mounts.hpp"
#include "guard/sandbox/linux/supervisor.hpp"
#include "watch/os/argv.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

constexpr int k_trial_failed = 100;

MetadataGuard guard_by_seccomp(const Boundary& boundary) {
  if (Fd listener = hold_file_calls()) {
    continue_under_supervision(std::move(listener), boundary);
    return MetadataGuard::supervisor;
  }
  refuse_file_calls();
  return MetadataGuard::filter;
}

void announce_temp_folder(const std::string& folder) {
  setenv("TMPDIR", folder.c_str(), 1);
  setenv("TMPPREFIX", (folder + "/zsh").c_str(), 1);  // Where zsh keeps here-documents.
  for (const char* synonym : {"TMP", "TEMP"}) {
    if (environment_variable(synonym)) {
      setenv(synonym, folder.c_str(), 1);
    }
  }
}

}  // namespace

MetadataGuard enclose(const Boundary& boundary) {
  const bool mounted = mount_read_only(boundary.writable);
  reopen_inherited_descriptors(boundary);
  drop_privileges();
  const MetadataGuard guard = mounted ? MetadataGuard::mounts : guard_by_seccomp(boundary);
  // Last, so that a supervisor stays outside, where the command cannot trace it.
  restrict_writes_to(boundary.writable);
  setenv(k_confined_variable, "1", 1);
  if (!boundary.private_temp.empty()) {
    announce_temp_folder(boundary.private_temp);
  }
  return guard;
}

std::optional<MetadataGuard> try_enclosing(const Boundary& boundary) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      _exit(static_cast<int>(enclose(boundary)));
    } catch (const std::exception&) {
      _exit(k_trial_failed);
    }
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status) ||
      WEXITSTATUS(status) == k_trial_failed) {
    return std::nullopt;
  }
  return static_cast<MetadataGuard>(WEXITSTATUS(status));
}

int become(const std::vector<std::string>& words) {
  const std::vector<char*> argv = argv_of(words);
  execvp(argv[0], argv.data());
  return errno;
}

bool is_own_binary(const std::string& path) {
  struct stat other {};
  struct stat self {};
  return stat(path.c_str(), &other) == 0 && stat("/proc/self/exe", &self) == 0 &&
         other.st_dev == self.st_dev && other.st_ino == self.st_ino;
}

}  // namespace planguard
