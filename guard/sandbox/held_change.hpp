#pragma once

#include <string>
#include <vector>

namespace planguard {

/// A system call that is about to change a file. Paths are absolute, and may lead through links and "..".
struct HeldChange {
  enum class Kind {
    /// These two follow a link at `path`. The second needs the file to exist: it sets a mode, or only opens.
    write,
    alter,
    make_entry,
    make_folder,
    remove,
    remove_folder,
    /// These have a `source`.
    hard_link,
    move,
    exchange,
  };

  Kind kind = Kind::write;
  std::string path;
  std::string source;
  int process = 0;
  /// How a file is opened: only if it is new, and for reading too.
  bool exclusive = false;
  bool reads = false;
  /// A new file or folder is closed to other users.
  bool owner_only = false;
  /// A move that fails if `path` exists.
  bool replaces_nothing = false;
};

/// The program that a process runs, free of links. Empty if that cannot be told.
std::string program_of_process(int process);
std::vector<std::string> arguments_of_process(int process);

/// The errno with which this system refuses to hold a command's changes, or 0. A child tries it.
int try_holding_changes();
/// A clause for such an errno.
std::string obstacle_in_words(int error);

}  // namespace planguard
