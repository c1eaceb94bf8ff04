#pragma once

#include <map>
#include <vector>

#include "watch/project/ignored.hpp"
#include "watch/verify/differences.hpp"

namespace planguard {

/// Of either side of one file, and of all files together.
constexpr size_t k_largest_shown_file = 4 * k_mebibyte;
constexpr size_t k_most_shown = 64 * k_mebibyte;

struct FileDiff {
  enum class Change { modified, added, deleted, renamed };
  enum class Content {
    text,
    binary,
    too_large,
    /// Git ignores it, so it may hold secrets.
    ignored,
    /// One side was not kept, or cannot be read.
    unknown,
    /// A submodule or another repository, as a whole.
    repository,
  };

  std::string path;
  /// Of a renamed file.
  std::string old_path;
  Change change = Change::modified;
  Content content = Content::text;
  /// As git writes them. 0 for a side that is absent or unknown.
  unsigned old_mode = 0;
  unsigned new_mode = 0;
  /// Now, in bytes.
  uint64_t size = 0;
  /// From the first "@@" line.
  std::string hunks;
  size_t added = 0;
  size_t removed = 0;
};

std::string_view name_of(FileDiff::Change change);
std::string_view name_of(FileDiff::Content content);

/// Git ignores it, or did at the baseline, or has it only because the work added it by force. Its contents
/// are then shown to nobody.
bool may_hold_secrets(const Differences& work, GitIgnores& ignores, const std::string& path);

/// One for each of its paths, by path; a rename has one for both.
std::vector<FileDiff> diff_files(const Git& git, const Differences& work);

/// As `git diff` would write it. Where the contents are not shown, a line says why.
std::string patch_text(const FileDiff& file);

}  // namespace planguard
