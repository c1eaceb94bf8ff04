#include "guard/sandbox/linux/held_process.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <climits>
#include <cstring>

#include "guard/sandbox/held_change.hpp"
#include "guard/sandbox/linux/descriptors.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {

size_t HeldProcess::read_memory(uint64_t address, std::span<char> buffer) const {
  const iovec here{buffer.data(), buffer.size()};
  const iovec there{std::bit_cast<void*>(static_cast<uintptr_t>(address)), buffer.size()};
  ssize_t count = process_vm_readv(m_pid, &here, 1, &there, 1, 0);
  if (count < 0) {  // The sandboxes of some hosts refuse that call.
    const Fd memory(open(fmt::format("/proc/{}/mem", m_pid).c_str(), O_RDONLY | O_CLOEXEC));
    count = pread(memory.get(), buffer.data(), buffer.size(), static_cast<off_t>(address));
  }
  return std::max<ssize_t>(count, 0);
}

std::optional<std::string> HeldProcess::text_at(uint64_t address) const {
  std::array<char, PATH_MAX> text;
  for (const size_t size : {size_t{256}, text.size()}) {
    if (std::memchr(text.data(), '\0', read_memory(address, {text.data(), size})) != nullptr) {
      return text.data();
    }
  }
  return std::nullopt;
}

open_how HeldProcess::opening_at(uint64_t address) const {
  std::array<char, sizeof(open_how)> bytes{};
  if (read_memory(address, bytes) != bytes.size()) {
    throw system_failure("read", "a command's arguments");
  }
  return std::bit_cast<open_how>(bytes);
}

std::string HeldProcess::link_to(int descriptor) const {
  return descriptor == AT_FDCWD ? fmt::format("/proc/{}/cwd", m_pid)
                                : fmt::format("/proc/{}/fd/{}", m_pid, descriptor);
}

std::string HeldProcess::as_seen(const std::string& path) const {
  constexpr auto k_own_paths =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"/proc/self/", "/"},
                                                                    {"/proc/thread-self/", "/"},
                                                                    {"/dev/fd/", "/fd/"},
                                                                    {"/dev/stdin", "/fd/0"},
                                                                    {"/dev/stdout", "/fd/1"},
                                                                    {"/dev/stderr", "/fd/2"}});
  for (const auto& [prefix, meaning] : k_own_paths) {
    if (path.starts_with(prefix)) {
      return fmt::format("/proc/{}{}{}", m_pid, meaning, path.substr(prefix.size()));
    }
  }
  return path;
}

std::string HeldProcess::path_at(int descriptor, uint64_t address) const {
  const std::optional<std::string> path = address == 0 ? "" : text_at(address);
  if (path && path->starts_with('/')) {
    return as_seen(*path);
  }
  const std::string start = target_of_link(link_to(descriptor));
  if (!path || start.empty()) {
    throw system_failure("read", "a command's arguments");
  }
  return path->empty() ? start : fmt::format("{}/{}", start, *path);
}

std::string HeldProcess::path_in_root(int descriptor, uint64_t address) const {
  constexpr int k_most_links = 40;
  const Fd root(open(link_to(descriptor).c_str(), O_PATH | O_CLOEXEC));
  std::optional<std::string> path = text_at(address);
  // The kernel finds the folder. The file may not exist yet, so a link in its place is followed here.
  for (int links = 0; root && path && links < k_most_links; ++links) {
    const size_t name = path->rfind('/') + 1;
    const std::string folder = "./" + path->substr(0, name);
    const open_how how{.flags = O_PATH | O_DIRECTORY | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT};
    const Fd found(static_cast<int>(syscall(SYS_openat2, root.get(), folder.c_str(), &how, sizeof how)));
    if (!found && (errno == ENOENT || errno == ENOTDIR)) {
      return "";  // The call will fail in the same way.
    }
    if (!found) {
      break;
    }
    std::string entry = fmt::format("{}/{}", path_of_descriptor(found.get()), path->substr(name));
    const std::string target = target_of_link(entry);
    if (target.empty()) {
      return entry;
    }
    path = target.starts_with('/') ? target : folder + target;
  }
  throw system_failure("read", "a command's arguments");
}

std::string program_of_process(int process) {
  return target_of_link(fmt::format("/proc/{}/exe", process));
}

std::vector<std::string> arguments_of_process(int process) {
  const std::string text = read_file(fmt::format("/proc/{}/cmdline", process), 16 * k_mebibyte).value_or("");
  const std::vector<std::string_view> words = split(text, '\0');
  return {words.begin(), words.end()};
}

}  // namespace planguard
