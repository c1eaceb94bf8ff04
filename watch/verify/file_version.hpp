#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "policy/base/limits.hpp"
#include "watch/os/file_info.hpp"
#include "watch/project/git.hpp"

namespace planguard {

/// The most that is read of one file, to keep it or to compare it.
constexpr size_t k_largest_kept_file = 256 * k_mebibyte;

// Modes as git writes them. Outside git, a file's has all its permission bits.
constexpr unsigned k_file_mode = 0100000;
constexpr unsigned k_link_mode = 0120000;
constexpr unsigned k_submodule_mode = 0160000;
constexpr unsigned k_type_bits = 0170000;
constexpr unsigned k_owner_may_run = 0100;

/// What a path held at some time, and where its contents can be had.
struct FileVersion {
  enum class Kind {
    absent,
    /// `id` is an object of `repository`.
    in_git,
    /// No commit has it: it is `bytes`, which git would call `id`.
    merged,
    /// `id` is the SHA-256 under which its contents may be kept. Without one, only `stamp` is known.
    on_disk,
    /// Something was there, or may have been.
    unknown,
  };

  Kind kind = Kind::absent;
  unsigned mode = 0;
  std::string id;
  /// Its size and the time of its last write.
  std::string stamp;
  /// From the worktree's top, for a submodule or a repository within.
  std::string repository;
  std::string bytes;
  /// A teammate's change to the same lines came after it, and going back to it would undo that too.
  bool entangled = false;

  bool is_absent() const { return kind == Kind::absent; }
  bool is_link() const { return mode == k_link_mode; }
  bool is_file() const { return (mode & k_type_bits) == k_file_mode; }
  bool may_run() const { return is_file() && (mode & k_owner_may_run) != 0; }
};

/// From the fields of git's listings.
FileVersion version_in_git(std::string_view mode, std::string_view object);

/// Describes the entry itself, and has nothing for what lies behind a link above it. `path` starts at `top`.
std::optional<FileInfo> worktree_entry(const std::string& top, const std::string& path);
/// Without an `id`. A folder, a socket or the like is `unknown`.
FileVersion version_on_disk(const std::optional<FileInfo>& info);
/// A file's contents or a link's target. Throws if it is gone, or cannot be read.
std::string bytes_on_disk(const std::string& absolute, const FileVersion& version);

/// As a checkout would write them at `path`. Nothing if they were not kept, or are lost.
std::optional<std::string> contents_of(const FileVersion& version, const std::string& path, const Git& git);

/// Three texts merged as git merges them. Nothing if they conflict, or are binary.
std::optional<std::string> merged_text(const Git& git, const std::string& ours, const std::string& base,
                                       const std::string& theirs);

/// For versions on the disk, in a snapshot or a journal.
std::string version_text(const FileVersion& version);
FileVersion version_from_text(std::string_view text);

}  // namespace planguard
