#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "watch/os/file.hpp"

// No system call changes several files at once. So while a folder's files change, a journal in it says how to
// put them back, and whoever next lists the folder does that for a writer that died.
namespace planguard {

constexpr std::string_view k_folder_journal = ".planguard-journal";

struct Replacement {
  std::string path;
  /// The `fingerprint` of the new bytes. Empty if the file is to go.
  std::string written;
  /// A staged copy of the old bytes, beside the file. Empty if there was none.
  std::string old_copy;
};

class FolderJournal {
 public:
  /// Waits for the disk, and does not count until `begin`.
  FolderJournal(const std::string& folder, std::vector<Replacement> replacements);

  /// Readers wait from now until `commit` or `roll_back`.
  void begin();
  void commit();
  void roll_back();

 private:
  std::string m_folder;
  std::vector<Replacement> m_replacements;
  StagedFile m_file;
  Fd m_lock;
};

/// Waits for a change that is under way, or takes back one whose writer died. A file that somebody has saved
/// since stays. A journal that came by a copy or by git counts for nothing.
void settle_folder(const std::string& folder);

/// Removes those above `path` that are empty, up to and with `folder`.
void remove_emptied_folders(std::string_view path, std::string_view folder);

}  // namespace planguard
