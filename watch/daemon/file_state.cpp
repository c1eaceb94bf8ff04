#include "watch/daemon/file_state.hpp"

#include "watch/plans/folder_scan.hpp"
#include "watch/plans/plan_files.hpp"

namespace planguard {

FileState state_of_file(const std::string& path, const Clock& clock) {
  FileState state{.stamp = file_stamp(path)};
  try {
    // A folder is at rest once all its files are.
    for (const FolderEntry& file :
         is_folder_plan(path) ? files_of_folder(path) : std::vector<FolderEntry>{{path}}) {
      if (const auto info = entry_info(file.path); info && info->kind == FileKind::regular) {
        if (const Milliseconds age(std::abs(clock.epoch_ms() - info->modified_ns / 1'000'000));
            age < state.age) {
          state.age = age;
          state.empty = info->size == 0;
        }
        const Writers writer = writers_of(file.path);
        state.writer = state.writer == Writers::present || writer == Writers::none ? state.writer : writer;
      }
    }
  } catch (const Error&) {
    // One that cannot be looked at counts as at rest, so that its reading names the problem.
  }
  return state;
}

}  // namespace planguard
