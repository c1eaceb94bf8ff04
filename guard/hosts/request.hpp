#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/rules/patch.hpp"
#include "watch/store/database.hpp"

// What an adapter makes of a host's payload. Nothing past this point knows one host from another.
namespace planguard {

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
  /// Where the host refuses `plans.directory`: its own folder, which then holds this session's plan.
  std::string host_plans_directory;
  /// A plan that the host holds only in chat. Saved at the switch, unless someone has written the file.
  std::string chat_plan;
  /// The host started this session to carry out a `chat_plan` from another one.
  bool planned_elsewhere = false;
  /// The same for another session's plan file, which this one adopts.
  std::string continued_plan;
  /// Where the adapter keeps a connection that it needed first. A visit takes it, and opens no second.
  std::optional<Database>* store = nullptr;
};

/// How a host reads a leading "~/".
enum class Tilde { home, literal, either };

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
  /// For `write`: the file as the model spelled it, or empty if the input had none.
  std::string path;
  Tilde tilde = Tilde::home;
  /// Where a relative path starts, if not at the caller's `cwd`.
  std::string base;
  /// For `patch`, the patch; for `shell`, the command. Points into the payload.
  std::string_view text;
  /// A patch must pass in each of these that accepts it.
  std::vector<PatchDialect> dialects;
  /// For `shell`: the adapter can run it through `planguard-shell`.
  bool can_confine = false;
  /// The host asks again about a call that has passed, so it is not logged a second time.
  bool repeated = false;
  /// It acts on another machine.
  bool remote = false;
};

}  // namespace planguard
