#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/hosts/wiring/installer.hpp"
#include "watch/json/json.hpp"

// Some hosts have a setting for their plans folder, and take only one inside the project.
namespace planguard {

struct PlansSetting {
  std::vector<std::string> keys;
  /// Where `init` keeps a copy of the value, by which it tells its own from one that the user chose.
  std::vector<std::string> copy_keys;
};

/// The last of `copy_keys`. The hosts have no place for a note but among environment variables.
constexpr const char* k_plans_copy_name = "PLANGUARD_INIT_PLANS_DIRECTORY";

/// `plans.directory` relative to the project, if it is inside. For a global site, only the user's policy
/// counts.
std::optional<std::string> plans_folder_in_project(const Site& site);

/// Sets or, given nothing, erases the setting, unless the user chose its value.
void point_plans_setting(Json& settings, const PlansSetting& setting,
                         const std::optional<std::string>& folder);

/// Says where the host will keep plans. `files` are its settings files, the strongest first.
Finding examine_plans_setting(const Installer& installer, const Site& site, const PlansSetting& setting,
                              const std::vector<std::string>& files);

}  // namespace planguard
