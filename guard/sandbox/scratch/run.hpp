#pragma once

#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"
#include "guard/sandbox/scratch/sorting.hpp"
#include "watch/os/file.hpp"

namespace planguard {

struct Settlement {
  /// From the worktree's top.
  std::vector<std::string> dropped;
  /// The session's layers outgrew their bound, and are empty again.
  bool emptied = false;
};

/// One command's share of a session's scratch layers. Each command writes to upper folders of its own, so any
/// number can run at once. What is to last then joins the session's kept folders, which lie beneath the upper
/// ones of later commands.
class ScratchRun {
 public:
  /// Throws if the folders cannot be made.
  ScratchRun(const std::string& session, const std::string& worktree, const std::vector<std::string>& caches);

  /// The worktree's first.
  const std::vector<Layer>& layers() const { return m_layers; }

  /// Keeps what is to last. Unless children of the command still have the layers `mounted`, removes the rest.
  Settlement settle(const GitView& git, bool mounted);

 private:
  void add_layer(const std::string& place);
  /// Returns the bytes that it adds.
  uint64_t keep(const Layer& layer, const std::vector<std::string>& paths, bool mounted) const;
  bool outgrows_bound(uint64_t added) const;

  std::string m_session;
  std::string m_session_folder;
  Fd m_session_handle;
  std::string m_folder;
  Fd m_lock;
  std::vector<Layer> m_layers;
};

}  // namespace planguard
