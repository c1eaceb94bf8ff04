#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

struct FoundHost {
  Installer::Identity identity;
  /// Its program or its settings folder.
  std::string trace;
  /// Each of "project", "global" and "unreadable" that applies.
  std::vector<std::string> wired;
};

/// The hosts on PATH or with a settings folder. None is run.
std::vector<FoundHost> find_hosts(const std::string& directory);

struct InitRequest {
  std::vector<std::string> hosts;
  /// Also each host that is found or, to remove, that is wired.
  bool all = false;
  /// In the project.
  std::string directory;
  bool global = false;
  bool remove = false;
  /// To remove: in every project that is known to be wired, and globally.
  bool everywhere = false;
  bool dry_run = false;
};

struct InitResult {
  Installer::Identity identity;
  Site site;
  std::vector<FileChange> files;
  std::vector<std::string> notes;
};

/// Wires or unwires the hosts. A file that cannot be understood stops it before anything has changed.
std::vector<InitResult> init_hosts(const InitRequest& request);

struct WiredPlace {
  /// A project's root, or "global".
  std::string place;
  std::vector<std::string> hosts;
};

/// Where `init` has run or a hook has called, and a host is still wired.
std::vector<WiredPlace> find_wired_places();

struct Inheritance {
  Site site;
  Changes changes;
  /// A sentence for each host that could not be wired.
  std::vector<std::string> failures;
};

/// Wires the worktree around `directory` as its repository is wired.
Inheritance inherit_wiring(const std::string& directory, bool dry_run);

/// Throws for an unknown host.
const Installer& installer_for(std::string_view host);

}  // namespace planguard
