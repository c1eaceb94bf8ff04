#include <malloc.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include <sys/auxv.h>
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/links.hpp"
#include "watch/os/process.hpp"
#include "watch/os/system.hpp"

namespace planguard {
namespace {

constexpr const char* k_own_image = "/proc/self/exe";

}  // namespace

std::string own_executable() {
  // A process's first look into /proc costs a fortieth of a hook call.
  const std::string_view started_as =
      reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
  if (started_as.starts_with('/') && !started_as.starts_with("/proc/") && !started_as.starts_with("/dev/")) {
    return real_path(started_as);
  }

  // The kernel adds this once an upgrade has replaced the file.
  constexpr std::string_view k_deleted = " (deleted)";
  std::string path = read_link(k_own_image);
  if (path.ends_with(k_deleted) && !path_exists(path)) {
    path.resize(path.size() - k_deleted.size());
  }
  return path;
}

std::string runnable_self() {
  std::string path = own_executable();
  return is_regular_file(path) ? path : k_own_image;
}

std::optional<ProcessInfo> process_info(int pid) {
  // It reads "PID (name) state parent ...", and the name may hold any character.
  constexpr size_t k_parent_field = 1;
  constexpr size_t k_start_time_field = 19;
  std::string line;
  try {
    line = read_file(fmt::format("/proc/{}/stat", pid), 4096).value_or("");
  } catch (const Error&) {
    return std::nullopt;  // It ended meanwhile, or /proc hides it.
  }
  const size_t name_start = line.find('(') + 1;
  const size_t name_end = line.rfind(") ");
  if (name_end == std::string::npos) {
    return std::nullopt;
  }
  const std::vector<std::string_view> fields = split(std::string_view(line).substr(name_end + 2), ' ');
  return ProcessInfo{.name = line.substr(name_start, name_end - name_start),
                     .parent = static_cast<int>(parse_integer(fields.at(k_parent_field)).value_or(0)),
                     .started = std::string(fields.at(k_start_time_field))};
}

void release_free_memory() {
  malloc_trim(0);
}

void prepare_heap(size_t bytes) {
  constexpr size_t k_page = 4096;
  mallopt(M_MMAP_THRESHOLD, static_cast<int>(2 * bytes));
  mallopt(M_TRIM_THRESHOLD, static_cast<int>(4 * bytes));
  if (void* block = valloc(bytes)) {
    madvise(block, bytes / k_page * k_page,
            MADV_POPULATE_WRITE);  // Older kernels refuse, and fault as usual.
    free(block);
  }
}

void close_descriptors(int first) {
  closefrom(first);
}

void close_descriptors_in_child(posix_spawn_file_actions_t& actions, int first) {
  posix_spawn_file_actions_addclosefrom_np(&actions, first);
}

Fd process_handle(int pid) {
  return Fd(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
}

bool send_signal(const Fd& handle, int pid, int signal) {
  return (handle ? syscall(SYS_pidfd_send_signal, handle.get(), signal, nullptr, 0) : kill(pid, signal)) == 0;
}

const char* url_openers(bool has_display) {
  return has_display ? "xdg-open" : "";
}

}  // namespace planguard
