#pragma once

#include <sys/stat.h>

#include <functional>
#include <map>
#include <string>

#include "guard/sandbox/boundary.hpp"

namespace planguard {

/// Empty copies of real folders, put in a layer's upper folder before its command starts. Overlayfs would
/// make each at the first change within it, which is a little late for a watch.
class PreparedFolders {
 public:
  /// Is asked about paths from the worktree's top, from the top down.
  using IsWanted = std::function<bool(const std::string& path)>;

  PreparedFolders(Layer layer, const IsWanted& is_wanted);

  /// By prefix, which is a folder and a slash.
  const std::map<std::string, mode_t>& modes() const { return m_modes; }
  /// No process may still have the layer mounted.
  void remove_unused(const std::string& prefix = "") const;

 private:
  void prepare(const std::string& prefix, const IsWanted& is_wanted);

  Layer m_layer;
  std::map<std::string, mode_t> m_modes;
};

}  // namespace planguard
