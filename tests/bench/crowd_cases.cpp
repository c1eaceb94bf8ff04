// Many agents at once, with every answer checked.
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/command.hpp"
#include "watch/os/file.hpp"

namespace planguard::bench {
namespace {

constexpr int k_agents = 64;
constexpr int k_worktrees = 4;

struct Tally {
  std::mutex mutex;
  int calls = 0;
  /// How often each wrong answer came.
  std::map<std::string, int> wrong;
  std::set<std::string> handed_off;
};

/// One session: it plans, switches to Build and builds.
class Agent {
 public:
  Agent(const Scratch& scratch, Tally& tally, std::string worktree, std::string session)
      : m_scratch(scratch), m_tally(tally), m_worktree(std::move(worktree)), m_session(std::move(session)) {}

  void work() {
    const Json briefing = call("plan", {{"event", "context"}});
    const std::string plan = briefing["plan_file"].text();
    expect(plan.starts_with(m_worktree + "/docs/plans/"), "the plan's place", briefing);
    if (plan.empty()) {
      return;
    }
    write("plan", "src/a.c", "plan-mode");
    write("plan", plan, "");
    write_atomically(plan, fmt::format("# Plan of {}\n\n- [ ] Build it\n", m_session));
    const Json handoff = call("build", {{"event", "context"}});
    expect(handoff["handoff"] == true, "the handoff", handoff);
    for (int round = 0; round < 3; ++round) {
      write("build", "src/a.c", "");
      write("build", ".env", "deny-list");
    }
    const std::scoped_lock lock(m_tally.mutex);
    m_tally.handed_off.insert(m_session);
  }

 private:
  Json call(const std::string& agent, Json request) const {
    request.update(
        {{"session", {{"id", m_session}, {"slug", m_session}}}, {"agent", agent}, {"cwd", m_worktree}});
    const Launch launch{
        {m_scratch.home + "/planguard", "hook"}, m_worktree, {{"HOME", m_scratch.home}}, false};
    const Captured reply = run_and_capture(launch, {.input = json_text(request)});
    return reply.out.empty() ? Json{{"rule", "no answer"}} : parse_json(reply.out, "the hook's reply");
  }

  /// A denial for any other cause than `denied_for`, such as a busy store, is wrong too.
  void write(const std::string& agent, const std::string& path, std::string_view denied_for) {
    const Json reply =
        call(agent, {{"event", "tool"}, {"tool", "write"}, {"input", {{"path", path}, {"content", "x"}}}});
    const bool right = denied_for.empty() ? reply["decision"] == "allow"
                                          : reply["decision"] == "deny" && reply["rule"] == denied_for;
    expect(right, agent + "'s write", reply);
  }

  void expect(bool right, const std::string& what, const Json& reply) {
    const std::scoped_lock lock(m_tally.mutex);
    ++m_tally.calls;
    if (!right) {
      ++m_tally.wrong[fmt::format("{}: {} {}", what, reply["decision"].text(), reply["rule"].text())];
    }
  }

  const Scratch& m_scratch;
  Tally& m_tally;
  std::string m_worktree;
  std::string m_session;
};

std::vector<std::string> make_worktrees(const Scratch& scratch) {
  scratch.git({"add", "-A"});
  scratch.git({"-c", "user.name=bench", "-c", "user.email=bench@example.org", "commit", "-qm", "First"});
  std::vector<std::string> tops = {scratch.project};
  while (tops.size() < k_worktrees) {
    tops.push_back(fmt::format("{}/worktree-{}", scratch.home, tops.size()));
    scratch.git({"worktree", "add", "-q", tops.back()});
  }
  return tops;
}

/// The sessions whose `handoff.run` has not run, once the watcher has nothing more to run.
int missed_handoffs(Scratch& scratch, std::set<std::string> sessions) {
  const Job status = scratch.planguard({"watch", "status", "--json"});
  for (const Instant end = instant_now() + std::chrono::minutes(1);
       instant_now() < end && contains(output_of(status), "\"pending\"");) {
    sleep_for(Milliseconds(100));
  }
  const std::string events = read_file(scratch.home + "/handoffs", k_max_hook_input).value_or("");
  for (const std::string_view event : split_lines(events)) {
    sessions.erase(text_member(parse_json(std::string(event), "an event"), "session"));
  }
  return static_cast<int>(sessions.size());
}

void crowd_of_agents(Effort effort) {
  Scratch scratch;
  const std::vector<std::string> worktrees = make_worktrees(scratch);
  scratch.start_watcher("handoff: {run: [sh, -c, 'cat >> ~/handoffs']}\n");

  Tally tally;
  const Instant end = instant_now() + std::chrono::seconds(effort.size(20));
  std::vector<std::jthread> agents;
  agents.reserve(k_agents);
  for (int number = 0; number < k_agents; ++number) {
    agents.emplace_back([&, number] {
      for (int round = 0; round == 0 || instant_now() < end; ++round) {
        Agent(scratch, tally, worktrees[number % k_worktrees], fmt::format("agent{}-{}", number, round))
            .work();
      }
    });
  }
  agents.clear();

  int wrong = 0;
  for (const auto& [answer, count] : tally.wrong) {
    wrong += count;
    report_faults("       " + answer, count, tally.calls);
  }
  report_faults(fmt::format("crowd: wrong answers to {} agents in {} worktrees", k_agents, k_worktrees),
                wrong, tally.calls);
  report_faults("crowd: handoffs whose command did not run", missed_handoffs(scratch, tally.handed_off),
                static_cast<int>(tally.handed_off.size()));
}

const Benchmark k_crowd("crowd", crowd_of_agents);

}  // namespace
}  // namespace planguard::bench
