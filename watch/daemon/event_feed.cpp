#include "watch/daemon/event_feed.hpp"

#include "watch/daemon/lookouts.hpp"
#include "watch/daemon/timings.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/inotify.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

using std::chrono::microseconds;

constexpr int k_page = 1000;
constexpr microseconds k_first_recheck{250};
constexpr std::chrono::seconds k_longest_recheck{30};
/// Without inotify.
constexpr Milliseconds k_poll{100};
/// A store that stays unreadable for this long is not merely being replaced.
constexpr std::chrono::seconds k_tolerated_failure{10};

/// A place in the events that survives the store's replacement.
class Cursor {
 public:
  explicit Cursor(int64_t since) : m_seq(since) {}

  /// Opens the store afresh, and not while the listener runs: a slow reader must not pin the write-ahead log.
  std::vector<Event> next_page() {
    Database store = open_store(StoreAccess::read);
    int64_t seq = m_seq;
    if (m_time && event_time(store, seq) != *m_time) {
      seq = last_event_by(store, *m_time);  // Another store's numbering.
    }
    std::vector<Event> events = events_after(store, seq, k_page);
    if (!events.empty()) {
      m_seq = events.back().seq;
      m_time = events.back().time;
    }
    return events;
  }

 private:
  int64_t m_seq;
  std::optional<int64_t> m_time;
};

/// Tells when the store may hold something new.
class CommitAlarm {
 public:
  explicit CommitAlarm(int output) : m_output(output) { arm(); }

  /// False if the reader of the output has gone instead.
  bool wait() {
    // A commit is written before it becomes visible, and no event marks that moment: hence the rechecks.
    const auto recheck = m_rechecks.next();
    const Instant end = instant_now() + (m_polls ? std::min<microseconds>(recheck, k_poll) : recheck);
    for (Instant now = instant_now(); now < end; now = instant_now()) {
      const Inotify::Wakening cause = m_inotify.wait(std::chrono::ceil<microseconds>(end - now), m_output);
      if (cause == Inotify::Wakening::reader_gone) {
        return false;
      }
      if (cause == Inotify::Wakening::events && hears_of_store()) {
        m_rechecks.reset();
        break;
      }
    }
    return true;
  }

 private:
  void arm() {
    for (Arming arming{.changed = true}; arming.changed;) {
      m_lookouts = {};
      m_lookouts.add(data_directory(), k_names | k_writes);
      arming = m_inotify.arm(m_lookouts.folders);
      m_polls = !arming.problem.empty() || m_inotify.descriptor() < 0;
    }
  }

  bool hears_of_store() {
    bool moved = false;
    bool written = false;
    m_inotify.read([&](const std::string& path, Hint hint) {
      moved |= hint == Hint::lost || m_lookouts.landmarks.contains(path);
      // Not the mere coming and going of the write-ahead log, which reading can cause.
      written |= hint != Hint::touched && concerns_store(path);
    });
    if (moved) {
      arm();
    }
    return moved || written;
  }

  int m_output;
  Inotify m_inotify;
  Lookouts m_lookouts;
  bool m_polls = false;
  Backoff m_rechecks{k_first_recheck, k_longest_recheck};
};

void pass_on_all(Cursor& cursor, const EventsListener& listener) {
  std::vector<Event> events;
  do {
    events = cursor.next_page();
    listener(events);
  } while (events.size() == k_page);
}

}  // namespace

void read_events(int64_t since, const EventsListener& listener) {
  Cursor cursor(since);
  pass_on_all(cursor, listener);
}

void follow_events(int64_t since, int output, const EventsListener& listener) {
  CommitAlarm alarm(output);
  Cursor cursor(since);
  pass_on_all(cursor, listener);
  std::vector<Event> events;
  Instant failing_since = k_never;
  while (events.size() == k_page || alarm.wait()) {
    events.clear();
    try {
      events = cursor.next_page();
      failing_since = k_never;
    } catch (const Error&) {
      failing_since = std::min(failing_since, instant_now());
      if (instant_now() - failing_since > k_tolerated_failure) {
        throw;
      }
    }
    listener(events);
  }
}

}  // namespace planguard
