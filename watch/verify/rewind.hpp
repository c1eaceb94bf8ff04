#pragma once

#include <vector>

#include "watch/verify/file_version.hpp"

// Putting files back so that nothing is lost. First each file's present contents are kept, and a journal of
// all the moves. Only once the store names that journal is any file touched. Undoing is the same moves,
// backwards.
namespace planguard {

struct FileMove {
  /// From the worktree's top.
  std::string path;
  /// Absent, or on the disk with a digest.
  FileVersion from;
  FileVersion to;
  /// Why it is left alone, with the cure; or empty.
  std::string obstacle;
};

/// What going back to `before` would do to the file. Changes nothing.
FileMove propose_move(const Git& git, const std::string& path, const FileVersion& before);

/// Keeps the contents of both ends, and gives an obstacle to each move where that fails. Returns the digest
/// of the journal of the others.
std::string keep_ends_of(const Git& git, std::vector<FileMove>& moves);
std::string keep_journal(const std::vector<FileMove>& moves);
/// Nothing if it has been dropped.
std::optional<std::vector<FileMove>> read_journal(const std::string& digest);

/// Whether the file is now at that end of a move.
bool is_at(const std::string& top, const std::string& path, const FileVersion& end);

/// Makes the moves that have no obstacle, and gives one to each that fails. A file that is no longer as
/// `from` says stays.
void make_moves(const std::string& top, std::vector<FileMove>& moves);

/// Removes the hidden files that a killed `make_moves` left.
void clear_leftovers(const std::string& top, const std::vector<FileMove>& moves);

}  // namespace planguard
