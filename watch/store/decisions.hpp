#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "policy/session/facts.hpp"
#include "watch/store/database.hpp"

// What people have decided about a plan. The list only grows, and all copies of the plan share it.
namespace planguard {

/// The `write_scope` of a plan's front matter.
struct PlanScope {
  Scope patterns;
  /// Why it cannot be read. `patterns` is then an empty list, which allows nothing.
  std::string problem;

  bool operator==(const PlanScope&) const = default;
};

struct Decision {
  /// The first two are verdicts. The store keeps these numbers.
  enum class Kind { reject, approve, release, use };

  Kind kind = Kind::reject;
  std::string by;
  /// "cli", "web" or a host's name.
  std::string via;
  std::string note;
  /// That was released, or given the plan.
  std::string session;

  /// Grows within a plan, and is never used again.
  int64_t number = 0;
  int64_t time = 0;
  /// Of the plan's text at that moment. An approval from format 1 has no essence until its plan is next read.
  int64_t version = 0;
  std::string essence;
  PlanScope scope;

  /// Whether it was given here, came in a teammate's record, or is the plan's text on `team.approved_on`. For
  /// the last two, `version` is 0 until that text has been seen here, and `time` is by another's clock.
  enum class Source { here, record, branch } source = Source::here;
  /// Under a team's rules: the whole record, which is judged again whenever they change.
  std::string record;
  /// Why it did not count when they were last applied, or empty.
  std::string why_not;

  bool is_verdict() const { return kind == Kind::approve || kind == Kind::reject; }
  bool operator==(const Decision&) const = default;
};

std::string_view name_of(Decision::Kind kind);

/// Sets the `number` of a new one, and its `time` if it has none. Call it under the write lock.
void save_decision(Database& store, int64_t plan, Decision& decision);
/// 0 if it has none.
int64_t last_decision_number(Database& store, int64_t plan);
/// The oldest first.
std::vector<Decision> decisions_of(Database& store, int64_t plan);
/// Those with these numbers, which ascend. One that a repair lost reads as a reject, which frees nobody.
std::vector<Decision> decisions_numbered(Database& store, int64_t plan, const std::vector<int64_t>& numbers);

}  // namespace planguard
