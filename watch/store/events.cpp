#include "watch/store/events.hpp"

#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"

namespace planguard {

int64_t append_event(Database& store, const Event& event) {
  store.run("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", now_ms(), event.type, event.path,
            event.root, event.session, event.version, event.status);
  return store.last_inserted_id();
}

void skip_event_numbers(Database& store) {
  // No store has had an event for each millisecond since 1970. The row has no type, and is never shown.
  store.run("INSERT OR IGNORE INTO events(seq, time) VALUES (?1, ?1)", now_ms());
}

std::vector<Event> events_after(Database& store, int64_t seq, int most) {
  std::vector<Event> events;
  Rows rows = store.query(
      "SELECT seq, time, type, path, root, session, version, status FROM events "
      "WHERE seq > ? AND type NOTNULL ORDER BY seq LIMIT ?",
      seq, most);
  while (rows.next()) {
    events.push_back({rows.integer(0), rows.integer(1), rows.text(2), rows.text(3), rows.text(4),
                      rows.text(5), rows.integer(6), rows.text(7)});
  }
  return events;
}

int64_t event_time(Database& store, int64_t seq) {
  return store.number("SELECT time FROM events WHERE seq = ?", seq);
}

int64_t last_event_by(Database& store, int64_t time) {
  return store.number("SELECT max(seq) FROM events WHERE time <= ?", time);
}

std::string event_json(const Event& event) {
  return json_text({{"seq", event.seq},
                    {"type", event.type},
                    {"path", event.path},
                    {"session", text_or_null(event.session)},
                    {"version", event.version},
                    {"status", text_or_null(event.status)},
                    {"project", text_or_null(event.root)},
                    {"time", iso_time(event.time)}});
}

}  // namespace planguard
