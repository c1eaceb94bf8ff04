#include "watch/daemon/service.hpp"

#include <csignal>

#include "policy/base/path.hpp"
#include "watch/daemon/handoff_runner.hpp"
#include "watch/daemon/instance.hpp"
#include "watch/daemon/loop.hpp"
#include "watch/daemon/store_link.hpp"
#include "watch/daemon/tracker.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/process.hpp"
#include "watch/verify/snapshot.hpp"

namespace planguard {
namespace {

/// How long one turn may wait for other processes' locks.
constexpr int k_lock_wait_ms = 1000;
constexpr Milliseconds k_trim_delay{250};

/// Events only mark work as due. One timer then runs `turn`, which does it all and is the one place that
/// fails.
class Service {
 public:
  Service(const ServiceOptions& options, Surveyor surveyor, Log& log, InstanceLock lock)
      : m_options(options),
        m_log(log),
        m_lock(std::move(lock)),
        m_store(std::in_place),
        m_timer(make_handle(uv_timer_init, m_loop.get(), this)),
        m_source(make_source()),
        m_recorder(log, real_clock(), options.timings, [this](const Observation&) { note_recorded(); }),
        m_tracker(log, real_clock(), options.timings, std::move(surveyor), *m_source, m_recorder),
        m_handoffs(log, real_clock(), options.timings) {
    for (const int signal : {SIGTERM, SIGINT, SIGCHLD}) {
      m_signals.push_back(make_handle(uv_signal_init, m_loop.get(), this));
      check_uv(uv_signal_start(m_signals.back().get(), on_signal, signal));
    }
  }

  void run() {
    m_log.notice(fmt::format("watching plans as pid {} ({}); the log is {}", own_pid(), m_source->name(),
                             watcher_log_path()));
    wake_at(instant_now());
    uv_run(&m_loop.get(), UV_RUN_DEFAULT);
  }

 private:
  std::unique_ptr<EventSource> make_source() {
    const HintListener listener = [this](const std::string& path, Hint hint) { hear(path, hint); };
    auto source = m_options.portable ? nullptr : make_inotify_source(m_loop.get(), listener);
    return source ? std::move(source) : make_portable_source(m_loop.get(), listener);
  }

  static void on_signal(uv_signal_t* handle, int signal) {
    auto& self = *static_cast<Service*>(handle->data);
    if (signal == SIGCHLD) {
      self.m_handoffs_changed = true;
      self.wake_at(instant_now());
    } else {
      self.stop("asked to");
    }
  }

  void hear(const std::string& path, Hint hint) {
    const bool in_data_folder = hint != Hint::lost && parent_of(path) == m_data_directory;
    if (in_data_folder) {
      m_last_activity = instant_now();  // Every hook call leaves a trace there.
    }
    if (hint == Hint::lost || (in_data_folder && (concerns_store(path) || !m_lock.intact()))) {
      // A commit is written before it becomes visible, and no event marks that moment.
      m_commit_checks.reset();
      m_commit_check_due = std::min(m_commit_check_due, instant_now() + m_commit_checks.next());
    }
    m_tracker.hear(path, hint);
    wake_at(std::min({m_commit_check_due, m_tracker.next_due(), m_recorder.next_due()}));
  }

  void note_recorded() {
    m_last_activity = instant_now();
    m_trim_due = m_last_activity + k_trim_delay;
    m_handoffs_changed = true;
    m_has_recorded = true;
  }

  /// Only ever brings the next turn forward.
  void wake_at(Instant due) {
    due = std::max(due, m_resume_at);
    if (due >= m_turn_due || m_stopping) {
      return;
    }
    m_turn_due = due;
    uv_update_time(&m_loop.get());
    const auto wait = std::max(std::chrono::ceil<Milliseconds>(due - instant_now()), Milliseconds(0));
    uv_timer_start(
        m_timer.get(), [](uv_timer_t* timer) { static_cast<Service*>(timer->data)->turn(); }, wait.count(),
        0);
  }

  void stop(std::string_view reason) {
    if (!std::exchange(m_stopping, true)) {
      m_log.notice(fmt::format("stopped: {}", reason));
    }
    uv_stop(&m_loop.get());
  }

  void turn() {
    m_turn_due = k_never;
    if (m_stopping) {
      return;
    }
    std::string failure;
    try {
      m_handoffs.enforce_timeouts();
      if (connect()) {
        work(*m_store);
        m_recoveries.reset();
      }
    } catch (const std::exception& error) {
      failure = error.what();
      recover(failure);
    }
    m_failure = failure;
    publish();

    const Instant idle_at = m_options.autostarted ? m_last_activity + m_options.timings.idle : k_never;
    const Instant work_due = std::min(m_recorder.next_due(), m_handoffs.next_due());
    if (instant_now() >= idle_at && (work_due == k_never || !m_store) && !m_handoffs.busy()) {
      stop("idle");
    }
    // Never 0 ms: libuv would run the timer again before it read any event.
    wake_at(std::max(instant_now() + std::chrono::microseconds(500),
                     std::min({work_due, m_tracker.next_due(), m_commit_check_due, m_trim_due,
                               std::max(idle_at, instant_now() + m_options.timings.grace)})));
  }

  /// False if this watcher is to end instead.
  bool connect() {
    if (m_options.autostarted && !m_lock.intact()) {
      stop("its data folder is gone");
      return false;
    }
    if (m_store && !(m_store->intact() && m_lock.intact())) {
      // Through `recover` and its pause, so as not to make files in a folder that is still being removed.
      throw Error(ErrorCode::storage, fmt::format("the store {} was removed or replaced", store_path()));
    }
    if (!m_lock.intact()) {
      auto lock = InstanceLock::acquire();
      if (!lock) {
        stop("another watcher has taken over");
        return false;
      }
      m_lock = std::move(*lock);
    }
    if (!m_store) {
      m_store.emplace();
    }
    return true;
  }

  void work(StoreLink& link) {
    Database& store = link.get();
    store.limit_total_wait(k_lock_wait_ms);
    if (link.changed_by_others()) {
      m_tracker.survey_soon();
      m_handoffs_changed = true;
    }
    if (instant_now() >= m_commit_check_due) {
      m_commit_check_due = instant_now() + m_commit_checks.next();
    }
    if (instant_now() >= m_tracker.next_due() || m_recorder.backlog() > 0) {
      m_trim_due = instant_now() + k_trim_delay;
    }
    m_tracker.step(store);
    m_recorder.step(store);
    if (std::exchange(m_has_recorded, false)) {
      take_handoff_snapshots(store);  // A save can cause a handoff.
    }
    if (std::exchange(m_handoffs_changed, false) || instant_now() >= m_handoffs.next_due()) {
      m_handoffs.collect(store);
      m_handoffs.start_due(store, instant_now());
    }
    if (instant_now() >= m_trim_due) {
      m_trim_due = k_never;
      release_free_memory();  // The allocator would keep the pages of a scan's lists or a large plan.
    }
    if (!m_ready && has_caught_up()) {
      m_ready = true;
      forget_start_attempts();
    }
  }

  /// A file that the first scan found settling is waited for, but not one that never rests.
  bool has_caught_up() const {
    const Instant now = instant_now();
    return m_recorder.backlog() == 0 && (m_recorder.earliest_work() > now + m_options.timings.settle ||
                                         now > m_first_turn + m_options.timings.grace);
  }

  /// Whatever was in hand is dropped: the scan after the pause finds it again.
  void recover(const std::string& failure) {
    if (failure != m_failure) {
      m_log.warn(failure + ". The watcher keeps trying");
    }
    m_store.reset();
    m_tracker.start_over();
    m_resume_at = instant_now() + m_recoveries.next();
  }

  void publish() {
    WatcherReport report{.started = m_started, .ready = m_ready};
    m_tracker.describe(report);
    if (!m_failure.empty()) {
      report.problem = m_failure;
    }
    m_lock.publish(report);
  }

  const ServiceOptions& m_options;
  Log& m_log;
  InstanceLock m_lock;
  std::optional<StoreLink> m_store;
  Loop m_loop;
  Handle<uv_timer_t> m_timer;
  std::vector<Handle<uv_signal_t>> m_signals;
  std::unique_ptr<EventSource> m_source;
  Recorder m_recorder;
  Tracker m_tracker;
  HandoffRunner m_handoffs;

  const std::string m_data_directory = data_directory();
  const int64_t m_started = now_ms();
  const Instant m_first_turn = instant_now();
  Instant m_last_activity = instant_now();
  Instant m_turn_due = k_never;
  Instant m_commit_check_due;
  Instant m_trim_due = k_never;
  Instant m_resume_at;
  Backoff m_commit_checks{Milliseconds(1), m_options.timings.rescan};
  Backoff m_recoveries{Milliseconds(250), std::chrono::seconds(4)};
  bool m_handoffs_changed = true;
  bool m_has_recorded = false;
  bool m_ready = false;
  bool m_stopping = false;
  std::string m_failure;
};

}  // namespace

bool run_service(const ServiceOptions& options, const std::optional<std::string>& own_root) {
  survive_closed_pipes();  // Whoever read standard error may leave.
  const bool replaced = stop_outdated_watcher();
  auto lock = InstanceLock::acquire();
  if (!lock) {
    if (published_report().ready) {
      forget_start_attempts();
    }
    return false;
  }
  Log log(options.echo);
  if (replaced) {
    log.notice("stopped the watcher of an older planguard");
  }
  try {
    Service(options, Surveyor(log, own_root), log, std::move(*lock)).run();
  } catch (const std::exception& error) {
    log.info(fmt::format("could not start: {}", error.what()));
    throw;
  }
  return true;
}

}  // namespace planguard
