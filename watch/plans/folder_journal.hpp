#pragma once

#include <memory>
#include <string>
#include <vector>

#include "watch/os/file.hpp"

// No system call changes several files at once. So a folder's old files first move into a journal within it,
// and whoever next lists the folder puts them back for a writer that died.
namespace planguard {

struct Replacement {
  std::string path;
  /// The `fingerprint` of the old bytes. Empty where there is no file.
  std::string before;
  /// The `mark_of_file` of the staged one.
  std::string after;
  /// Null where there is to be no file.
  std::unique_ptr<StagedFile> staged;
};

/// Outlasts a rename, and tells the file from one with the same bytes that git or a person puts in its place.
std::string mark_of_file(const std::string& path);

/// Makes all the replacements and syncs them, or throws and makes none: also if somebody has saved one of
/// those files meanwhile.
void replace_together(const std::string& folder, const std::vector<Replacement>& replacements);

/// Waits for a change that is under way, or takes back one whose writer died. A file that somebody has saved
/// since stays. A journal that came by a copy or by git counts for nothing.
void settle_folder(const std::string& folder);

/// Removes what dead writers had staged beside those files, and the folders that are then empty.
void tidy_folder(const std::string& folder, const std::vector<Replacement>& replacements);

}  // namespace planguard
