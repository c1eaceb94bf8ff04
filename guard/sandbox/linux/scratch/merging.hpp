#pragma once

#include <cstdint>
#include <string>
#include <vector>

// How a command's upper folder joins the kept one. Nothing here follows a link.
namespace planguard {

/// An entry of an upper folder, as it was when it was merged.
struct MergedEntry {
  std::string name;
  bool is_folder = false;
  bool is_opaque = false;
  uint64_t inode = 0;
  int64_t modified = 0;
  std::vector<MergedEntry> below;
};

/// Makes `kept` over `real` look as `upper` over both does, by moving its files.
void move_into_kept(const std::string& upper, const std::string& kept, const std::string& real);

/// The same while a mount uses `upper`, by linking them. `left_out` are paths in `upper`.
std::vector<MergedEntry> link_into_kept(const std::string& upper, const std::string& kept,
                                        const std::string& real, const std::vector<std::string>& left_out);

/// Once that mount is gone, leaves in `upper` only what has changed since, as a second merge of the rest
/// would undo later commands. What has vanished from `upper` goes from `kept` too.
void subtract_merged(const std::vector<MergedEntry>& merged, const std::string& upper,
                     const std::string& kept);

}  // namespace planguard
