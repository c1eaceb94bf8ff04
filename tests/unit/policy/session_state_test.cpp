#include <catch2/catch.hpp>
#include <random>

#include "policy/session/state.hpp"

namespace planguard::test {
namespace {

using namespace session_event;

constexpr ModeSeen k_plans{true};
constexpr ModeSeen k_builds{false};

/// Steps a session, and counts its handoffs.
struct Walk {
  SessionState state;
  int handoffs = 0;

  explicit Walk(HandoffGate gate) { state.gate = gate; }
  Walk& then(std::initializer_list<SessionEvent> events) {
    for (const SessionEvent& event : events) {
      const SessionState before = std::exchange(state, next(state, event));
      handoffs += is_new_handoff(before, state) ? 1 : 0;
    }
    return *this;
  }
  bool held() const { return is_held(state); }
};

PlanSeen eligible(int64_t version) {
  return {version, true, false};
}

PlanSeen draft(int64_t version) {
  return {version, false, false};
}

PlanSeen over(int64_t version) {
  return {version, false, true};
}

TEST_CASE("A session is handed its plan once, after the switch") {
  Walk walk(HandoffGate::off);
  CHECK(walk.then({k_builds, eligible(1)}).state.phase == Phase::never_planned);
  CHECK(walk.then({k_plans, eligible(1)}).state.phase == Phase::planning);
  CHECK(walk.then({k_builds, draft(1)}).state.phase == Phase::switched);
  CHECK(!walk.held());
  CHECK(walk.then({eligible(1), k_builds, eligible(2), draft(3)}).state.phase == Phase::handed_off);
  CHECK(walk.then({over(4)}).state.phase == Phase::finished);
  CHECK(walk.then({eligible(5)}).state.phase == Phase::handed_off);
  CHECK(walk.handoffs == 1);
}

TEST_CASE("A return to Plan is a new handoff only if the plan changed") {
  Walk walk(HandoffGate::planned);
  walk.then({k_plans, k_builds, eligible(1), eligible(2), k_plans, k_builds});
  CHECK(walk.held());
  CHECK(walk.then({eligible(2)}).state.resumed);
  CHECK((!walk.held() && walk.handoffs == 1));
  CHECK(!walk.then({k_plans, k_builds, eligible(3)}).state.resumed);
  CHECK(walk.handoffs == 2);
}

TEST_CASE("The gate closes on a rejection, and under `all` without an open plan") {
  const HandoffGate gate = GENERATE(HandoffGate::planned, HandoffGate::all);
  Walk walk(gate);
  CHECK(walk.then({k_builds}).held() == (gate == HandoffGate::all));
  CHECK(!walk.then({k_plans, k_builds, eligible(1), draft(2)}).held());
  CHECK(walk.then({Rejected{}, draft(2)}).held());
  CHECK(!walk.then({eligible(2)}).held());
  CHECK(walk.handoffs == 2);
  CHECK(walk.then({over(3)}).held() == (gate == HandoffGate::all));
}

TEST_CASE("A release lasts until the next return to Plan or rejection") {
  Walk walk(HandoffGate::planned);
  CHECK(!walk.then({k_plans, k_builds, Released{}, draft(1), k_builds}).held());
  CHECK(walk.then({k_plans, k_builds}).held());
  CHECK(walk.then({Released{}, Rejected{}}).held());
  CHECK(!walk.then({k_plans, Released{}, k_plans, k_builds}).held());
}

TEST_CASE("A fork is held exactly if its origin is, or is planning") {
  for (const HandoffGate gate : {HandoffGate::planned, HandoffGate::all}) {
    for (int phase = 0; phase <= static_cast<int>(Phase::superseded); ++phase) {
      const SessionState origin{.phase = static_cast<Phase>(phase), .gate = gate};
      INFO(phase);
      CHECK(Walk(gate).then({k_builds, Forked{origin}, draft(1)}).held() == is_limited(origin));
    }
  }
}

TEST_CASE("Nothing but an eligible plan or a release opens the gate") {
  const std::vector<SessionEvent> events{k_plans,   k_builds,           draft(1),   over(2),
                                         Adopted{}, AdoptedByAnother{}, Rejected{}, PlannedElsewhere{}};
  std::mt19937 random(12);
  for (int round = 0; round < 500; ++round) {
    Walk walk(round % 2 == 0 ? HandoffGate::planned : HandoffGate::all);
    walk.then({k_plans});
    for (int step = 0; step < 12; ++step) {
      REQUIRE(is_limited(walk.then({events[random() % events.size()]}).state));
    }
    REQUIRE(walk.handoffs == 0);
  }
}

}  // namespace
}  // namespace planguard::test
