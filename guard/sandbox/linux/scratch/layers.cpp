#include "guard/sandbox/scratch/layers.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_session_prefix = "session-";
constexpr std::string_view k_dropped_prefix = "dropped-";
/// A new run's folder is not locked for a moment.
constexpr std::chrono::minutes k_youngest_leftover{1};

/// Takes one from `allowance` for each entry.
bool has_few_entries(const std::string& path, size_t& allowance) {
  const std::vector<std::string> names = names_in_layer(path);
  if (names.size() > allowance) {
    return false;
  }
  allowance -= names.size();
  return std::ranges::all_of(
      names, [&](const auto& name) { return has_few_entries(join_path(path, name), allowance); });
}

void discard_without_waiting(const std::string& folder) {
  if (size_t allowance = 100; has_few_entries(folder, allowance)) {
    return discard_tree(folder);
  }
  const pid_t child = fork();
  if (child == 0) {
    if (setsid() >= 0 && fork() == 0) {
      close_range(0, ~0U, 0);
      discard_tree(folder);
    }
    _exit(0);
  }
  if (child > 0) {
    waitpid(child, nullptr, 0);
  }
}

bool is_locked(const std::string& folder) {
  const Fd lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return !lock || flock(lock.get(), LOCK_EX | LOCK_NB) != 0;
}

}  // namespace

std::string scratch_directory() {
  return join_path(state_directory(), "scratch");
}

std::string scratch_folder_of(const std::string& session) {
  return fmt::format("{}/{}{}", scratch_directory(), k_session_prefix, fingerprint(session));
}

void drop_scratch_folder(const std::string& folder) {
  // The new name puts it out of every later command's reach.
  const std::string dropped = fmt::format("{}/{}{}-{}-{}", scratch_directory(), k_dropped_prefix,
                                          file_name_of(folder), now_ms(), getpid());
  if (std::rename(folder.c_str(), dropped.c_str()) != 0) {
    if (errno != ENOENT) {
      discard_tree(folder);  // A full disk may have no room for a name.
    }
  } else if (file_name_of(folder).starts_with(k_session_prefix) || !is_locked(dropped)) {
    discard_without_waiting(dropped);
  }
}

void drop_scratch(const std::string& session) noexcept {
  try {
    drop_scratch_folder(scratch_folder_of(session));
  } catch (const std::exception&) {
    return;  // A later sweep finds it.
  }
}

void sweep_scratch() noexcept {
  try {
    for (const std::string& name : names_in_layer(scratch_directory())) {
      const std::string folder = join_path(scratch_directory(), name);
      const auto info = look_at_entry(folder);
      const std::chrono::milliseconds age(info ? now_ms() - info->st_mtime * 1000 : 0);
      if (name.starts_with(k_session_prefix)) {
        if (age > k_scratch_idle_time) {
          drop_scratch_folder(folder);
        }
      } else if ((name.starts_with(k_dropped_prefix) || age > k_youngest_leftover) && !is_locked(folder)) {
        discard_without_waiting(folder);
      }
    }
  } catch (const std::exception&) {
    return;  // The next one tries again.
  }
}

ScratchUsage measure_scratch() {
  ScratchUsage usage;
  for (const std::string& name : names_in_layer(scratch_directory())) {
    usage.sessions += name.starts_with(k_session_prefix) ? 1 : 0;
    usage.bytes +=
        name.starts_with(k_dropped_prefix) ? 0 : size_of_tree(join_path(scratch_directory(), name));
  }
  return usage;
}

}  // namespace planguard
