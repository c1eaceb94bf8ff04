#include "watch/store/own_edits.hpp"

#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/open_file.hpp"

namespace planguard {
namespace {

std::string own_edits_path(const std::string& session) {
  return fmt::format("{}/edits-{}", data_directory(), fingerprint(session));
}

}  // namespace

void count_own_edit(const std::string& session) {
  const std::string path = own_edits_path(session);
  if (!write_all(open_to_append(path).get(), ".")) {
    throw system_failure("write", path);
  }
}

int64_t own_edits_of(const std::string& session) {
  const auto tally = entry_info(own_edits_path(session));
  return tally ? static_cast<int64_t>(tally->size) : 0;
}

void clear_own_edits(const std::string& session) {
  remove_file(own_edits_path(session));
}

}  // namespace planguard
