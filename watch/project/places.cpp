#include "watch/project/places.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {

Places::Places(const Project& project) : m_project(&project), m_places{{project.worktree, project.top}} {}

const Policy& Places::policy_for(std::string_view path) {
  Place& place = place_of(parent_of(path));
  if (place.layers.empty() && (place.top.empty() || place.top == m_project->top)) {
    return m_project->policy;
  }
  if (!place.policy) {
    place.policy = read_policies(place);
  }
  return *place.policy;
}

std::vector<std::string> Places::further_files_for(std::string_view path) {
  std::vector<std::string> files;
  for (const Layer& layer : place_of(parent_of(path)).layers) {
    files.push_back(layer.file);
  }
  return files;
}

std::optional<std::string> Places::in_own_worktree(std::string_view path) {
  const std::string& top = place_of(parent_of(path)).top;
  return top.empty() ? std::nullopt : std::optional(join_path(m_project->top, path_below(path, top)));
}

std::optional<std::string> Places::respelled(std::string_view path) const {
  if (!m_project->folds_case) {
    return std::nullopt;
  }
  const std::string main_checkout = m_project->worktree ? m_project->worktree->main_checkout : "";
  for (const std::string& known : {m_project->root, m_project->top, main_checkout}) {
    if (!known.empty() && is_within(folded(path), folded(known))) {
      std::string_view folder = path;
      while (std::ranges::count(folder, '/') > std::ranges::count(known, '/')) {
        folder = parent_of(folder);
      }
      return is_within(path, known) ? std::nullopt
                                    : std::optional(join_path(known, path_below(path, folder)));
    }
  }
  return std::nullopt;
}

Places::Place& Places::place_of(std::string_view folder) {
  if (is_within(m_project->root, folder) && is_within(folder, m_project->top)) {
    return m_places.front();
  }
  const auto known = m_folders.find(folder);
  return known != m_folders.end() ? *known->second
                                  : *m_folders.emplace(folder, &look_at(folder)).first->second;
}

/// A mere link to the repository's `.git` makes no worktree of it.
bool Places::is_own_repository(const std::optional<Worktree>& worktree) const {
  const auto& own = m_project->worktree;
  return worktree && own && worktree->common_dir == own->common_dir &&
         (worktree->is_linked() || worktree->top == own->main_checkout);
}

Places::Place Places::entering(const Worktree& worktree, bool has_policy) {
  if (is_own_repository(worktree)) {
    return {worktree, worktree.top};
  }
  if (worktree.top == "/") {
    return {worktree};
  }
  const Place* outer = &place_of(parent_of(worktree.top));
  // The rules of the checkout around a nested worktree are for that checkout's own files.
  if (const auto& around = outer->worktree;
      around && worktree.is_linked() && around->common_dir == worktree.common_dir && around->top != "/") {
    outer = &place_of(parent_of(around->top));
  }
  // Inside the repository, as in a submodule, rules add up. Outside, they are those of a session begun there.
  return {worktree, outer->top, has_policy && outer->top.empty() ? std::vector<Layer>() : outer->layers};
}

Places::Place& Places::look_at(std::string_view folder) {
  Place place;
  std::optional<std::string> file;
  if (const auto worktree = worktree_at(folder)) {
    file = policy_file_of(folder, worktree);
    place = entering(*worktree, file.has_value());
  } else {
    Place& outer = folder == "/" ? m_places.emplace_back() : place_of(parent_of(folder));
    file = policy_file_of(folder, outer.worktree);
    if (!file) {
      return outer;
    }
    const bool adds_up = outer.worktree || !outer.top.empty();
    place = {outer.worktree, outer.top, adds_up ? outer.layers : std::vector<Layer>()};
  }
  const bool is_ours = !place.top.empty() && (!place.worktree || is_own_repository(place.worktree));
  const std::string own_folder =
      is_ours ? normal_path(join_path(m_project->top, path_below(folder, place.top))) : "";
  if (m_project->has_candidate && own_folder == m_project->root) {
    file = m_project->files.back().name;
  }
  if (file) {
    // A file that the session did not begin under may have come with vendored code, so it opens nothing.
    place.layers.push_back({*file, std::string(folder), !is_ours || !is_within(m_project->root, own_folder)});
  }
  return m_places.emplace_back(std::move(place));
}

Policy Places::read_policies(const Place& place) const {
  const Project& project = *m_project;
  Policy policy = project.policy;
  const bool elsewhere = !place.top.empty() && place.top != project.top;
  if (elsewhere) {
    policy.move_between(project.top, place.top);
  }
  const Surroundings surroundings = surroundings_of(project);
  for (const Layer& layer : place.layers) {
    const PolicyFile file = read_policy(layer.file, layer.folder);
    // The session's own copy of the same text would only say everything twice.
    for (const PolicyFile& own : project.files) {
      if (elsewhere && !own.trusted && own.bytes == file.bytes &&
          path_below(own.folder, project.top) == path_below(layer.folder, place.top)) {
        std::erase_if(policy.agents, [&](const AgentRules& rules) {
          return rules.only_limits && rules.folder == own.folder;
        });
      }
    }
    for (AgentRules& rules : parse_agent_rules(file, surroundings)) {
      rules.only_limits = layer.only_limits;
      policy.agents.push_back(std::move(rules));
    }
  }
  return policy;
}

}  // namespace planguard
