#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace planguard {

struct FileChange {
  std::string path;
  /// Nothing stands for an absent file.
  std::optional<std::string> before;
  std::optional<std::string> after;
  /// `after` is the target of a symbolic link.
  bool link = false;
  bool executable = false;

  /// "create", "update" or "delete".
  std::string_view action() const;
  bool operator==(const FileChange&) const = default;
};

/// What `init` means to do. Nothing reaches the disk before `apply`, so a dry run shows exactly the real one,
/// and a file that cannot be understood stops it before anything has changed. Paths are absolute.
class Changes {
 public:
  /// The file as it will be after the changes so far.
  std::optional<std::string> read(const std::string& path) const;
  void write(const std::string& path, std::string text);
  void write_program(const std::string& path, std::string text);
  void remove(const std::string& path);
  void link(const std::string& path, const std::string& target);
  /// Something that the user should know or must do.
  void note(std::string text) { m_notes.push_back(std::move(text)); }
  /// Goes on from a copy of this that was planned further, leaving out the notes that it added.
  void take_files(Changes further) { m_files = std::move(further.m_files); }

  /// Only those that differ from the disk, in the order in which they are applied.
  const std::vector<FileChange>& files() const { return m_files; }
  /// Those that were planned, or planned anew, after the copy `earlier` was made.
  std::vector<FileChange> files_since(const Changes& earlier) const;
  const std::vector<std::string>& notes() const { return m_notes; }

  /// Writes each file atomically, through any link and keeping its mode. Folders that a deletion leaves empty
  /// go too, up to one of `kept_folders`.
  void apply(const std::vector<std::string>& kept_folders) const;

 private:
  void plan(const std::string& path, std::optional<std::string> after);

  std::vector<FileChange> m_files;
  std::vector<std::string> m_notes;
};

}  // namespace planguard
