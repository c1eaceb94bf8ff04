#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "guard/hosts/wiring/changes.hpp"
#include "guard/hosts/wiring/site.hpp"

namespace planguard {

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

/// The settings files in which a host can be told to skip planguard.
struct SwitchFiles {
  /// Endings, as "/.claude/settings.json", or folders with a final slash. They count in any folder, since the
  /// host may start there.
  std::vector<std::string_view> in_any_project;
  /// Absolute.
  std::vector<std::string> of_user;
};

/// What one of those files says about planguard. Each entry names a setting, for people.
struct Switches {
  /// These turn it off.
  std::set<std::string> against;
  /// Without these it is off, as the host's trust in a folder.
  std::set<std::string> needed;
};

/// What `init` and `doctor` know of one host. Any method may throw `Error` over a file that it cannot
/// understand.
class Installer {
 public:
  struct Identity {
    /// The value of `--host`.
    std::string_view host;
    /// Its name for people.
    std::string_view title;
    /// The host's command, which is looked for on PATH and never run.
    std::string_view program;
  };

  virtual ~Installer() = default;

  virtual Identity identity() const = 0;
  /// The folder of the host's settings. That it exists shows that the host is in use.
  virtual std::string settings_folder(const Site& site) const = 0;

  /// `init` makes these if they are absent.
  virtual std::vector<std::string> folders_needed() const { return {}; }
  /// Plans nothing where the wiring is already as it should be.
  virtual void install(const Site& site, Changes& changes) const = 0;
  virtual void remove(const Site& site, Changes& changes) const = 0;

  /// True for damaged or partial wiring too.
  virtual bool is_wired(const Site& site) const = 0;
  /// The project folders whose wiring a session loads that starts in `site.root`, that one first.
  virtual std::vector<std::string> roots_read(const Site& site) const = 0;
  /// Whether the host itself carries the site's wiring into a worktree that has none.
  virtual bool reaches_new_worktrees(const Site& /*site*/) const { return false; }
  /// For a wired site: runs the installed command in a `Probe`, and looks for whatever would silently disable
  /// it.
  virtual Findings examine(const Site& site) const = 0;

  virtual SwitchFiles switch_files() const { return {}; }
  /// `text` is, or is to be, that of such a file.
  virtual Switches switches_in(const std::string& /*text*/) const { return {}; }

  /// The third-party servers in the user's and the project's settings.
  virtual std::vector<McpServer> mcp_servers(const Site& site) const = 0;
};

/// A problem for each of these variables that is on, and so has the host skip planguard.
Findings examine_off_switches(const std::vector<std::string>& variables);

/// The path of `planguard-shell`: the link beside the binary, or else one that this plans in the data folder.
std::string provide_shell_link(const Site& site, Changes& changes);

}  // namespace planguard
