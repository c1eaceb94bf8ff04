#include "guard/sandbox/linux/scratch/freshness.hpp"

#include <fcntl.h>

#include <deque>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

constexpr size_t k_most_covered = 1000;

/// Holds a path and its stamp for each entry, each ended by a NUL.
std::string covered_file(const std::string& kept) {
  return kept + ".covered";
}

int64_t change_time(const struct stat& info) {
  return info.st_ctim.tv_sec * 1'000'000'000 + info.st_ctim.tv_nsec;
}

void remove_outdated(const std::string& kept, const std::string& real) {
  for (const std::string& name : names_in_layer(kept)) {
    const std::string path = join_path(kept, name);
    const auto beneath = look_at_entry(join_path(real, name));
    const auto entry = beneath ? look_at_entry(path) : std::nullopt;
    if (!entry || !beneath) {
      continue;
    }
    if (S_ISDIR(entry->st_mode) && S_ISDIR(beneath->st_mode) && !is_opaque(path)) {
      remove_outdated(path, join_path(real, name));
    } else if (change_time(*beneath) >= change_time(*entry)) {
      discard_tree(path);
    }
  }
}

}  // namespace

void note_covered_entries(const std::string& kept, const std::string& real) {
  std::string record;
  size_t count = 0;
  const auto note = [&](const std::string& path) {
    const auto info = count < k_most_covered ? look_at_entry(join_path(real, path)) : std::nullopt;
    if (info) {
      record += fmt::format("{}{}{}{}", path, '\0', change_time(*info), '\0');
      ++count;
    }
    return info && S_ISDIR(info->st_mode);
  };
  note(".");
  for (std::deque<std::string> folders = {"."}; !folders.empty() && count < k_most_covered;
       folders.pop_front()) {
    for (const std::string& name : names_in_layer(join_path(kept, folders.front()))) {
      if (std::string path = fmt::format("{}/{}", folders.front(), name); note(path)) {
        folders.push_back(std::move(path));
      }
    }
  }
  const Fd file(open(covered_file(kept).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (!file || !write_all(file.get(), record)) {
    throw system_failure("write", covered_file(kept));
  }
}

void uncover_changes(const std::string& kept, const std::string& real) {
  const std::string record = read_file(covered_file(kept), 2 * k_most_covered * k_max_path).value_or("");
  const std::vector<std::string_view> fields = split(record, '\0');
  bool changed = record.empty();
  for (size_t index = 0; index + 1 < fields.size(); index += 2) {
    const auto info = look_at_entry(join_path(real, fields[index]));
    if (!info) {
      discard_tree(join_path(kept, fields[index]));
    }
    changed = changed || !info || change_time(*info) != parse_integer(fields[index + 1]);
  }
  if (changed) {
    remove_outdated(kept, real);
    note_covered_entries(kept, real);
  }
}

}  // namespace planguard
