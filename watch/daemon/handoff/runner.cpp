#include "watch/daemon/handoff/runner.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/record.hpp"
#include "watch/project/project.hpp"
#include "watch/store/events.hpp"

namespace planguard {
namespace {

constexpr int k_most_attempts = 3;
constexpr int k_retry_growth = 4;
constexpr size_t k_most_at_once = 8;
constexpr Milliseconds k_claim_retry{500};

/// Locks the run's own byte of a shared file, until the last copy of the descriptor is closed. Empty if
/// another process has it.
Fd claim_run(int64_t seq) {
  const std::string path = data_directory() + "/handoff.lock";
  Fd file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file) {
    throw system_failure("open", path);
  }
  struct flock range {
    .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = seq, .l_len = 1
  };
  return fcntl(file.get(), F_OFD_SETLK, &range) == 0 ? std::move(file) : Fd();
}

/// Empty if it cannot be opened: the command then runs unheard.
Fd open_output() {
  const std::string path = handoff_log_path();
  const auto opened = [&] { return Fd(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)); };
  Fd file = opened();
  const bool full = file && lseek(file.get(), 0, SEEK_END) > static_cast<off_t>(k_mebibyte);
  return full && std::rename(path.c_str(), (path + ".1").c_str()) == 0 ? opened() : std::move(file);
}

/// The command is the user's, so a project's policy that this process cannot read is no obstacle. Its
/// `handoff.require` is then taken to be the most that the plan met at the handoff.
Policy policy_for(const Event& event, const std::string& root) {
  try {
    return load_project(root).policy;
  } catch (const Error&) {
    Policy policy = load_project("/").policy;
    policy.handoff_require = event.status == name_of(PlanStatus::approved) ? HandoffRequirement::approved
                             : event.status == name_of(PlanStatus::ready)  ? HandoffRequirement::ready
                                                                           : HandoffRequirement::written;
    return policy;
  }
}

std::string describe_status(ExitStatus status) {
  return status.signal == 0 ? fmt::format("exit status {}", status.code)
                            : fmt::format("killed by signal {}", status.signal);
}

std::string span_in_words(Milliseconds span) {
  const auto minutes = std::chrono::floor<std::chrono::minutes>(span).count();
  return minutes > 1 ? fmt::format("{} minutes", minutes) : fmt::format("{} ms", span.count());
}

}  // namespace

std::string handoff_log_path() {
  return state_directory() + "/handoff.log";
}

void HandoffRunner::conclude(Attempt& attempt, std::string_view state, std::string outcome) {
  attempt.command.reset();
  HandoffRun& run = attempt.run;
  run.state = state;
  run.outcome = std::move(outcome);
  run.due = now_ms();
  run.attempts += state == k_run_skipped ? 0 : 1;
  const std::string subject = fmt::format("handoff.run for event {} ({}) ", run.seq, run.path);
  if (state == k_run_done) {
    m_log.info(subject + "succeeded");
  } else if (state == k_run_skipped) {
    m_log.warn(fmt::format("{}was skipped: {}", subject, run.outcome));
  } else {
    m_log.warn(fmt::format("{}failed, attempt {} of {}: {}. Its output is in {}", subject, run.attempts,
                           k_most_attempts, run.outcome, handoff_log_path()));
    if (run.attempts < k_most_attempts) {
      run.state = k_run_pending;
      run.due += m_timings.retry.count() * (run.attempts > 1 ? k_retry_growth : 1);
    }
  }
}

void HandoffRunner::begin(Database& store, Attempt& attempt) {
  const HandoffRun& run = attempt.run;
  if (m_fresh.erase(run.seq) == 0) {
    conclude(attempt, k_run_skipped,
             fmt::format("it waited {} for a watcher", span_in_words(Milliseconds(now_ms() - run.due))));
    return;
  }
  try {
    const Event event = events_after(store, run.seq - 1, 1).at(0);
    const std::string directory = event.root.empty() ? home_directory() : event.root;
    const Policy policy = policy_for(event, directory);
    if (policy.handoff_run.empty()) {
      conclude(attempt, k_run_skipped, fmt::format("{} no longer has a handoff.run", user_policy_path()));
      return;
    }
    // The command may start a build, which must not get a text that took the approved one's place.
    if (const Plan plan = observe_plan(store, event.path); !is_eligible(plan, policy)) {
      conclude(attempt, k_run_skipped,
               plan.present && !plan.blank
                   ? fmt::format("by then the plan was {}{}", plan.status == PlanStatus::draft ? "a " : "",
                                 name_of(plan.status))
                   : "by then the plan was gone or blank");
      return;
    }
    attempt.timeout_seconds = policy.handoff_timeout_seconds;
    attempt.deadline = instant_now() + std::chrono::seconds(attempt.timeout_seconds);
    attempt.command.emplace(Launch{policy.handoff_run, directory, {{"PLANGUARD_AGENT", std::nullopt}}},
                            event_json(event) + "\n", open_output(), attempt.claim);
    m_log.info(fmt::format("started {} for event {} ({})", policy.handoff_run.front(), run.seq, run.path));
  } catch (const std::exception& error) {
    conclude(attempt, k_run_failed, error.what());
  }
}

void HandoffRunner::start_due(Database& store, int64_t due_by) {
  m_next_start = k_never;
  for (HandoffRun& run : pending_runs(store)) {
    if (std::ranges::any_of(m_attempts, [&](const Attempt& attempt) { return attempt.run.seq == run.seq; })) {
      continue;
    }
    if (Milliseconds(now_ms() - run.due) <= m_timings.stale) {
      m_fresh.insert(run.seq);
    }
    if (run.due > due_by) {
      m_next_start = std::min(m_next_start, instant_now() + Milliseconds(run.due - due_by));
    } else if (m_attempts.size() < k_most_at_once) {
      Fd claim = claim_run(run.seq);
      if (claim && is_unchanged(store, run)) {
        Attempt& attempt = m_attempts.emplace_back();
        attempt.run = std::move(run);
        attempt.claim = std::move(claim);
        begin(store, attempt);
      } else {
        m_next_start = std::min(m_next_start, instant_now() + k_claim_retry);
      }
    }
  }
}

void HandoffRunner::enforce_timeouts() {
  for (Attempt& attempt : m_attempts) {
    if (attempt.command && instant_now() >= attempt.deadline && !attempt.command->status()) {
      conclude(attempt, k_run_failed, fmt::format("timed out after {} s", attempt.timeout_seconds));
    }
  }
}

std::vector<HandoffRun> HandoffRunner::collect(Database& store) {
  std::vector<HandoffRun> ended;
  for (auto attempt = m_attempts.begin(); attempt != m_attempts.end();) {
    if (const auto status = attempt->command ? attempt->command->status() : std::nullopt) {
      conclude(*attempt, status->code == 0 ? k_run_done : k_run_failed, describe_status(*status));
    }
    if (attempt->command) {
      ++attempt;
    } else {
      save_run(store, attempt->run);  // The claim is kept until this has worked.
      ended.push_back(std::move(attempt->run));
      attempt = m_attempts.erase(attempt);
    }
  }
  return ended;
}

Instant HandoffRunner::next_due() const {
  Instant due = m_next_start;
  for (const Attempt& attempt : m_attempts) {
    due = std::min(due, attempt.command ? attempt.deadline : Instant());
  }
  return due;
}

}  // namespace planguard
