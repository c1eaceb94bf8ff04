#include "guard/sandbox/linux/scratch/merging.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/path.hpp"
#include "watch/os/system.hpp"

namespace planguard {
namespace {

/// A running child may remove a file at any moment.
void check_kept(int result, const std::string& path) {
  if (result != 0 && errno != ENOENT) {
    throw system_failure("keep", path);
  }
}

struct Merger {
  bool mounted = false;
  std::vector<std::string> left_out;

  /// An empty `real` is hidden. Only a merge that links says what it merged.
  std::vector<MergedEntry> merge_within(const std::string& upper, const std::string& kept,
                                        const std::string& real) const {
    std::vector<MergedEntry> merged;
    for (const std::string& name : names_in_layer(upper)) {
      const std::string path = join_path(upper, name);
      const auto entry = look_at_entry(path);
      if (!entry || std::ranges::count(left_out, path) > 0) {
        continue;
      }
      const std::string hidden = real.empty() ? "" : join_path(real, name);
      MergedEntry note{name, S_ISDIR(entry->st_mode), false, entry->st_ino, nanoseconds_of(entry->st_mtim)};
      if (note.is_folder) {
        open_to_owner(path, *entry);
        note.is_opaque = is_opaque(path);
        note.below = merge_folder(path, *entry, join_path(kept, name), hidden);
      } else {
        merge_file(path, *entry, join_path(kept, name), hidden);
      }
      if (mounted) {
        merged.push_back(std::move(note));
      }
    }
    return merged;
  }

  void merge_file(const std::string& upper, const struct stat& entry, const std::string& kept,
                  const std::string& real) const {
    // With nothing to hide, a whiteout would be listed.
    const bool only_removes = is_whiteout(entry) && !look_at_entry(real);
    // Otherwise the rename replaces it, and a command beside this one never finds it missing.
    if (only_removes || mounted || is_plain_folder(kept)) {
      discard_tree(kept);
    }
    if (!only_removes) {
      check_kept(mounted ? link(upper.c_str(), kept.c_str()) : std::rename(upper.c_str(), kept.c_str()),
                 kept);
    }
  }

  std::vector<MergedEntry> merge_folder(const std::string& upper, const struct stat& entry,
                                        const std::string& kept, const std::string& real) const {
    const auto earlier = look_at_entry(kept);
    // Overlayfs does not mark a folder that is made over a whiteout of a lower layer.
    const bool hides = is_opaque(upper) || (earlier && !S_ISDIR(earlier->st_mode));
    if (hides) {
      discard_tree(kept);
    }
    const bool is_new = hides || !earlier;
    const bool moves_whole = is_new && !mounted;
    if (is_new) {
      check_kept(moves_whole ? std::rename(upper.c_str(), kept.c_str()) : mkdir(kept.c_str(), S_IRWXU), kept);
    }
    chmod(kept.c_str(), entry.st_mode | S_IRWXU);
    if (hides) {
      check_kept(set_opaque(kept, true), kept);
    }
    return moves_whole ? std::vector<MergedEntry>()
                       : merge_within(upper, kept, is_plain_folder(real) && !is_opaque(kept) ? real : "");
  }
};

}  // namespace

void move_into_kept(const std::string& upper, const std::string& kept, const std::string& real) {
  Merger().merge_within(upper, kept, real);
}

std::vector<MergedEntry> link_into_kept(const std::string& upper, const std::string& kept,
                                        const std::string& real, const std::vector<std::string>& left_out) {
  return Merger{true, left_out}.merge_within(upper, kept, real);
}

// An empty path stands for a folder that is gone.
void subtract_merged(const std::vector<MergedEntry>& merged, const std::string& upper,
                     const std::string& kept) {
  for (const MergedEntry& old : merged) {
    const std::string own = upper.empty() ? "" : join_path(upper, old.name);
    const std::string copy = kept.empty() ? "" : join_path(kept, old.name);
    const auto entry = look_at_entry(own);
    const auto copied = look_at_entry(copy);
    const bool is_folder = entry && S_ISDIR(entry->st_mode);
    if (is_folder) {
      open_to_owner(own, *entry);
    }
    if (is_folder && is_opaque(own) && !old.is_opaque) {
      continue;  // It has been replaced whole.
    }
    subtract_merged(old.below, is_folder ? own : "", copied && S_ISDIR(copied->st_mode) ? copy : "");
    if (is_folder && old.is_folder) {
      set_opaque(own, false);
      rmdir(own.c_str());
    } else if (entry && entry->st_ino == old.inode && nanoseconds_of(entry->st_mtim) == old.modified) {
      check_kept(unlink(own.c_str()), own);
    } else if (!entry && old.is_folder) {
      rmdir(copy.c_str());
    } else if (!entry && copied && copied->st_ino == old.inode) {
      unlink(copy.c_str());
    }
  }
}

}  // namespace planguard
