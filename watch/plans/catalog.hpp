#pragma once

#include <functional>
#include <string>
#include <vector>

#include "watch/store/projects.hpp"

namespace planguard {

struct PlanList {
  /// Present plans, by name.
  std::vector<Plan> plans;
  /// Files that look like plans and cannot be read as one, so that they are not taken for absent.
  std::vector<std::string> warnings;
};

/// The project's plans as they are on the disk now: those of its sessions, wherever they lie, and those in
/// its plans directory that no other project owns. With `all`, every project's.
PlanList list_plans(Database& store, const Project& project, bool all,
                    const std::function<void(size_t done, size_t total)>& on_progress = nullptr);

/// The file of the plan that people call `name`, which may have been deleted or never written. `name` may
/// also be a file name or a path. Throws `not_found` with the nearest spelling, and refuses a name that
/// several plans have.
std::string find_plan_path(Database& store, const Project& project, const std::string& name);

/// What tells a plan from others with its file name: its path below the plans directory, else its whole path.
std::string unique_plan_name(const Project& project, const std::string& path);

/// Whether it is the project's, a plan of one of its sessions, or nobody's.
bool belongs_to(Database& store, const Plan& plan, const Project& project);

}  // namespace planguard
