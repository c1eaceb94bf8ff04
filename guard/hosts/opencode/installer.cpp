#include "guard/hosts/opencode/installer.hpp"

#include "guard/hosts/opencode/config.hpp"
#include "guard/hosts/opencode/plugin.hpp"
#include "guard/hosts/wiring/git.hpp"
#include "guard/hosts/wiring/probe.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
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
    const auto settings = installed_settings(site);
    if (!settings || !settings->hosts.contains(host()) ||
        !is_intact_plugin(Changes().read(plugin_path(site)).value_or(""), *settings)) {
      return {{Finding::Level::problem,
               fmt::format("{} is missing, damaged or from another version.{}", plugin, cure)}};
    }
    if (!path_exists(settings->binary)) {
      return {{Finding::Level::problem,
               fmt::format("{} calls {}, which is gone.{}", plugin, settings->binary, cure)}};
    }
    Findings findings = {try_forbidden_write(settings->binary, cure)};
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

  /// Makes the call that the plugin makes.
  Finding try_forbidden_write(const std::string& binary, const std::string& cure) const {
    const Probe probe;
    const Json request = {
        {"event", "tool"}, {"session", {{"id", "doctor"}}},
        {"agent", "plan"}, {"cwd", probe.project()},
        {"tool", "write"}, {"input", {{host() == "opencode" ? "path" : "filePath", "src/main.c"}}}};
    const Captured result = probe.run({binary, "hook", "--host", host()}, json_text(request));
    // A denial for the right reason names the plan instead.
    if (result.status == 2 && contains(result.err, join_path(probe.home(), ".opencode/plan/"))) {
      return {Finding::Level::ok, "The plugin is intact, and its hook refused Plan a write to src/main.c."};
    }
    return {Finding::Level::problem, fmt::format("{} did not refuse Plan a write as it should ({}).{}",
                                                 binary, summary_of(result), cure)};
  }
};

class PluginAndSettingsInstaller : public PluginInstaller {
 public:
  Identity identity() const override { return {"opencode", "OpenCode v2", "opencode"}; }

  std::vector<std::string> roots_read(const Site& site) const override { return site.folders_up_to("/"); }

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
