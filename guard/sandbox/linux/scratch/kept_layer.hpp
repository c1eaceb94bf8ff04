#pragma once

#include <optional>
#include <vector>

#include "guard/sandbox/linux/scratch/freshness.hpp"
#include "guard/sandbox/linux/scratch/merging.hpp"
#include "watch/os/file.hpp"

namespace planguard {

/// One command's hold on the kept folder of one place. Whatever changes that folder needs the session's turn.
class KeptLayer {
 public:
  /// Makes the command's own folders, and drops a kept one that is stale. With more sources than
  /// `most_sources`, it only glances at them.
  KeptLayer(Layer layer, Sources sources, size_t most_sources);

  const Layer& layer() const { return m_layer; }
  Freshness freshness_at_start() const { return m_freshness; }
  /// A descriptor of the kept folder that the command builds on. Negative if there is none.
  int base() const { return m_base.get(); }

  /// Makes up for a glance at the start.
  bool has_stale_base() const;
  /// False if the real files have changed since `start`, in epoch nanoseconds. `carried` are places whose
  /// changes are made real instead.
  bool keep(bool mounted, int64_t start, const std::vector<std::string>& carried);
  /// The kept folder shares files with the upper one, which children may still change.
  bool shares_files() const { return m_shared && !has_lost_base(); }
  /// Once those children have ended, so that only their changes are left to judge.
  void subtract_shared() const;
  /// Lets the base be removed. True if that was waiting for this command.
  bool let_go() const;

 private:
  Freshness drop_if_stale(size_t most_sources) const;
  bool has_lost_base() const;

  Layer m_layer;
  Sources m_sources;
  Freshness m_freshness;
  /// Its lock delays a removal.
  Fd m_base;
  std::optional<std::vector<MergedEntry>> m_shared;
};

}  // namespace planguard
