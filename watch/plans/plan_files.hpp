#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "policy/plans/folder_text.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/os/disk.hpp"
#include "watch/os/folder.hpp"
#include "watch/plans/folder_journal.hpp"

// A plan on the disk, be it one file or a folder. Above this, every plan is one text at one path.
namespace planguard {

/// All that counts in a plan's folder, at any depth, but for folders. It first lets `settle_folder` end any
/// change that is halfway. Throws past the limit on files.
std::vector<FolderEntry> files_of_folder(const std::string& folder);

/// For a folder, the size, the time and the stamp are those of all its files, and one without files is
/// absent. Throws where it cannot tell.
std::optional<DiskEntry> plan_entry(const std::string& path);
/// Nothing too where that throws.
std::optional<DiskEntry> reachable_plan(const std::string& path);

/// Nothing if it is absent. Throws for what no approval could cover: a link, or more than the limits.
std::optional<std::string> read_plan_text(const std::string& path);

/// The same, but it waits briefly for a save that is under way, so as to give no text that nobody wrote.
/// `entry` is the plan's from just before, and is kept up to date.
std::optional<std::string> read_saved_text(const std::string& path, std::optional<DiskEntry>& entry);

/// What the text holds of a file with these bytes.
FolderFile folder_file(std::string name, std::string_view bytes);
/// The text of a folder with these files. Throws for a name that it cannot hold, and past the limit.
std::string folder_text(std::string_view folder, std::vector<FolderFile> files);
Error folder_too_large(std::string_view folder);
Error link_in_folder(std::string_view link);

/// `content` as `read_plan_text` would give it once it is written. A folder takes a text without markers as
/// its plan.md, unless it has other files.
std::string text_as_written(const std::string& path, const std::string& content);
/// The files that writing that text would make, change or remove.
std::vector<std::string> files_to_write(const std::string& path, const std::string& text);

/// A plan's new text, ready to take the place of the old one: wholly, or not at all.
class StagedPlan {
 public:
  /// `text` is from `text_as_written`. An empty one removes a folder's files.
  StagedPlan(std::string path, const std::string& text);
  StagedPlan(const StagedPlan&) = delete;
  StagedPlan& operator=(const StagedPlan&) = delete;
  ~StagedPlan();

  /// False, with nothing changed, if `IfExists::fail` found a plan there.
  bool publish(IfExists if_exists);
  void sync() const;

 private:
  void stage_folder(const std::string& text);
  void clear_away();

  std::string m_path;
  std::vector<Replacement> m_changes;
};

/// As `write_atomically`, for any `content`.
bool write_plan_text(const std::string& path, const std::string& content, IfExists if_exists);
/// Throws unless its text is still the `recorded` one.
void remove_plan_folder(const std::string& path, const std::string& recorded);

}  // namespace planguard
