#pragma once

#include <memory>
#include <string>
#include <vector>

#include "policy/rules/verdict.hpp"
#include "policy/rules/write_scope.hpp"

namespace planguard {

struct Writer {
  /// Lower case.
  std::string agent;
  /// By its own name, or as a subagent of a planning session.
  bool planning = false;
  /// Empty for a subagent.
  std::string plan_file;
  /// Of the plan that it builds, if that has one.
  std::shared_ptr<const WriteScope> scope;
  /// While the gate holds it, and so it counts as planning: what is awaited, and how the person gives it.
  std::string held;
  /// It is held because its plan is finished, and so may not change that either.
  bool plan_is_closed = false;
  /// Plans are folders, and it has no plan that is written and unfinished.
  bool may_start_folder = false;
};

/// One reading of a path, with what the disk and the store say of it.
struct WriteTarget {
  /// The file that would change.
  std::string real;
  /// Other names of it. A deny rule may match any.
  std::vector<std::string> aliases;
  /// Links that stand for the file. A delete or a move touches these, so they must be allowed too.
  std::vector<std::string> file_links;
  bool hard_linked = false;
  /// It is a policy, the store, or what loads planguard.
  bool is_guard_file = false;
  /// Whose plan it is, other than the writer's own.
  enum class Owner { nobody, ancestor, other_session } owner = Owner::nobody;
  /// It lies in a folder of the plans directory that holds no plan yet.
  bool is_in_new_folder = false;
  /// Those of `real` and `file_links` that lie in the repository, as named in the session's own worktree.
  std::vector<std::string> project_names;
};

/// A path for a model or a terminal. It can close no tag, and otherwise keeps its spelling, since the model
/// may have to repeat it.
std::string inert_path(std::string_view path);

Verdict judge_write(const Policy& policy, const Writer& writer, const WriteTarget& target);

/// Only what no agent gets past: the guard's own files and the deny lists.
std::optional<Verdict> refusal_for_everyone(const Policy& policy, const Writer& writer,
                                            const WriteTarget& target);

/// Whether a deny rule that says where the file lies, and not only what it is called, matches `path`.
bool is_denied_by_place(const Policy& policy, const Writer& writer, std::string_view path);

/// What a planning agent may write besides its plan file, in words; or empty.
std::string other_writable_places(const Policy& policy, const Writer& writer);

/// The sentence that ends each denial to a planning agent.
std::string what_planner_may_write(const Policy& policy, const Writer& writer);

/// Absolute globs that a host must open for this writer. They may cover more than `judge_write` allows.
std::vector<std::string> writable_patterns(const Policy& policy, const Writer& writer);

}  // namespace planguard
