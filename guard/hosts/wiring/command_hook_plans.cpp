#include "guard/hosts/wiring/command_hook_plans.hpp"

#include "guard/hosts/wiring/settings.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/links.hpp"
#include "watch/project/project.hpp"

namespace planguard {
namespace {

using Level = Finding::Level;

void set_at(Json& settings, const std::vector<std::string>& keys, const std::string& value) {
  object_at(settings, {keys.begin(), keys.end() - 1})[keys.back()] = value;
}

}  // namespace

std::optional<std::string> plans_folder_in_project(const Site& site) {
  const Project project =
      load_project(site.global ? join_path(site.home, ".project-without-policy") : site.root);
  const std::string& folder = project.policy.plans_directory;
  if (!is_within(folder, project.root)) {
    return std::nullopt;
  }
  return std::string(folder == project.root ? "." : path_below(folder, project.root));
}

void point_plans_setting(Json& settings, const PlansSetting& setting,
                         const std::optional<std::string>& folder) {
  const Json& current = value_at(settings, setting.keys);
  if (!current.is_null() && current != value_at(settings, setting.copy_keys)) {
    erase_at(settings, setting.copy_keys);
  } else if (folder) {
    set_at(settings, setting.keys, *folder);
    set_at(settings, setting.copy_keys, *folder);
  } else {
    erase_at(settings, setting.keys);
    erase_at(settings, setting.copy_keys);
  }
}

Finding examine_plans_setting(const Installer& installer, const Site& site, const PlansSetting& setting,
                              const std::vector<std::string>& files) {
  const Installer::Identity host = installer.identity();
  const Project project = load_project(site.root);
  const std::string& wanted = project.policy.plans_directory;
  if (!is_within(wanted, project.root)) {
    return {Level::warning,
            fmt::format("{} refuses a plans directory outside the project, such as {}, so its plans stay in "
                        "its own, under {}. They are guarded and recorded there. To move them, set "
                        "plans.directory to a folder in the project and run init again.",
                        host.title, wanted, installer.settings_folder(site))};
  }
  const std::string key = join(setting.keys, ".");
  for (const std::string& file : files) {
    const Json settings = read_settings(file);
    if (const Json& value = value_at(settings, setting.keys); value.is_string()) {
      if (real_path(join_path(project.root, value.text())) == wanted) {
        return {Level::ok, fmt::format("{} keeps its plans in {}.", host.title, wanted)};
      }
      return {Level::warning, fmt::format("{} in {} is not the policy's plans directory, {}. Delete that "
                                          "setting, then run: planguard init --host {}",
                                          key, file, wanted, host.host)};
    }
  }
  return {Level::warning, fmt::format("{} keeps its plans in its own directory, not in {}. To set {} for "
                                      "this project, run: planguard init --host {}",
                                      host.title, wanted, key, host.host)};
}

}  // namespace planguard
