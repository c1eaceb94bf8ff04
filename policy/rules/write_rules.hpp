#pragma once

#include <string>
#include <vector>

#include "policy/rules/verdict.hpp"

namespace planguard {

struct Writer {
  /// Lower case.
  std::string agent;
  /// By its own name, or as a subagent of a planning session.
  bool planning = false;
  /// Empty for a subagent.
  std::string plan_file;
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
};

Verdict judge_write(const Policy& policy, const Writer& writer, const WriteTarget& target);

/// What a planning agent may write besides its plan file, in words; or empty.
std::string other_writable_places(const Policy& policy, const Writer& writer);

/// The sentence that ends each denial to a planning agent.
std::string what_planner_may_write(const Policy& policy, const Writer& writer);

/// Absolute globs that a host must open for this writer. They may cover more than `judge_write` allows.
std::vector<std::string> writable_patterns(const Policy& policy, const Writer& writer);

}  // namespace planguard
