#include "watch/daemon/file_state.hpp"

#include "watch/plans/folder_scan.hpp"
#include "watch/store/whereabouts.hpp"

namespace planguard {

FileState state_of_file(const std::string& path, const Clock& clock) {
  FileState state{.stamp = file_stamp(path)};
  // One that cannot be looked at counts as at rest, so that its reading names the problem.
  if (const auto info = state.stamp && reachable_entry(path) ? entry_info(path) : std::nullopt;
      info && info->kind == FileKind::regular) {
    state.empty = info->size == 0;
    state.age = Milliseconds(std::abs(clock.epoch_ms() - info->modified_ns / 1'000'000));
    state.writer = writers_of(path);
  }
  return state;
}

}  // namespace planguard
