#include <fcntl.h>
#include <unistd.h>
#ifdef __APPLE__
#include <libproc.h>
#include <mach-o/dyld.h>
#else
#include <sys/auxv.h>
#endif

#include <array>
#include <csignal>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/os/process.hpp"
#include "watch/os/system.hpp"

namespace planguard {
namespace {

/// The path that was given to `exec`.
std::string path_as_started() {
#ifdef __APPLE__
  std::array<char, k_max_path> path{};
  uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return path.data();
#else
  return reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
#endif
}

std::vector<int> open_descriptors(int first) {
  std::vector<int> descriptors;
  for (const FolderEntry& entry : list_folder("/dev/fd")) {
    // The listing's own descriptor is closed by now.
    const int descriptor = static_cast<int>(parse_integer(file_name_of(entry.path)).value_or(-1));
    if (descriptor >= first && fcntl(descriptor, F_GETFD) >= 0) {
      descriptors.push_back(descriptor);
    }
  }
  return descriptors;
}

}  // namespace

std::string own_executable() {
  const std::string path = path_as_started();
  return real_path(path.starts_with('/') ? path : join_path(working_directory(), path));
}

std::string runnable_self() {
  return own_executable();
}

std::optional<ProcessInfo> process_info([[maybe_unused]] int pid) {
#ifdef __APPLE__
  proc_bsdinfo info{};
  if (proc_pidinfo(pid, PROC_PIDTBSDINFO, 0, &info, sizeof info) == sizeof info) {
    return ProcessInfo{.name = info.pbi_comm,
                       .parent = static_cast<int>(info.pbi_ppid),
                       .started = fmt::format("{}.{}", info.pbi_start_tvsec, info.pbi_start_tvusec)};
  }
#endif
  return std::nullopt;
}

void release_free_memory() {}

void prepare_heap(size_t /*bytes*/) {}

void close_descriptors(int first) {
  for (const int descriptor : open_descriptors(first)) {
    close(descriptor);
  }
}

void close_descriptors_in_child(posix_spawn_file_actions_t& actions, int first) {
  for (const int descriptor : open_descriptors(first)) {
    posix_spawn_file_actions_addclose(&actions, descriptor);
  }
}

Fd process_handle(int /*pid*/) {
  return Fd();
}

bool send_signal(const Fd& /*handle*/, int pid, int signal) {
  return kill(pid, signal) == 0;
}

/// macOS has `open`, and a desktop without DISPLAY.
const char* url_openers(bool has_display) {
  return has_display ? "xdg-open:open" : environment_variable("SSH_CONNECTION") ? "" : "open";
}

}  // namespace planguard
