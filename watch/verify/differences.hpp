#pragma once

#include "watch/verify/committed_work.hpp"

namespace planguard {

/// How the files of a worktree differ from a commit. Paths start at its top, and reach into submodules.
struct Differences {
  /// Empty for the state before the first commit.
  std::string commit;
  std::string head;
  std::string branch;
  /// Added, changed or removed, whether committed, staged or neither, each with what it was. A rename is both
  /// of its ends.
  std::map<std::string, FileVersion> paths;
  /// Those of them that no commit has yet.
  std::set<std::string> uncommitted;
  /// The index or HEAD holds a version of these that is neither that commit's nor the disk's. They need not
  /// be among `paths`.
  std::set<std::string> layered;
  /// What git ignores. A folder ends in a slash, and stands for all that it holds.
  std::set<std::string, std::less<>> ignored;
  /// The HEADs of the submodules and repositories that were looked into.
  std::map<std::string, std::string> nested;
  /// As in `CommittedWork`.
  std::string arrivals;
};

/// With a `time` and no `commit`, it is the baseline that is being taken, and each repository within is
/// compared with its own HEAD.
Differences differences_from(const Git& git, const WorkStart& start);

/// Whether such a set holds `path`, or a folder above it.
bool covers(const std::set<std::string, std::less<>>& entries, std::string_view path);

/// False where `core.filemode` says that the disk's mode bits mean nothing.
bool trusts_file_modes(const Git& git);

}  // namespace planguard
