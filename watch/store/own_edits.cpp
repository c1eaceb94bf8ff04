#include "watch/store/own_edits.hpp"

#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/open_file.hpp"
#include "watch/os/process.hpp"

namespace planguard {
namespace {

std::string own_edits_path(const std::string& session) {
  return fmt::format("{}/edits-{}", data_directory(), fingerprint(session));
}

}  // namespace

void count_own_edits(const std::string& session, int64_t edits) {
  const std::string path = own_edits_path(session);
  if (!write_all(open_to_append(path).get(), std::string(edits, '.'))) {
    throw system_failure("write", path);
  }
}

int64_t own_edits_of(const std::string& session) {
  const auto tally = entry_info(own_edits_path(session));
  return tally ? static_cast<int64_t>(tally->size) : 0;
}

int64_t take_own_edits(const std::string& session) {
  const std::string path = own_edits_path(session);
  const std::string taken = fmt::format("{}.{}", path, own_pid());
  if (!rename_file(path, taken)) {
    return 0;
  }
  const auto tally = entry_info(taken);
  remove_file(taken);
  return tally ? static_cast<int64_t>(tally->size) : 0;
}

}  // namespace planguard
