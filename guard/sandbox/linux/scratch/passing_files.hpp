#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"
#include "guard/sandbox/linux/scratch/prepared_folders.hpp"
#include "watch/os/file.hpp"
#include "watch/project/ignored.hpp"

struct inotify_event;

namespace planguard {

/// What left no sign on a layer. Paths start at the worktree's top. A prefix is empty, or a folder and a
/// slash.
struct Sightings {
  /// Files and folders that the command made and then removed, or moved to another folder.
  std::set<std::string> removed;
  /// Those that only got another name, as a tool's staging copy does.
  std::set<std::string> renamed;
  /// The prefixes in which some may have passed unseen.
  std::set<std::string> unwatched;
  /// The prefixes that were put on the layer for the watch's sake.
  std::set<std::string> prepared;
};

/// Watches the folders of sources in a layer's upper folder while a command runs.
class PassingFiles {
 public:
  /// The folders that the script `names` are watched from the start. `apart` is what is no source.
  PassingFiles(const Layer& layer, std::set<std::string, std::less<>> names, std::vector<std::string> apart);
  PassingFiles(const PassingFiles&) = delete;
  PassingFiles& operator=(const PassingFiles&) = delete;

  /// Readable when `hear` has work.
  int descriptor() const { return m_queue.get(); }
  /// A folder is watched only once this has heard of it, so call it promptly.
  void hear();
  /// Unless the layer is still `mounted`, removes the prepared folders that were not used.
  Sightings so_far(bool mounted);

 private:
  bool lies_apart(const std::string& path) const;
  bool could_be_a_trial(const std::string& path);
  void hear(const inotify_event& event);
  void watch(const std::string& prefix);

  Layer m_layer;
  std::set<std::string, std::less<>> m_names;
  std::vector<std::string> m_apart;
  GitIgnores m_ignores;
  PreparedFolders m_prepared;
  Fd m_queue;
  /// By watch number.
  std::map<int, std::string> m_prefixes;
  Sightings m_seen;
  /// By the number that joins the two halves of a rename.
  std::map<uint32_t, std::string> m_leaving;
};

}  // namespace planguard
