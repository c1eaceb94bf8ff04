#include "watch/daemon/handoff_runner.hpp"

#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/os/claim.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/os/open_file.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/recording.hpp"
#include "watch/project/project.hpp"
#include "watch/store/events.hpp"
#include "watch/store/projects.hpp"

namespace planguard {
namespace {

constexpr int k_most_attempts = 3;
constexpr int k_retry_growth = 4;
constexpr size_t k_most_at_once = 8;
constexpr Milliseconds k_claim_retry{500};

/// Empty if it cannot be opened: the command then runs unheard.
Fd open_output(Log& log) {
  const std::string path = handoff_log_path();
  try {
    if (file_info(path).value_or(FileInfo()).size > k_mebibyte) {
      rename_file(path, path + ".1");
    }
    return open_to_append(real_path(path));
  } catch (const Error& error) {
    log.warn(fmt::format("the output of handoff.run is dropped: {}", error.what()));
    return Fd();
  }
}

/// The command is the user's, so a project's policy that this process cannot read is no obstacle. Its
/// `handoff.require` is then taken to be the most that the plan met at the handoff.
Policy policy_for(Database& store, const Event& event, const std::string& root) {
  try {
    return load_known_project(store, root).policy;
  } catch (const Error&) {
    Policy policy = load_project_under("/", user_policy_of(store, root)).policy;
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

Milliseconds HandoffRunner::wait_after(int64_t attempts) const {
  return attempts == 0 ? Milliseconds(0) : m_timings.retry * (attempts > 1 ? k_retry_growth : 1);
}

const HandoffRunner::Schedule& HandoffRunner::schedule_of(const HandoffRun& run) {
  const auto [entry, is_new] = m_schedules.try_emplace(run.seq);
  if (is_new || entry->second.attempts != run.attempts) {
    // It lies further ahead than its wait only if the date was set back.
    const Milliseconds ahead = std::min(Milliseconds(run.due - m_clock.epoch_ms()), wait_after(run.attempts));
    entry->second = {run.attempts, ahead.count() > 0 ? m_clock.now() + ahead : Instant(), -ahead};
  }
  return entry->second;
}

void HandoffRunner::conclude(Attempt& attempt, std::string_view state, std::string outcome) {
  attempt.command.reset();
  HandoffRun& run = attempt.run;
  run.state = state;
  run.outcome = std::move(outcome);
  run.due = m_clock.epoch_ms();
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
      run.due += wait_after(run.attempts).count();
      m_schedules[run.seq] = {run.attempts, m_clock.now() + wait_after(run.attempts)};
    }
  }
}

void HandoffRunner::begin(Database& store, Attempt& attempt) {
  const HandoffRun& run = attempt.run;
  if (const Milliseconds waited = schedule_of(run).waited; waited > m_timings.stale) {
    conclude(attempt, k_run_skipped, fmt::format("it waited {} for a watcher", span_in_words(waited)));
    return;
  }
  try {
    const Event event = events_after(store, run.seq - 1, 1).at(0);
    const std::string directory = event.root.empty() ? home_directory() : event.root;
    const Policy policy = policy_for(store, event, directory);
    if (policy.handoff_run.empty()) {
      conclude(attempt, k_run_skipped,
               fmt::format("{} no longer has a handoff.run", user_policy_of(store, directory)));
      return;
    }
    // The command may start a build, which must not get a text that took the approved one's place.
    if (const Plan plan = observe_plan(store, event.path);
        !is_eligible(plan.facts(), policy.handoff_require)) {
      conclude(attempt, k_run_skipped,
               plan.present && !plan.blank
                   ? fmt::format("by then the plan was {}{}", plan.status == PlanStatus::draft ? "a " : "",
                                 name_of(plan.status))
                   : "by then the plan was gone or blank");
      return;
    }
    attempt.timeout_seconds = policy.handoff_timeout_seconds;
    attempt.deadline = m_clock.now() + std::chrono::seconds(attempt.timeout_seconds);
    // A Build session that it starts must not take on the mode of the session that started the watcher.
    const Launch launch{policy.handoff_run, directory, {{"PLANGUARD_AGENT", std::nullopt}}};
    attempt.command.emplace(launch, event_json(event) + "\n", open_output(m_log), attempt.claim);
    m_log.info(fmt::format("started {} for event {} ({})", policy.handoff_run.front(), run.seq, run.path));
  } catch (const std::exception& error) {
    conclude(attempt, k_run_failed, error.what());
  }
}

void HandoffRunner::start_due(Database& store, Instant due_by) {
  m_next_start = k_never;
  std::vector<HandoffRun> pending = pending_runs(store);
  std::erase_if(m_schedules, [&](const auto& entry) {
    return !std::ranges::binary_search(pending, entry.first, {}, &HandoffRun::seq);
  });
  for (HandoffRun& run : pending) {
    if (std::ranges::any_of(m_attempts, [&](const Attempt& attempt) { return attempt.run.seq == run.seq; })) {
      continue;
    }
    if (const Instant due = schedule_of(run).due; due > due_by) {
      m_next_start = std::min(m_next_start, due);
    } else if (m_attempts.size() < k_most_at_once) {
      Fd claim = claim_number(data_directory() + "/handoff.lock", run.seq);
      if (claim && is_unchanged(store, run)) {
        Attempt& attempt = m_attempts.emplace_back();
        attempt.run = std::move(run);
        attempt.claim = std::move(claim);
        begin(store, attempt);
      } else {
        m_next_start = std::min(m_next_start, m_clock.now() + k_claim_retry);
      }
    }
  }
}

void HandoffRunner::enforce_timeouts() {
  for (Attempt& attempt : m_attempts) {
    if (attempt.command && m_clock.now() >= attempt.deadline && !attempt.command->status()) {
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
