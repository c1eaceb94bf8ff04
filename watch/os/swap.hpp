#pragma once

#include <functional>
#include <optional>
#include <string>

namespace planguard {

struct NewEntry {
  /// A link's target, or a file's contents.
  std::string bytes;
  bool is_link = false;
  /// The permission bits, whatever the umask.
  unsigned mode = 0;
};

/// Puts `entry` at `path`, or with none removes what is there, and never overwrites. The file or link at
/// `path` is first moved aside, where its name can reach nothing else, and `may_drop` is asked about it
/// there. False, with the old one back in its place, if that says no; and false if another file takes the
/// name meanwhile. A kill can leave `path` absent, and hidden files for `remove_abandoned_files`.
bool swap_entry(const std::string& path, const std::optional<NewEntry>& entry,
                const std::function<bool(const std::string& aside)>& may_drop);

/// What the umask leaves of `mode`.
unsigned masked_mode(unsigned mode);

}  // namespace planguard
