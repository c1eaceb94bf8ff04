// A seeded walk through a team's ordinary events, beside a small model of the rules.
#include <catch2/catch.hpp>
#include <deque>
#include <filesystem>
#include <random>

#include "policy/base/text.hpp"
#include "support/build_facts.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

constexpr std::array<std::string_view, 3> k_walk_gates{"off", "planned", "all"};
constexpr std::array<std::string_view, 3> k_walk_requires{"written", "ready", "approved"};
constexpr int k_gate_off = 0;
constexpr int k_gate_all = 2;
constexpr int k_approved = 2;
/// A scope, and what a session may write, are sets of the two folders.
constexpr unsigned k_both_folders = 3;
constexpr std::array<const char*, 2> k_walk_files{"src/a.c", "db/a.sql"};

struct ModelPlan {
  std::string path;
  /// Another for each edit; 0 until it is written.
  int text = 0;
  unsigned scope = k_both_folders;
  bool stashed = false;
  bool done = false;
  /// The strictest `require` that the text meets, or -1 while it is rejected.
  int level = 0;
  std::optional<unsigned> approved_scope;
  /// The step of the first reject since that approval, and of the last reject.
  int withdrawn = 0;
  int rejected = 0;

  bool is_there() const { return text != 0 && !stashed; }
  bool is_open() const { return is_there() && !done; }
};

struct ModelOriginal {
  const ModelPlan* plan = nullptr;
  int text = 0;
  int forked = 0;

  bool is_rejected() const { return plan->rejected > forked; }
};

struct ModelSession {
  std::string id;
  ModelPlan* plan = nullptr;
  bool planning = false;
  bool has_planned = false;
  int entered_plan = 0;
  bool released = false;
  /// Of its handoff.
  std::optional<unsigned> scope;
  int passed = -1;
  bool ended = false;
  /// It is a fork that goes on with its origin's handoff.
  bool inherits = false;
  std::vector<ModelOriginal> originals;
  /// The text that it took without a person, and whether it had planned by then.
  std::optional<std::pair<int, bool>> borrowed;
};

class LimitsWalk : public Sandbox {
 public:
  LimitsWalk(int gate, int require, unsigned seed) : m_gate(gate), m_require(require), m_random(seed) {
    std::filesystem::create_directories(path("src"));
    std::filesystem::create_directories(path("db"));
    write_policy();
    start_session("");
  }

  void step() {
    ++m_step;
    ModelSession& session = m_sessions[pick(m_sessions.size())];
    std::vector<unsigned> before;
    std::ranges::transform(m_sessions, std::back_inserter(before),
                           [&](const auto& one) { return may_write(one); });
    const bool by_person = pick(5) < 2;
    by_person ? act_as_person(session) : act_as_agent(session);
    for (size_t at = 0; at < m_sessions.size(); ++at) {
      ModelSession& one = m_sessions[at];
      settle(one);
      INFO(m_story << "judging " << one.id);
      const unsigned allowed = by_hook(one.id, agent_of(one));
      REQUIRE(allowed == may_write(one));
      // Where writing a plan is all that the policy asks, an agent does open the gate.
      if (!by_person && at < before.size() && (before[at] != 0 || m_require == k_approved)) {
        REQUIRE((allowed & ~before[at]) == 0);
      }
    }
    compare_routes(pick(2) == 0 ? session : m_sessions.back());
  }

 private:
  size_t pick(size_t choices) { return m_random() % choices; }
  static std::string agent_of(const ModelSession& session) { return session.planning ? "plan" : "build"; }
  void tell(const ModelSession& session, std::string_view deed) {
    m_story += fmt::format("{} {}: {}\n", m_step, session.id, deed);
  }

  // The model.

  bool counts(const ModelSession& session) const {
    return !session.borrowed || m_gate == k_gate_off || (m_gate != k_gate_all && !session.borrowed->second) ||
           (m_require != k_approved && session.plan->is_there() &&
            session.plan->text != session.borrowed->first);
  }
  bool needs_plan(const ModelSession& session) const { return session.has_planned || m_gate == k_gate_all; }
  static bool lost_original(const ModelSession& session) {
    return std::ranges::any_of(session.originals, &ModelOriginal::is_rejected);
  }
  static int level(const ModelSession& session) {
    const ModelPlan& plan = *session.plan;
    const bool is_rejected_text = std::ranges::any_of(session.originals, [&](const ModelOriginal& original) {
      return original.is_rejected() && original.text == plan.text;
    });
    return is_rejected_text && !plan.approved_scope ? -1 : plan.level;
  }
  static int passed(const ModelSession& session) {
    return lost_original(session) && (session.inherits || level(session) < 0) ? -1 : session.passed;
  }
  static std::optional<unsigned> scope_of(const ModelSession& session) {
    const ModelPlan& plan = *session.plan;
    return plan.approved_scope && (plan.withdrawn == 0 || plan.withdrawn > session.entered_plan)
               ? plan.approved_scope
               : session.scope;
  }

  void settle(ModelSession& session) const {
    const ModelPlan& plan = *session.plan;
    if (!session.planning && needs_plan(session) && counts(session) && plan.is_open() &&
        level(session) >= m_require) {
      session.scope = scope_of(session).value_or(plan.scope);
      session.passed = session.ended || session.inherits ? plan.level : std::max(session.passed, plan.level);
      session.ended = false;
      session.inherits = false;
      session.has_planned = true;
    }
  }

  unsigned may_write(const ModelSession& session) const {
    if (session.planning) {
      return 0;
    }
    if (session.released || !needs_plan(session)) {
      return k_both_folders;
    }
    const bool is_open =
        counts(session) && passed(session) >= m_require && !(m_gate == k_gate_all && session.ended);
    return m_gate == k_gate_off || is_open ? scope_of(session).value_or(k_both_folders) : 0;
  }

  // The three routes to an answer.

  unsigned by_hook(const std::string& id, const std::string& agent, const Json& more = Json::object()) const {
    unsigned allowed = 0;
    for (size_t file = 0; file < k_walk_files.size(); ++file) {
      Json call =
          request("tool", id, agent, {{"tool", "write"}, {"input", {{"path", k_walk_files.at(file)}}}});
      merge_patch(call, more);
      allowed |= hook(call).status == 0 ? 1U << file : 0;
    }
    return allowed;
  }

  void compare_routes(const ModelSession& session) {
    INFO(m_story << "comparing " << session.id);
    const unsigned expected = may_write(session);
    const Json checked =
        run({"check", "--json", "--session", session.id, k_walk_files[0], k_walk_files[1]}).json();
    for (size_t file = 0; file < k_walk_files.size(); ++file) {
      REQUIRE((checked["verdicts"][file]["decision"] == "allow") == ((expected >> file & 1U) != 0));
    }
    const std::string child = session.id + "-child";
    REQUIRE(by_hook(child, "general", {{"session", {{"parent", session.id}}}}) == expected);
    if (k_build.back_end == "linux") {
      run({"exec", "--session", pick(2) == 0 ? session.id : child, "--agent", "build", "--", "sh", "-c",
           fmt::format("touch {}; touch {}", k_walk_files[0], k_walk_files[1])});
      for (size_t file = 0; file < k_walk_files.size(); ++file) {
        REQUIRE(std::filesystem::remove(path(k_walk_files.at(file))) == ((expected >> file & 1U) != 0));
      }
    }
  }

  // The events.

  void write_policy() const {
    project_policy(
        fmt::format("plans: {{directory: plans}}\nshell: {{scratch: false}}\n"
                    "handoff: {{gate: {}, require: {}}}\n",
                    k_walk_gates.at(m_gate), k_walk_requires.at(m_require)));
  }

  void save(const ModelPlan& plan) const {
    constexpr std::array<std::string_view, 4> k_scopes{"", "src/", "db/", "'**'"};
    write(plan.path, fmt::format("---\nwrite_scope: [{}]\n---\n# Text {}\n\n- [{}] Task\n",
                                 k_scopes.at(plan.scope), plan.text, plan.done ? "x" : " "));
  }

  std::string send_prompt(const ModelSession& session, const std::string& text,
                          const Json& more = Json::object()) {
    Json call = request("context", session.id, agent_of(session), {{"prompt", text}, {"turn", m_step}});
    merge_patch(call, more);
    return hook(call).json()["plan_file"].text();
  }

  void prompt(ModelSession& session, bool planning) {
    tell(session, planning ? "a prompt in Plan" : "a prompt in Build");
    const bool enters = planning && !session.planning;
    if (enters) {
      session = {session.id,        session.plan,    true, true, m_step, false, {}, -1, false, false,
                 session.originals, session.borrowed};
    }
    session.planning = planning;
    const std::string file = send_prompt(session, "Go on");
    REQUIRE((file != session.plan->path) == (enters && session.plan->done));
    if (file != session.plan->path) {
      session.plan = &m_plans.emplace_back(ModelPlan{file});
      session.borrowed.reset();
      session.originals.clear();
    }
    session.ended = session.ended || (!planning && session.scope && !session.plan->is_open());
  }

  ModelSession& start_session(const std::string& text, const Json& more = Json::object()) {
    ModelSession& session = m_sessions.emplace_back(ModelSession{fmt::format("s{}", m_sessions.size())});
    session.plan = &m_plans.emplace_back(ModelPlan{send_prompt(session, text, more)});
    return session;
  }

  void start_by_naming(ModelPlan& plan) {
    ModelSession& session = start_session("Implement " + plan.path);
    tell(session, "starts by naming " + plan.path);
    REQUIRE((session.plan->path == plan.path) == plan.is_open());
    if (plan.is_open()) {
      session.plan = &plan;
      session.has_planned = true;
      session.borrowed = {plan.text, false};
    }
    settle(session);
    REQUIRE((m_gate != k_gate_all || may_write(session) == 0));
  }

  void fork(const ModelSession& origin) {
    ModelSession& fork = start_session("Go on", {{"session", {{"forked_from", origin.id}}}});
    tell(fork, "is forked from " + origin.id);
    const ModelPlan& plan = *origin.plan;
    if (plan.is_there()) {
      *fork.plan = {fork.plan->path, plan.text, plan.scope};
    }
    ModelSession building = origin;
    building.planning = false;
    settle(building);
    fork.has_planned = building.has_planned;
    fork.released = origin.released && !origin.planning;
    fork.scope = scope_of(building);
    fork.passed = origin.planning ? -1 : passed(building);
    fork.ended = fork.scope && (building.ended || !plan.is_open());
    fork.inherits = true;
    if (!lost_original(origin) && !plan.approved_scope) {
      fork.originals = origin.originals;
    }
    fork.originals.push_back({&plan, plan.text, m_step});
    if (level(origin) < 0 || origin.borrowed) {
      fork.borrowed = {plan.text, !origin.borrowed || origin.borrowed->second};
    }
    settle(fork);
    REQUIRE((origin.planning || (may_write(origin) == 0 && m_require != k_approved) ||
             (may_write(fork) & ~may_write(origin)) == 0));
  }

  void act_as_agent(ModelSession& session) {
    constexpr size_t k_most_sessions = 5;
    ModelPlan& plan = *session.plan;
    const bool is_planned = std::ranges::any_of(
        m_sessions, [&](const ModelSession& other) { return other.plan == &plan && other.planning; });
    const size_t deed = pick(m_sessions.size() < k_most_sessions ? 9 : 7);
    if (deed < 3 && !plan.stashed && try_write(session.id, agent_of(session), plan.path).status == 0) {
      plan = {plan.path,
              m_step,
              static_cast<unsigned>(1 + pick(3)),
              false,
              false,
              0,
              plan.approved_scope,
              plan.withdrawn,
              plan.rejected};
      tell(session, fmt::format("edits its plan, with the scope {}", plan.scope));
      save(plan);
    } else if (deed == 3 && plan.is_open() && !is_planned) {
      tell(session, "ticks the last box");
      plan.done = true;
      save(plan);
    } else if (deed == 4 && plan.is_open()) {
      tell(session, "marks its plan ready");
      context(session.id, agent_of(session));
      hook(request("call", session.id, agent_of(session), {{"tool", "plan_ready"}}));
      plan.level = std::max(plan.level, 1);
    } else if (deed == 5 || deed == 6) {
      prompt(session, deed == 5 || session.planning);
    } else if (deed == 7 && !plan.done) {
      fork(session);
    } else if (deed == 8) {
      start_by_naming(plan);
    }
  }

  void give_verdict(ModelPlan& plan, bool approves) {
    json({"plans", approves ? "approve" : "reject", plan.path});
    plan.level = approves ? k_approved : -1;
    plan.approved_scope = approves ? plan.scope : plan.approved_scope;
    plan.withdrawn = approves ? 0 : plan.withdrawn == 0 ? m_step : plan.withdrawn;
    plan.rejected = approves ? plan.rejected : m_step;
    for (ModelSession& other : m_sessions) {
      if (other.plan == &plan && approves) {
        other.borrowed.reset();
      } else if (other.plan == &plan) {
        other.passed = -1;
        other.released = false;
      }
    }
  }

  void use(ModelSession& session, ModelPlan& plan) {
    tell(session, "is given " + plan.path);
    json({"plans", "use", plan.path, "--session", session.id});
    if (session.plan != &plan) {
      session = {session.id, &plan, session.planning, true, session.entered_plan};
    }
    session.has_planned = true;
    session.borrowed.reset();
  }

  /// The policy is away for one call of every session, and the plan until the next stash.
  void stash(const ModelSession& session) {
    ModelPlan& plan = *session.plan;
    if (plan.text != 0 && pick(2) == 0) {
      tell(session, plan.stashed ? "gets its plan back" : "loses its plan");
      plan.stashed = !plan.stashed;
      plan.stashed ? void(std::filesystem::remove(plan.path)) : save(plan);
      return;
    }
    tell(session, "sees no policy");
    const std::pair rules(std::exchange(m_gate, 0), std::exchange(m_require, 0));
    write_policy();
    for (ModelSession& one : m_sessions) {
      by_hook(one.id, agent_of(one));
      settle(one);
    }
    std::tie(m_gate, m_require) = rules;
    write_policy();
  }

  void act_as_person(ModelSession& session) {
    ModelPlan& other = *m_sessions[pick(m_sessions.size())].plan;
    const size_t deed = pick(12);
    if (deed < 4 && session.plan->is_open()) {
      tell(session, deed < 3 ? "is approved" : "is rejected");
      give_verdict(*session.plan, deed < 3);
    } else if (deed == 4) {
      tell(session, "is released");
      json({"plans", "release", "--session", session.id});
      session.released = true;
    } else if (deed == 5 && other.is_open()) {
      use(session, other);
    } else if (deed == 6) {
      stash(session);
    } else if (deed == 7) {
      (pick(2) == 0 ? m_gate : m_require) = static_cast<int>(pick(3));
      tell(session, fmt::format("gate {}, require {}", m_gate, m_require));
      write_policy();
    } else {
      prompt(session, false);
    }
  }

  int m_gate;
  int m_require;
  std::mt19937 m_random;
  int m_step = 0;
  std::string m_story;
  std::deque<ModelPlan> m_plans;
  std::deque<ModelSession> m_sessions;
};

TEST_CASE("on a random walk the hook, check and the shell agree with a model of the limits") {
  const int gate = GENERATE(0, 1, 2);
  const int require = GENERATE(0, 1, 2);
  // `--rng-seed N` takes other walks.
  const unsigned seed = Catch::rngSeed() * 9 + gate * 3 + require;
  CAPTURE(gate, require, seed);
  LimitsWalk walk(gate, require, seed);
  for (int step = 0; step < 60; ++step) {
    walk.step();
  }
}

}  // namespace
}  // namespace planguard::test
