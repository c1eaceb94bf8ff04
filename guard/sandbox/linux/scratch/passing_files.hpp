#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"
#include "watch/os/file.hpp"
#include "watch/project/ignored.hpp"

struct inotify_event;

namespace planguard {

/// A file or folder that a command made and then removed or renamed. It leaves no sign on the layer.
struct PassingFile {
  /// From the worktree's top.
  std::string path;
  bool is_named_in_script = false;
  /// It only got another name among the sources, as a tool's staging copy does.
  bool was_renamed = false;
};

/// Watches the folders of sources in a layer's upper folder while a command runs.
class PassingFiles {
 public:
  PassingFiles(const Layer& layer, std::string script);

  /// Readable when `hear` has work.
  int descriptor() const { return m_queue.get(); }
  /// Never blocks. A folder is watched only once this has heard of it, so call it promptly.
  void hear();
  /// Where some may have passed unseen, one with a made-up name stands for them.
  std::vector<PassingFile> so_far();

 private:
  void hear(const inotify_event& event);
  /// A `prefix` is empty, or a folder and a slash.
  void watch(const std::string& prefix);
  void watch_if_for_sources(const std::string& folder);
  void forget(const std::string& prefix);
  void doubt(const std::string& prefix);

  Layer m_layer;
  std::string m_script;
  GitIgnores m_git;
  Fd m_queue;
  /// By watch number.
  std::map<int, std::string> m_prefixes;
  /// Whether each was only ever renamed.
  std::map<std::string, bool> m_gone;
  /// By the number that joins the two halves of a rename.
  std::map<uint32_t, std::string> m_leaving;
};

}  // namespace planguard
