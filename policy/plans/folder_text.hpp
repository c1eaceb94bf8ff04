#pragma once

#include <string>
#include <string_view>
#include <vector>

// A plan of several files as one text: each file, in a fixed order, under a line
//
//     <!-- planguard file: specs/login/spec.md -->
//
// Versions, essences, decisions, diffs and comments are all of that text. No two folders share one: a file's
// line that looks like a marker gets a backslash, and a marker notes what the lines below it cannot show.
namespace planguard {

constexpr size_t k_max_folder_files = 500;

struct FolderFile {
  /// From the folder.
  std::string name;
  /// In UTF-8, with its byte-order mark if it has one.
  std::string text;
  /// In place of the text of a file that is none: its size and hash, in words.
  std::string binary;

  bool operator==(const FolderFile&) const = default;
};

/// Whether a marker can hold the name, and it leads to a file that counts within the folder.
bool is_folder_file_name(std::string_view name);
std::string binary_in_words(size_t size, std::string_view sha256);

std::string join_files(std::vector<FolderFile> files);
/// Throws if the text does not start with a marker, or has a bad name or the same name twice.
std::vector<FolderFile> split_files(std::string_view text);

/// One file where it stands in the text.
struct FileSection {
  std::string_view name;
  /// As in `FolderFile`.
  std::string_view binary;
  /// With its line break.
  std::string_view marker;
  std::string_view body;
  /// Of the marker, from 1.
  int line = 0;

  bool is_markdown() const;
};

bool is_folder_text(std::string_view text);
/// None for a plan of one file.
std::vector<FileSection> sections_of(std::string_view text);

}  // namespace planguard
