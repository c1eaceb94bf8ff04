#include "guard/hosts/opencode/adapter.hpp"

#include "guard/hosts/opencode/config.hpp"
#include "guard/hosts/opencode/plugin.hpp"
#include "guard/hosts/opencode/probing.hpp"
#include "guard/hosts/wiring/git.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

#include "watch/os/file.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

std::optional<PluginSettings> installed_settings(const Site& site, const Changes& changes = {}) {
  return plugin_settings(changes.read(plugin_path(site)).value_or(""));
}

/// v1 needs only the plugin: without it, its own Plan agent remains.
class PluginInstaller : public Installer {
 public:
  Identity identity() const override { return {"opencode-v1", "OpenCode v1", "opencode"}; }

  std::string settings_folder(const Site& site) const override { return opencode_folder(site); }

  std::vector<std::string> roots_read(const Site& site) const override { return site.folders_in_worktree(); }

  void install(const Site& site, Changes& changes) const override {
    PluginSettings settings = {.id = plugin_id(site),
                               .file = plugin_path(site),
                               .binary = site.binary,
                               .shell = provide_shell_link(site, changes),
                               .hosts = installed_settings(site, changes).value_or(PluginSettings{}).hosts};
    settings.hosts.insert(host());
    changes.write(settings.file, plugin_text(settings));
    if (!site.global) {
      exclude_from_git(changes, settings.file);
    }
  }

  void remove(const Site& site, Changes& changes) const override {
    PluginSettings settings = installed_settings(site, changes).value_or(PluginSettings{});
    const bool was_wired = settings.hosts.erase(host()) > 0;
    if (settings.hosts.empty()) {
      changes.remove(plugin_path(site));
      stop_excluding_from_git(changes, plugin_path(site));
    } else if (was_wired) {
      changes.write(plugin_path(site), plugin_text(settings));
    }
  }

  bool is_wired(const Site& site) const override {
    const auto settings = installed_settings(site);
    // A plugin too damaged to tell whose it is goes with v2's settings if there are any.
    return settings ? settings->hosts.contains(host())
                    : path_exists(plugin_path(site)) && !has_plan_settings(site);
  }

  Findings examine(const Site& site) const override {
    const std::string cure = fmt::format(" Run: {}", init_command(host(), site));
    const std::string plugin = short_path(plugin_path(site), site.root, site.home);
    // Its binary came with the repository, so it is not one to run.
    if (!site.global && is_committed(plugin_path(site))) {
      return {
          {Finding::Level::problem,
           fmt::format("{} is committed, but works on one machine only. Take it out with git rm --cached.{}",
                       plugin, cure)}};
    }
    const std::string text = Changes().read(plugin_path(site)).value_or("");
    const auto settings = plugin_settings(text);
    if (!settings || !settings->hosts.contains(host()) || !is_intact_plugin(text, *settings)) {
      return {{Finding::Level::problem,
               fmt::format("{} is missing, damaged or from another version.{}", plugin, cure)}};
    }
    if (!path_exists(settings->binary)) {
      return {{Finding::Level::problem,
               fmt::format("{} calls {}, which is gone.{}", plugin, settings->binary, cure)}};
    }
    Findings findings = probe_plugin(host(), *settings, text, cure);
    std::ranges::move(examine_off_switches(off_switches(site)), std::back_inserter(findings));
    if (real_path(settings->shell) != real_path(settings->binary)) {
      findings.push_back(
          {Finding::Level::problem,
           fmt::format("{} no longer leads to planguard, so Plan has no shell.{}", settings->shell, cure)});
    }
    return findings;
  }

  std::vector<McpServer> mcp_servers(const Site& site) const override { return opencode_mcp_servers(site); }

 private:
  std::string host() const { return std::string(identity().host); }

  std::vector<std::string> off_switches(const Site& site) const {
    const bool is_v1 = host() == "opencode-v1";
    if (site.global) {
      return is_v1 ? std::vector<std::string>{"OPENCODE_PURE"} : std::vector<std::string>();
    }
    return {"OPENCODE_DISABLE_PROJECT_CONFIG", is_v1 ? "OPENCODE_PURE" : "OPENCODE_CONFIG_PROJECT_DISABLE"};
  }
};

class PluginAndSettingsInstaller : public PluginInstaller {
 public:
  Identity identity() const override { return {"opencode", "OpenCode v2", "opencode"}; }

  std::vector<std::string> roots_read(const Site& site) const override { return site.folders_up_to("/"); }
  SwitchFiles switch_files() const override { return opencode_switch_files(); }
  Switches switches_in(const std::string& text) const override { return opencode_switches_in(text); }

  void install(const Site& site, Changes& changes) const override {
    PluginInstaller::install(site, changes);
    add_plan_settings(site, changes);
  }

  void remove(const Site& site, Changes& changes) const override {
    PluginInstaller::remove(site, changes);
    remove_plan_settings(site, changes);
  }

  bool is_wired(const Site& site) const override {
    return has_plan_settings(site) || (installed_settings(site) && PluginInstaller::is_wired(site));
  }

  Findings examine(const Site& site) const override {
    Findings findings = PluginInstaller::examine(site);
    for (Finding& finding : examine_plan_settings(site)) {
      findings.push_back(std::move(finding));
    }
    return findings;
  }
};

}  // namespace

const Installer& opencode_installer() {
  static const PluginAndSettingsInstaller installer;
  return installer;
}

const Installer& opencode_v1_installer() {
  static const PluginInstaller installer;
  return installer;
}

}  // namespace planguard
