#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "watch/os/file.hpp"

// What is known of a file without reading it.
namespace planguard {

enum class FileKind { regular, directory, link, other };

/// Tells a file from one that took its name.
struct FileIdentity {
  uint64_t device = 0;
  uint64_t inode = 0;

  auto operator<=>(const FileIdentity&) const = default;
};

struct FileInfo {
  FileKind kind = FileKind::other;
  FileIdentity identity;
  uint64_t size = 0;
  uint64_t hard_links = 0;
  /// The permission bits.
  unsigned mode = 0;
  unsigned owner = 0;
  unsigned group = 0;
  /// Epoch nanoseconds: of the last write, and of the last change to the content or the attributes.
  int64_t modified_ns = 0;
  int64_t changed_ns = 0;
};

// Nothing only if it is absent. These throw where they cannot tell, as below an unsearchable folder.
/// Follows links.
std::optional<FileInfo> file_info(const std::string& path);
/// Describes a link itself.
std::optional<FileInfo> entry_info(const std::string& path);

FileInfo file_info(const Fd& file);

/// Follows links. Nothing if it is absent or out of reach.
std::optional<FileIdentity> identity_of(const std::string& path);
/// Whether both exist and are one file. Throws where it cannot tell.
bool is_same_file(const std::string& one, const std::string& other);

/// A regular file that this user may run.
bool is_executable(const std::string& path);
/// The first program of that name in an absolute folder of PATH.
std::optional<std::string> find_on_path(std::string_view name);

}  // namespace planguard
