#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "watch/os/file_info.hpp"

// Listing folders, and changing the names in them. A failure throws, unless its comment says otherwise.
namespace planguard {

struct FolderEntry {
  /// With the folder's path before it.
  std::string path;
  /// Links are not followed.
  FileKind kind = FileKind::other;
};

/// In no order. Empty only if the folder is empty or absent.
std::vector<FolderEntry> list_folder(const std::string& folder);
/// For callers to which a folder that cannot be read is as good as empty.
std::vector<FolderEntry> list_folder_if_readable(const std::string& folder);

/// False if it was absent.
bool remove_file(const std::string& path);
/// False, whatever the reason, if it stays.
bool remove_empty_folder(const std::string& path);
/// With all that it holds. Follows no link.
void remove_tree(const std::string& path);
/// Replaces `to`. False if `from` was absent.
bool rename_file(const std::string& from, const std::string& to);
/// False if `to` is there.
bool rename_to_free_name(const std::string& from, const std::string& to);
/// Makes a symbolic link, in the place of any file there.
void make_symbolic_link(const std::string& path, const std::string& target);
/// Makes the changes to its names survive a power cut.
void sync_folder(const std::string& folder);

/// A private folder under TMPDIR, which is removed with this object.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(std::string_view prefix);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// Absolute and free of links.
  const std::string& path() const { return m_path; }

 private:
  std::string m_path;
};

}  // namespace planguard
