#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/rules/patch.hpp"
#include "policy/rules/verdict.hpp"
#include "watch/store/hook_memory.hpp"

// What an adapter makes of a host's payload. Nothing past this point knows one host from another.
namespace planguard {

class Json;

/// Who is asking, on the host's word.
struct Caller {
  /// A `--host` name, or empty.
  std::string host;
  /// A subagent has an id of its own. Where a host gives it the parent's, the adapter joins the two.
  std::string session;
  std::string parent;
  std::string forked_from;
  std::optional<int64_t> created;
  std::string slug;
  std::string prompt;
  /// Another for each prompt that starts a turn. Empty says nothing.
  std::string turn;
  /// Nothing where the payload does not show it: then the stored agent counts, else `build`.
  std::optional<std::string> agent;
  /// Where a subagent's payload shows its parent's mode. It can make the subagent a planner, and never
  /// switches a parent that the store knows.
  std::optional<std::string> parent_agent;
  /// Absolute.
  std::string cwd;
  /// Where the host tells the project's folder apart from a working directory that wanders.
  std::string project_directory;
  /// The plan file that the host itself names. The session adopts it.
  std::string host_plan_file;
  bool calls_tool = false;
  /// The file that the tool writes, if it is one.
  std::string file_to_write;
  /// Where the host refuses `plans.directory`: its own folder, which then holds this session's plan.
  std::string host_plans_directory;
  /// A plan that the host holds only in chat. Saved at the switch, unless someone has written the file.
  std::string chat_plan;
  /// The host started this session to carry out a `chat_plan` from another one.
  bool planned_elsewhere = false;
  /// The same for another session's plan file, which this one adopts.
  std::string continued_plan;
  /// It has been in plan mode since its last call, though no call showed it.
  bool planned_unseen = false;
  /// A tool switched to `agent`, and no later payload will show it.
  bool switched_by_tool = false;
  /// The host, if it names the plan itself: in the same request as the reminder, but after the hook has run.
  std::string_view plan_named_by;
  /// The host tells its planner to write a plan, so the reminder must not say to wait for the user.
  bool host_asks_for_plan = false;
};

/// How a host reads a leading "~/".
enum class Tilde { home, literal, either };

Tilde tilde_in(PatchDialect dialect);

struct ToolCall {
  enum class Kind {
    /// Reads, searches, asks or keeps to-dos; also planguard's own tools, which ask the policy themselves.
    harmless,
    /// Starts a subagent.
    delegate,
    write,
    patch,
    shell,
    /// A third-party tool, or one of the host's that changes things.
    other,
  };

  Kind kind = Kind::other;
  /// As the host names it, and as `tools.read_only` lists it.
  std::string name;
  /// The host's id of the call, or empty.
  std::string id;
  /// Points into the payload.
  const Json* input = nullptr;
  /// For `write`: the file as the model spelled it, or empty if the input had none.
  std::string path;
  /// Other files that the host may take `path` to mean, which must pass too. Absolute.
  std::vector<std::string> other_readings;
  Tilde tilde = Tilde::home;
  /// Where a relative path starts, if not at the caller's `cwd`.
  std::string base;
  /// For `patch`, the patch; for `shell`, the command. Points into the payload.
  std::string_view text;
  /// A patch must pass in each of these that accepts it.
  std::vector<PatchDialect> dialects;
  /// For `shell`: the adapter can run it through `planguard-shell`.
  bool can_confine = false;
  /// That shell is not told to confine: it looks up the mode of the session's main thread.
  bool shell_follows_session = false;
  /// What follows the prefix that the host gives planguard's own tools, or empty.
  std::string own_name;
  /// The host asks again about a call that has passed, so it is not logged a second time.
  bool repeated = false;
  /// It writes the notes that the host keeps for its model outside the project, as any mode may.
  bool is_hosts_memory = false;
  /// It acts on another machine.
  bool remote = false;
  /// The host cannot make the plan's folder itself.
  bool needs_plan_folder = false;
};

/// One event of a host.
struct HookRequest {
  enum class Ask {
    nothing,
    /// Only that `memory` is kept.
    remember,
    tool,
    context,
    /// The briefing alone, for a session whose first prompt is still to come and will name its plan.
    opening,
    compact,
    command,
    /// The agent has ended its turn. The answer is at most a notice, and starts no other.
    turn_end,
    /// These three are the neutral protocol's `tools`, `call` and `access`.
    own_tools,
    own_tool,
    access,
  };

  Ask ask = Ask::nothing;
  Caller caller;
  ToolCall call;
  /// What a person typed after "/planguard".
  std::string command;
  /// As it is to be kept. Only a host whose context stays in its history has one: it gets each text once, and
  /// again only when that has changed or may have been lost.
  std::optional<HookMemory> memory;
  /// How the host has just started or resumed the session, or empty.
  std::string start;
  bool after_tool = false;
  /// The host does not tell when a turn ends, so this prompt stands for the end of the last one.
  bool ends_last_turn = false;
  /// A summary has replaced the history, with no event of its own.
  bool compacted = false;
  /// The person said yes to this text in the host's own dialog.
  std::optional<std::string> approved_text;
  /// A plan file that the host has deleted against the user's wish.
  std::string lost_plan;
};

/// A session in which nothing more happens until a person speaks.
struct IdleSession {
  Caller caller;
  /// The plan that the host's own dialog is showing, if it is that which waits.
  std::optional<std::string> dialog;
};

/// How long a process waits for such a session: over a weekend.
constexpr std::chrono::hours k_longest_idle_wait{96};

/// What a person's verdict asks of it.
struct StartedTurn {
  /// Otherwise it is to revise the plan.
  bool builds = false;
  bool leaves_plan = false;
  /// For a dialog, whose answer no other hook follows.
  std::string context;
};

struct HookAnswer {
  Verdict verdict;
  /// The agent whose rules hold.
  std::string agent;
  /// Empty for a subagent, or if the store or the policy is unusable.
  std::string plan_file;
  /// It has Plan's limits.
  bool planning = false;
  /// The Plan reminder, the handoff, the note for a summariser, or nothing.
  std::string reminder;
  /// Checkpoint and worklog. Changes only at a start or after a compaction.
  std::string briefing;
  /// For the person: one line on what waits for them, or the answer to their command.
  std::string notice;
  /// Absolute globs that the host must open for this agent.
  std::vector<std::string> writable;
  /// For `access`.
  std::map<std::string, std::vector<std::string>> writable_by_agent;
  bool handoff = false;
  /// Why its limits could be recorded nowhere, or empty. A host that will not show its mode again must stop.
  std::string mode_lost;

  /// The reminder and the briefing, within the limit on injected context.
  std::string context() const;
};

}  // namespace planguard
