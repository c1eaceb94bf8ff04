#include "guard/sandbox/scratch/carrying.hpp"

#include <algorithm>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "watch/os/folder.hpp"

namespace planguard {
namespace {

class Carrier {
 public:
  Carrier(const Layer& layer, const std::vector<std::string>& places, int64_t start_ms,
          const MayCarry& may_carry)
      : m_layer(layer), m_places(places), m_start_ms(start_ms), m_may_carry(may_carry) {}

  LeftBehind carry() {
    visit_folder(m_layer.place, false);
    if (m_left.refused.empty() && m_left.overtaken.empty()) {
      std::ranges::for_each(m_removed, remove_tree);
    } else {
      std::ranges::copy(m_removed, std::back_inserter(m_left.refused));
    }
    return std::move(m_left);
  }

 private:
  std::string upper(const std::string& path) const {
    return join_path(m_layer.upper, path_below(path, m_layer.place));
  }

  bool is_in_a_place(const std::string& path) const {
    return std::ranges::any_of(m_places, [&](const std::string& place) { return is_within(path, place); });
  }

  /// Notes why not.
  bool may_change(const std::string& path) {
    const auto real = look_at_entry(path);
    if (!m_may_carry(path, false)) {
      m_left.refused.push_back(path);
    } else if (real && real->st_ctim.tv_sec * 1000 + real->st_ctim.tv_nsec / 1'000'000 >= m_start_ms) {
      m_left.overtaken.push_back(path);
    } else {
      return true;
    }
    return false;
  }

  bool may_remove(const std::string& path) {
    return is_plain_folder(path) ? std::ranges::all_of(names_in_folder(path),
                                                       [&](const std::string& name) {
                                                         return may_remove(join_path(path, name));
                                                       })
                                 : may_change(path);
  }

  void note_removal(const std::string& path) {
    if (may_remove(path)) {
      m_removed.push_back(path);
    }
  }

  void carry_file(const std::string& path, const struct stat& entry) {
    if (!S_ISREG(entry.st_mode) || static_cast<size_t>(entry.st_size) > k_max_plan_size ||
        is_plain_folder(path)) {
      m_left.refused.push_back(path);
    } else if (may_change(path)) {
      write_atomically(path, read_file(upper(path), k_max_plan_size).value_or(""), IfExists::replace,
                       (entry.st_mode & 0777) | S_IRUSR | S_IWUSR);
    }
  }

  /// `was_replaced`: the command removed a folder here or above, so the real files do not show through.
  void visit_folder(const std::string& folder, bool was_replaced) {
    const std::vector<std::string> names = names_in_layer(upper(folder));
    for (const std::string& name : was_replaced ? names_in_folder(folder) : std::vector<std::string>()) {
      if (const std::string path = join_path(folder, name);
          is_in_a_place(path) && !std::ranges::binary_search(names, name)) {
        note_removal(path);
      }
    }
    for (const std::string& name : names) {
      visit(join_path(folder, name), was_replaced);
    }
    if (!names.empty() || !is_in_a_place(folder) || path_exists(folder)) {
      return;
    }
    if (m_may_carry(folder, true)) {
      make_directories(folder);
    } else {
      m_left.refused.push_back(folder);
    }
  }

  void visit(const std::string& path, bool was_replaced) {
    const auto leads_there = [&](const std::string& place) { return is_within(place, path); };
    const auto entry = is_in_a_place(path) || std::ranges::any_of(m_places, leads_there)
                           ? look_at_entry(upper(path))
                           : std::nullopt;
    if (!entry) {
      return;
    }
    if (S_ISDIR(entry->st_mode) && (is_plain_folder(path) || !look_at_entry(path))) {
      visit_folder(path, was_replaced || is_opaque(upper(path)));
    } else if (is_in_a_place(path)) {
      is_whiteout(*entry) ? note_removal(path) : carry_file(path, *entry);
    }
  }

  const Layer& m_layer;
  const std::vector<std::string>& m_places;
  int64_t m_start_ms;
  const MayCarry& m_may_carry;
  std::vector<std::string> m_removed;
  LeftBehind m_left;
};

/// Follows no link that the command may have left in the place of a folder.
void clear_below(const std::string& upper, std::string_view below) {
  const size_t slash = below.find('/');
  const std::string next = join_path(upper, below.substr(0, slash));
  if (slash == std::string_view::npos) {
    discard_tree(next);
  } else if (is_plain_folder(next) && !is_opaque(next)) {
    clear_below(next, below.substr(slash + 1));
    remove_empty_folder(next);
  }
}

}  // namespace

LeftBehind carry_out_of_layer(const Layer& layer, const std::vector<std::string>& places, int64_t start_ms,
                              const MayCarry& may_carry) {
  return Carrier(layer, places, start_ms, may_carry).carry();
}

void clear_from_layer(const Layer& layer, const std::vector<std::string>& places) {
  for (const std::string& place : places) {
    if (place != layer.place && is_within(place, layer.place)) {
      clear_below(layer.upper, path_below(place, layer.place));
    }
  }
}

}  // namespace planguard
