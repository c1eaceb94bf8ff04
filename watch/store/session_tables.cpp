#include "watch/store/session_tables.hpp"

#include "policy/base/text.hpp"
#include "watch/store/briefings.hpp"
#include "watch/store/hook_memory.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {
namespace {

/// One session's notes in format 1: text under a key, with numbers joined by spaces.
class Format1Notes {
 public:
  Format1Notes(Database& store, std::string session) : m_store(store), m_session(std::move(session)) {}

  std::string text(std::string_view key) const {
    Rows rows = m_store.query("SELECT value FROM notes WHERE session = ? AND key = ?", m_session, key);
    return rows.next() ? rows.text(0) : "";
  }

  std::string word(std::string_view key, size_t index) const {
    const std::string whole = text(key);
    const std::vector<std::string_view> words = split(whole, ' ');
    return index < words.size() ? std::string(words[index]) : "";
  }

  int64_t number(std::string_view key, size_t index = 0) const {
    return parse_integer(word(key, index)).value_or(0);
  }

 private:
  Database& m_store;
  std::string m_session;
};

Phase format_1_phase(std::string_view name) {
  return name == "never-planned" ? Phase::never_planned
         : name == "switched"    ? Phase::switched
         : name == "handed-off"  ? Phase::handed_off
         : name == "finished"    ? Phase::finished
                                 : Phase::planning;
}

void copy_format_1_sessions(Database& store) {
  Rows rows = store.query(
      "SELECT id, host, root, parent, agent, phase, plan_path, pinned, updated FROM sessions_of_format_1");
  while (rows.next()) {
    const Format1Notes notes(store, rows.text(0));
    Session session{.id = rows.text(0),
                    .host = rows.text(1),
                    .root = rows.text(2),
                    .parent = rows.text(3),
                    .agent = rows.text(4),
                    .plan_path = rows.text(6),
                    .pinned = rows.integer(7) != 0,
                    .named_by_host = !rows.text(6).empty() && notes.text("host-plan") == rows.text(6),
                    .forked_from = notes.text("forked-from"),
                    .chat_version = notes.number("chat-plan"),
                    // The version that it saw, and its own writes since.
                    .edits = {notes.number("plan-edits", 0) + notes.number("plan-edits", 1),
                              notes.number("plan-edits", 2)},
                    .updated = rows.integer(8)};
    session.phase = format_1_phase(rows.text(5));
    session.built_version = session.phase == Phase::handed_off ? notes.number("plan-edits", 0) : 0;
    if (const std::string briefing = notes.text("briefing"); !briefing.empty()) {
      session.briefing = keep_briefing(store, briefing);
    }
    save_session(store, session);
  }
}

void copy_format_1_hook_memory(Database& store) {
  Rows rows = store.query(
      "SELECT DISTINCT session FROM notes WHERE key GLOB '*.*' AND key != 'gemini.session' "
      "UNION SELECT value FROM notes WHERE key = 'gemini.session'");
  while (rows.next()) {
    const Format1Notes notes(store, rows.text(0));
    const char* transcript =
        notes.text("claude.transcript").empty() ? "gemini.transcript" : "claude.transcript";
    save_hook_memory(store, rows.text(0), {},
                     {.reminder = notes.text("delivered.reminder"),
                      .briefing = notes.text("delivered.briefing"),
                      .start = notes.text("delivered.start"),
                      .transcript = notes.word(transcript, 0),
                      .named_plan = notes.text("claude.plan"),
                      .agent = notes.text("gemini.switched"),
                      .summary = notes.text("gemini.summary"),
                      .doomed_plan = notes.text("gemini.doomed"),
                      .searched = notes.number(transcript, 1),
                      .turn = notes.number("codex.turn"),
                      .forked = !notes.text("claude.fork").empty(),
                      .waited = !notes.text("claude.waited").empty(),
                      .cleared = !notes.text("claude.cleared").empty()});
  }
  // A running host was a session named "process ID".
  Rows hosts = store.query("SELECT value, substr(session, 9) FROM notes WHERE key = 'gemini.session'");
  while (hosts.next()) {
    save_hook_memory(store, hosts.text(0), {}, {.process = hosts.text(1)});
  }
}

}  // namespace

void migrate_sessions_from_format_1(Database& store) {
  store.run_script(
      fmt::format("DROP INDEX sessions_by_plan; ALTER TABLE sessions RENAME TO sessions_of_format_1; {}",
                  k_session_tables));
  copy_format_1_sessions(store);
  copy_format_1_hook_memory(store);
  store.run_script(
      "INSERT INTO calls SELECT * FROM tickets; DROP TABLE tickets; DROP TABLE sessions_of_format_1; "
      "DROP TABLE notes");
}

}  // namespace planguard
