#include "watch/verify/kept_contents.hpp"

#include <sha2.h>

#include <array>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/open_file.hpp"
#include "watch/os/process.hpp"
#include "watch/store/compression.hpp"
#include "watch/verify/file_version.hpp"

namespace planguard {
namespace {

using std::chrono::hours;

std::string kept_folder() {
  return join_path(data_directory(), "kept");
}

bool is_younger_than(const std::string& path, hours age) {
  const auto info = entry_info(path);
  return info && std::chrono::nanoseconds(info->modified_ns) > Milliseconds(now_ms()) - age;
}

}  // namespace

std::string sha256_of(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
  return SHA256Data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), digest.data());
}

void write_unsynced(const std::string& path, std::string_view bytes) {
  if (const Fd file = open_to_update(path); !write_all(file.get(), bytes)) {
    throw system_failure("write", path);
  }
}

std::string keep_contents(std::string_view bytes, Keeping keeping) {
  std::string digest = sha256_of(bytes);
  const std::string path = join_path(kept_folder(), digest);
  if (keeping == Keeping::quick && path_exists(path)) {
    // Writing its first byte again makes it young, so that a sweep that is under way spares it.
    const Fd known = open_to_update(path);
    if (const std::string first = read_at(known, 0, 1); !first.empty() && write_at(known, 0, first)) {
      return digest;
    }
  }
  make_directories(kept_folder(), 0700);
  if (keeping == Keeping::synced) {
    write_atomically(path, compress(bytes), IfExists::replace, 0600);
    return digest;
  }
  const std::string staged = fmt::format("{}.{}", path, own_pid());
  try {
    write_unsynced(staged, compress(bytes));
    rename_file(staged, path);
  } catch (const Error&) {
    remove_file(staged);
    throw;
  }
  return digest;
}

std::optional<std::string> kept_contents(const std::string& digest) {
  const auto frame =
      digest.empty() ? std::nullopt : read_file(join_path(kept_folder(), digest), 2 * k_largest_kept_file);
  return frame ? decompress(*frame, {}, k_largest_kept_file) : std::nullopt;
}

bool has_kept_contents(const std::string& digest) {
  return !digest.empty() && is_regular_file(join_path(kept_folder(), digest));
}

bool claim_sweep_of_contents() {
  const std::string marker = join_path(kept_folder(), "swept");
  if (!is_directory(kept_folder()) || is_younger_than(marker, hours(24))) {
    return false;
  }
  write_unsynced(marker, "\n");
  return true;
}

void drop_contents_except(const std::set<std::string>& needed) {
  for (const FolderEntry& entry : list_folder(kept_folder())) {
    if (!needed.contains(std::string(file_name_of(entry.path))) && !is_younger_than(entry.path, hours(24))) {
      remove_file(entry.path);
    }
  }
}

}  // namespace planguard
