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
  Carrier(const Layer& layer, const std::vector<std::string>& places, const MayCarry& may_carry)
      : m_layer(layer), m_places(places), m_may_carry(may_carry) {}

  void carry() {
    visit_folder(m_layer.place, false);
    for (const std::string& path : m_left_any ? std::vector<std::string>() : m_removed) {
      remove_tree(path);
      if (const auto entry = look_at_entry(upper(path)); entry && is_whiteout(*entry)) {
        remove_file(upper(path));
      }
    }
    // The innermost first. A folder that stayed would count as a change of its own.
    for (const std::string& folder : m_visited) {
      if (is_plain_folder(folder) && !(m_left_any && is_opaque(upper(folder)))) {
        remove_empty_folder(upper(folder));
      }
    }
  }

 private:
  std::string upper(const std::string& path) const {
    return join_path(m_layer.upper, path_below(path, m_layer.place));
  }

  bool is_in_a_place(const std::string& path) const {
    return std::ranges::any_of(m_places, [&](const std::string& place) { return is_within(path, place); });
  }

  bool may_remove(const std::string& path) const {
    return is_plain_folder(path) ? std::ranges::all_of(names_in_folder(path),
                                                       [&](const std::string& name) {
                                                         return may_remove(join_path(path, name));
                                                       })
                                 : m_may_carry(path, false);
  }

  void note_removal(const std::string& path) {
    if (may_remove(path)) {
      m_removed.push_back(path);
    } else {
      m_left_any = true;
    }
  }

  void carry_file(const std::string& path, const struct stat& entry) {
    if (!S_ISREG(entry.st_mode) || static_cast<size_t>(entry.st_size) > k_max_plan_size ||
        is_plain_folder(path) || !m_may_carry(path, false)) {
      m_left_any = true;
      return;
    }
    write_atomically(path, read_file(upper(path), k_max_plan_size).value_or(""), IfExists::replace,
                     (entry.st_mode & 0777) | S_IRUSR | S_IWUSR);
    remove_file(upper(path));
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
    if (names.empty() && is_in_a_place(folder) && !path_exists(folder) && m_may_carry(folder, true)) {
      make_directories(folder);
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
      m_visited.push_back(path);
    } else if (is_in_a_place(path)) {
      is_whiteout(*entry) ? note_removal(path) : carry_file(path, *entry);
    }
  }

  const Layer& m_layer;
  const std::vector<std::string>& m_places;
  const MayCarry& m_may_carry;
  std::vector<std::string> m_removed;
  std::vector<std::string> m_visited;
  bool m_left_any = false;
};

}  // namespace

void carry_out_of_layer(const Layer& layer, const std::vector<std::string>& places,
                        const MayCarry& may_carry) {
  Carrier(layer, places, may_carry).carry();
}

}  // namespace planguard
