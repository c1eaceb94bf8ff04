#include "guard/sandbox/linux/scratch/kept_layer.hpp"

#include <sys/file.h>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "guard/sandbox/scratch/layers.hpp"
#include "policy/base/path.hpp"

namespace planguard {
namespace {

/// The topmost layer that has a folder gives it its mode.
void make_folder_like(const std::string& folder, const std::string& real) {
  const auto model = look_at_entry(real);
  if (mkdir(folder.c_str(), S_IRWXU) == 0 && model) {
    chmod(folder.c_str(), model->st_mode | S_IRWXU);
  }
}

}  // namespace

KeptLayer::KeptLayer(Layer layer, Sources sources, size_t most_sources)
    : m_layer(std::move(layer)),
      m_sources(std::move(sources)),
      m_freshness(drop_if_stale(most_sources)),
      m_base(open_plain_folder(m_layer.kept)) {
  make_folder_like(m_layer.upper, m_layer.place);
  mkdir(m_layer.work.c_str(), S_IRWXU);
  m_layer.builds_on_kept = m_base && flock(m_base.get(), LOCK_SH) == 0;
}

Freshness KeptLayer::drop_if_stale(size_t most_sources) const {
  const Freshness freshness =
      is_directory(m_layer.kept) ? freshness_of(m_layer, m_sources, most_sources) : Freshness::fresh;
  if (freshness == Freshness::stale) {
    forget_footing(m_layer);
    drop_scratch_folder(m_layer.kept);
  }
  return freshness;
}

bool KeptLayer::has_lost_base() const {
  return m_base && !is_still_at(m_base, m_layer.kept);
}

bool KeptLayer::has_stale_base() const {
  // A command that ran beside this one may have found out first.
  return has_lost_base() || drop_if_stale(k_all_sources) == Freshness::stale;
}

bool KeptLayer::keep(bool mounted, int64_t start, const std::vector<std::string>& carried) {
  drop_if_stale(0);
  // The upper folder has only what differs from its base.
  if (has_lost_base()) {
    return false;
  }
  forget_footing(m_layer);
  make_folder_like(m_layer.kept, m_layer.place);
  if (mounted) {
    std::vector<std::string> left_out;
    for (const std::string& place : carried) {
      if (is_within(place, m_layer.place)) {
        left_out.push_back(join_path(m_layer.upper, path_below(place, m_layer.place)));
      }
    }
    m_shared = link_into_kept(m_layer.upper, m_layer.kept, m_layer.place, left_out);
    if (!m_base) {
      m_base = open_plain_folder(m_layer.kept);  // What the children add later rests on this.
    }
  } else {
    move_into_kept(m_layer.upper, m_layer.kept, m_layer.place);
  }
  if (record_footing(m_layer, m_sources, start)) {
    return true;
  }
  drop_scratch_folder(m_layer.kept);
  return false;
}

void KeptLayer::subtract_shared() const {
  if (m_shared && !has_lost_base()) {
    subtract_merged(*m_shared, m_layer.upper, m_layer.kept);
  }
}

bool KeptLayer::let_go() const {
  if (m_base) {
    flock(m_base.get(), LOCK_UN);
  }
  return has_lost_base();
}

}  // namespace planguard
