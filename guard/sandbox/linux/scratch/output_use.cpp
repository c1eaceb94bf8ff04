#include "guard/sandbox/linux/scratch/output_use.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// Looked up before the command starts, so it is the first name that the kernel forgets when memory is short.
constexpr const char* k_eviction_probe = ".planguard-absent";
/// Beyond this, looking at the sources is no dearer.
constexpr int k_most_questions = 500;

}  // namespace

OutputUse::OutputUse(Layer layer, int base) : m_layer(std::move(layer)) {
  m_layer.kept = fmt::format("/proc/self/fd/{}/.", base);
}

void OutputUse::hand_over_mount() {
  const Fd mount(open(m_layer.place.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  static_cast<void>(faccessat(mount.get(), k_eviction_probe, F_OK, 0));
  try {
    m_channel.send(mount);
  } catch (const Error&) {
    return;  // Without the mount, the keeper takes the output as used.
  }
}

bool OutputUse::was_used(bool mounted) {
  if (!m_mount) {
    m_mount = m_channel.receive(false);
  }
  // A folder that the command changed may refuse lookups from the cache.
  const bool used = !m_mount || !names_in_folder(m_layer.upper).empty() || has_cached_file("") ||
                    !is_cached(k_eviction_probe);
  if (!mounted) {
    m_mount = Fd();
  }
  return used;
}

bool OutputUse::is_cached(const std::string& path) const {
  open_how how{.flags = O_PATH | O_NOFOLLOW | O_CLOEXEC, .resolve = RESOLVE_CACHED};
  return Fd(static_cast<int>(syscall(SYS_openat2, m_mount.get(), path.c_str(), &how, sizeof how))) ||
         errno != EAGAIN;
}

bool OutputUse::has_cached_file(const std::string& prefix) {
  return std::ranges::any_of(names_in_layer(join_path(m_layer.kept, prefix)), [&](const std::string& name) {
    const std::string path = prefix + name;
    if (++m_questions > k_most_questions) {
      return true;
    }
    // A mount anywhere on the machine at that instant fails a question too, and so does a network's file
    // system.
    if (!is_cached(path) && is_cached(prefix + '.') && !is_cached(path)) {
      return false;
    }
    return !is_plain_folder(join_path(m_layer.kept, path)) || has_cached_file(path + '/');
  });
}

}  // namespace planguard
