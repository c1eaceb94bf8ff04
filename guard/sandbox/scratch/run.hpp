#pragma once

#include <memory>
#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"
#include "policy/shell/script_survey.hpp"
#include "watch/os/file.hpp"

namespace planguard {

class KeptLayer;
class OutputUse;
class PassingFiles;
class SessionFolder;

struct ScratchPlaces {
  std::string worktree;
  std::vector<std::string> caches;
  /// What lies in the worktree and is no source.
  std::vector<std::string> apart;
  /// Those of them whose changes are made real, and not kept.
  std::vector<std::string> carried;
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
  /// Throws if the folders cannot be made, or could not serve.
  ScratchRun(const std::string& session, ScratchPlaces places, ScriptSurvey script);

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
  void add_layer(const std::string& place, size_t most_sources);
  Settlement sort_and_keep(bool mounted);
  Settlement::Loss keep_all(const std::vector<KeptLayer*>& written, bool mounted);
  void clear_away();

  ScratchPlaces m_places;
  ScriptSurvey m_script;
  /// In epoch nanoseconds.
  int64_t m_start = 0;
  std::shared_ptr<SessionFolder> m_session;
  /// The command's own.
  std::string m_folder;
  Fd m_lock;
  std::vector<Layer> m_layers;
  std::vector<std::shared_ptr<KeptLayer>> m_kept;
  /// Null unless the sources got only a glance.
  std::shared_ptr<OutputUse> m_output_use;
  std::shared_ptr<PassingFiles> m_passing_files;
};

}  // namespace planguard
