#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/hosts/wiring/changes.hpp"

namespace planguard {

/// Where a host is wired: in one project, or for the user.
struct Site {
  bool global = false;
  /// The current project, also when `global`.
  std::string root;
  std::string home;
  /// The running planguard.
  std::string binary;
};

Site current_site(bool global);

/// One line of `doctor`.
struct Finding {
  enum class Level { ok, warning, problem };

  Level level = Level::ok;
  /// For a warning or a problem, the cause and the cure.
  std::string message;
};

using Findings = std::vector<Finding>;

struct McpServer {
  std::string name;
  /// How the names of its tools begin, as `tools.read_only` sees them: "fs_".
  std::string tool_prefix;
};

/// What `init` and `doctor` know of one host. Any method may throw `Error` over a file that it cannot
/// understand.
class Installer {
 public:
  struct Identity {
    /// The value of `--host`.
    std::string_view host;
    /// "Claude Code".
    std::string_view title;
    /// The host's command, which is looked for on PATH and never run.
    std::string_view program;
  };

  virtual ~Installer() = default;

  virtual Identity identity() const = 0;
  /// The folder of the host's settings. That it exists shows that the host is in use.
  virtual std::string settings_folder(const Site& site) const = 0;

  /// Plans nothing where the wiring is already as it should be.
  virtual void install(const Site& site, Changes& changes) const = 0;
  virtual void remove(const Site& site, Changes& changes) const = 0;

  /// True for damaged or partial wiring too.
  virtual bool is_wired(const Site& site) const = 0;
  /// For a wired site: runs the installed command in a `Probe`, and looks for whatever would silently disable
  /// it.
  virtual Findings examine(const Site& site) const = 0;

  /// The third-party servers in the user's and the project's settings.
  virtual std::vector<McpServer> mcp_servers(const Site& site) const = 0;
};

const std::vector<const Installer*>& all_installers();
/// Throws for an unknown host.
const Installer& installer_for(std::string_view host);

/// "planguard init --host claude --global"
std::string init_command(std::string_view host, const Site& site);

/// The path of `planguard-shell`: the link beside the binary, or else one that this plans in the data folder.
std::string provide_shell_link(const Site& site, Changes& changes);

}  // namespace planguard
