#include "guard/sandbox/linux/scratch/output_use.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// Looked up before the command starts, so it is the first name that the kernel forgets when memory is short.
constexpr const char* k_oldest_name = ".planguard-absent";

}  // namespace

OutputUse::OutputUse(Layer layer, const Fd& base) : m_layer(std::move(layer)) {
  m_layer.kept = fmt::format("/proc/self/fd/{}/.", base.get());
}

void OutputUse::hand_over_mount() {
  const Fd mount(open(m_layer.place.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  static_cast<void>(faccessat(mount.get(), k_oldest_name, F_OK, 0));
  m_channel.send(mount);
}

bool OutputUse::was_used(bool mounted) {
  if (!m_mount) {
    m_mount = m_channel.receive(false);
  }
  // A folder that the command changed may refuse lookups from the cache.
  const bool used =
      !m_mount || !names_in_folder(m_layer.upper).empty() || has_cached_file("") || !is_cached(k_oldest_name);
  if (!mounted) {
    m_mount = Fd();
  }
  return used;
}

bool OutputUse::is_cached(const std::string& path) const {
  const auto ask = [&] {
    open_how how{.flags = O_PATH | O_NOFOLLOW | O_CLOEXEC, .resolve = RESOLVE_CACHED};
    return Fd(static_cast<int>(syscall(SYS_openat2, m_mount.get(), path.c_str(), &how, sizeof how))) ||
           errno != EAGAIN;
  };
  // A mount anywhere on the machine at that instant fails the question too.
  const bool at_once = ask();
  return at_once || ask();
}

bool OutputUse::has_cached_file(const std::string& prefix) const {
  return std::ranges::any_of(names_in_layer(join_path(m_layer.kept, prefix)), [&](const std::string& name) {
    const std::string path = prefix + name;
    return is_cached(path) &&
           (!is_plain_folder(join_path(m_layer.kept, path)) || has_cached_file(path + '/'));
  });
}

}  // namespace planguard
