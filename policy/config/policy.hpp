#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/glob/glob.hpp"

namespace planguard {

/// Where a setting was written. A default has no file.
struct Origin {
  std::string file;
  int line = 0;
};

/// "file:line", or "default".
std::string describe(const Origin& origin);

struct PathRule {
  Glob glob;
  Origin origin;
};

/// One entry under `agents` in one file.
struct AgentRules {
  /// Lower case, or "*".
  std::string agent;
  std::vector<PathRule> deny;
  std::optional<std::vector<PathRule>> allow;
  Origin allow_origin;
  /// The "!" patterns of `deny`, which no other list heeds.
  std::vector<PathRule> exceptions;
  /// Of the project's file that holds the entry. Empty for the user's.
  std::string folder;
  /// Its allow list cannot widen Plan mode, since the session did not begin under its file.
  bool only_limits = false;
};

struct PolicyTest {
  std::string agent;
  std::string write;
  bool expect_allow = false;
  Origin origin;
  /// Where a relative `write` starts.
  std::string folder;
};

enum class PlanAccess { session_file, directory };
enum class PlanLayout { file, folder };
enum class PlanCreation { on_request, always };
enum class HandoffRequirement { written, ready, approved };
enum class HandoffTrigger { on_switch, automatic };
enum class HandoffGate { off, planned, all };
enum class ShellConfinement { automatic, require, off };

struct TeamPolicy {
  bool share = false;
  /// A branch, or empty.
  std::string approved_on;
  /// In lower case. Empty for anybody.
  std::vector<std::string> approvers;
  bool self_approval = true;
  /// An absolute path, or empty.
  std::string signers;
  /// False where the user's own policy asks for a yes and does not set `share`, since a clone is not trusted.
  bool trusts_git = true;

  bool uses_git() const { return share || !approved_on.empty(); }
  bool is_set() const { return uses_git() || !approvers.empty() || !self_approval || !signers.empty(); }
};

/// The folder in the plans directory that holds a team's records. No agent may write a path through this
/// name.
constexpr std::string_view k_records_folder = ".planguard-reviews";

/// The effective settings for one project: the defaults, the user's file, then each from the worktree's top
/// down to the project.
struct Policy {
  /// Absolute and expanded.
  std::string plans_directory;
  std::string plan_filename = "{created}-{slug}.md";
  PlanLayout plan_layout = PlanLayout::file;
  PlanAccess plan_access = PlanAccess::session_file;
  PlanCreation plan_creation = PlanCreation::on_request;
  /// Lower case.
  std::vector<std::string> planning_agents = {"plan"};

  std::vector<AgentRules> agents;

  HandoffRequirement handoff_require = HandoffRequirement::written;
  HandoffTrigger handoff_trigger = HandoffTrigger::on_switch;
  HandoffGate handoff_gate = HandoffGate::off;
  std::vector<std::string> handoff_run;
  int handoff_timeout_seconds = 60;

  TeamPolicy team;
  /// The file that was read as the user's own, or empty.
  std::string user_file;

  ShellConfinement shell_confine = ShellConfinement::automatic;
  /// Absolute and expanded.
  std::vector<std::string> shell_writable;
  bool shell_scratch = true;
  bool shell_network = true;
  bool shell_enforce = false;
  std::vector<std::string> read_only_tools;

  bool watch_autostart = true;
  bool self_protect = true;
  std::vector<PolicyTest> tests;

  /// By key, such as "plans.directory". Several for a list that adds up.
  std::map<std::string, std::vector<Origin>, std::less<>> origins;

  bool is_planning_agent(std::string_view agent) const;
  /// The last, if there are several.
  Origin origin_of(std::string_view key) const;
  /// Makes the rules for the worktree `from` hold for the same places in `to`.
  void move_between(std::string_view from, std::string_view to);
};

}  // namespace planguard
