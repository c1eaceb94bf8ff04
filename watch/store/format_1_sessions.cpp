#include "policy/base/text.hpp"
#include "watch/store/earlier_formats.hpp"
#include "watch/store/hook_memory.hpp"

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

Format2Phase phase_of_format_1(std::string_view name) {
  return name == "never-planned" ? Format2Phase::never_planned
         : name == "switched"    ? Format2Phase::switched
         : name == "handed-off"  ? Format2Phase::handed_off
         : name == "finished"    ? Format2Phase::finished
                                 : Format2Phase::planning;
}

void copy_format_1_sessions(Database& store) {
  store.run_script(
      "INSERT INTO sessions(id, host, root, parent, agent, plan_path, plan_name, pinned, updated) "
      "SELECT id, host, root, parent, agent, plan_path, plan_name, pinned, updated FROM "
      "sessions_of_format_1");
  for (Rows rows = store.query("SELECT id, phase, plan_path FROM sessions_of_format_1"); rows.next();) {
    const Format1Notes notes(store, rows.text(0));
    const Format2Phase phase = phase_of_format_1(rows.text(1));
    const std::string briefing = notes.text("briefing");
    // The version that it saw, its own writes since, and the latest by someone else.
    const auto edits = [&](size_t index) { return notes.number("plan-edits", index); };
    store.run(
        "UPDATE sessions SET (phase, built_version, named_by_host, forked_from, chat_version, seen_version, "
        "foreign_version, briefing) = (?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
        static_cast<int64_t>(phase), phase == Format2Phase::handed_off ? edits(0) : 0,
        !rows.text(2).empty() && notes.text("host-plan") == rows.text(2), notes.text("forked-from"),
        notes.number("chat-plan"), edits(0) + edits(1), edits(2),
        briefing.empty() ? 0 : keep_briefing(store, briefing), rows.text(0));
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
    store.run("INSERT INTO hook_memory VALUES (?, ?, ?, '', ?, ?, ?, ?, NULL, ?, ?, '', ?, ?, ?, ?, ?)",
              rows.text(0), notes.text("delivered.reminder"), notes.text("delivered.briefing"),
              notes.text("delivered.start"), notes.word(transcript, 0), notes.text("claude.plan"),
              notes.text("gemini.switched"), notes.text("gemini.summary"), notes.text("gemini.doomed"),
              notes.number(transcript, 1), notes.number("codex.turn"), !notes.text("claude.fork").empty(),
              !notes.text("claude.waited").empty(), !notes.text("claude.cleared").empty());
  }
  // A running host was a session named "process ID".
  store.run_script(
      "UPDATE hook_memory SET process = substr(notes.session, 9) FROM notes "
      "WHERE key = 'gemini.session' AND value = hook_memory.session");
}

}  // namespace

void upgrade_sessions_of_format_1(Database& store) {
  store.run_script(
      fmt::format("DROP INDEX sessions_by_plan; ALTER TABLE sessions RENAME TO sessions_of_format_1; {}",
                  k_format_2_sessions));
  copy_format_1_sessions(store);
  copy_format_1_hook_memory(store);
  store.run_script(
      "INSERT INTO calls SELECT * FROM tickets; DROP TABLE tickets; DROP TABLE sessions_of_format_1; "
      "DROP TABLE notes");
}

}  // namespace planguard
