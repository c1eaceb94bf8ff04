#pragma once

#include <memory>
#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"
#include "policy/shell/script_survey.hpp"
#include "watch/os/file.hpp"

namespace planguard {

class OutputUse;
class PassingFiles;

/// Of what earlier commands have left on a layer.
enum class Freshness {
  stale,
  /// No source has been added, removed or replaced. One may have been overwritten and given an old time.
  fresh_at_a_glance,
  fresh,
};

struct Settlement {
  /// Why what the command built or fetched does not last.
  enum class Loss { none, dropped_edits, trial, project_changed, stale_base, too_large, disk_full };

  /// From the worktree's top.
  std::vector<std::string> dropped;
  /// Sources that were added or changed, and then put back.
  std::vector<std::string> trials;
  Loss loss = Loss::none;
};

/// One command's share of a session's scratch layers. Each command writes to upper folders of its own, so any
/// number can run at once. Those then join the session's kept folders, which lie beneath the upper ones of
/// later commands.
///
/// A layer is a cache with one rule: it holds only what was made from the real project as it is. So a command
/// whose edits are dropped leaves nothing, and a kept folder goes whole once the real files under it change.
class ScratchRun {
 public:
  /// `apart` is what lies in the worktree and is no source.
  /// Throws if the folders cannot be made, or could not serve.
  ScratchRun(const std::string& session, const std::string& worktree, const std::vector<std::string>& caches,
             std::vector<std::string> apart, ScriptSurvey script);

  /// The worktree's first.
  const std::vector<Layer>& layers() const { return m_layers; }
  /// Something that earlier commands had left was stale, and nothing has been built since. True only once.
  bool take_news_of_drop() const;

  /// Call it just before the command starts, from its `folder`. Returns a descriptor, or -1 if the script
  /// needs no watch. Call `hear_changes` whenever it is readable.
  int watch_for_trials(const std::string& folder);
  void hear_changes();
  /// In the command's process, once the layers are mounted.
  void on_mounted();

  /// Keeps what is to last. Unless children of the command still have the layers `mounted`, removes the rest.
  /// If it throws, the session's layers are gone.
  Settlement settle(bool mounted);

 private:
  void add_layer(const std::string& place);
  Freshness drop_if_stale(size_t index, size_t most_sources) const;
  /// Makes up for a glance at the start.
  bool has_stale_base() const;
  Settlement sort_and_keep(bool mounted);
  Settlement::Loss keep_all(const std::vector<size_t>& written, bool mounted);
  /// False if the real files have changed since the command began.
  bool keep(size_t index, bool mounted);
  Settlement::Loss excess_after(uint64_t added) const;
  void clear_away();

  std::string m_session;
  std::string m_session_folder;
  Fd m_session_handle;
  std::string m_folder;
  Fd m_lock;
  std::vector<std::string> m_apart;
  ScriptSurvey m_script;
  /// In epoch nanoseconds.
  int64_t m_start = 0;
  std::vector<Layer> m_layers;
  /// For each layer, the kept folder that the command builds on, if there is one. Its lock delays a removal.
  std::vector<Fd> m_bases;
  /// Null unless the sources got only a glance.
  std::shared_ptr<OutputUse> m_output_use;
  std::shared_ptr<PassingFiles> m_passing_files;
  /// The kept folders share files with the upper ones, which children may still change.
  bool m_shares_files = false;
};

}  // namespace planguard
