#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <memory>

#include "policy/base/text.hpp"
#include "watch/os/claim.hpp"
#include "watch/os/inotify.hpp"
#include "watch/os/open_file.hpp"
#include "watch/os/system.hpp"

namespace planguard {

bool rename_unless_taken(const std::string& from, const std::string& to) {
  return link(from.c_str(), to.c_str()) == 0;
}

Fd nameless_file() {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  return file ? Fd(fcntl(fileno(file.get()), F_DUPFD_CLOEXEC, 0)) : Fd();
}

/// Only a lock on a whole file passes to a child, so the numbers share a bounded set of files.
Fd claim_number(const std::string& path, int64_t number) {
  constexpr int k_files = 61;
  Fd file = open_to_update(fmt::format("{}.{}", path, number % k_files));
  return try_lock_file(file) ? std::move(file) : Fd();
}

Writers writers_of(const std::string& /*path*/) {
  return Writers::unknown;
}

Inotify::Inotify() = default;

Arming Inotify::arm(const WatchList& /*folders*/) {
  return {.problem = "this system has no inotify"};
}

void Inotify::read(const HintListener& /*listener*/) {}

}  // namespace planguard
