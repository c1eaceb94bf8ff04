#include "watch/plans/plans.hpp"

#include "watch/store/projects.hpp"

namespace planguard {

Project load_known_project(Database& store, const std::string& root) {
  return load_project_under(root, user_policy_of(store, root));
}

}  // namespace planguard
