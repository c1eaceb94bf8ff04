#include "watch/store/hook_memory.hpp"

#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/store/stored_fields.hpp"

namespace planguard {

HookMemory find_hook_memory(Database& store, const std::string& session) {
  HookMemory memory;
  if (Rows row = store.query("SELECT process, named_plan, state FROM hook_memory WHERE session = ?", session);
      row.next()) {
    memory.process = row.text(0);
    memory.named_plan = row.text(1);
    read_stored_form(parse_json_column(row.text(2), "a session's hook memory"), memory);
  }
  return memory;
}

void save_hook_memory(Database& store, const std::string& session, const HookMemory& before,
                      const HookMemory& after) {
  if (before == after) {
    return;
  }
  Transaction transaction(store);
  if (after.process != before.process && !after.process.empty()) {
    store.run("UPDATE hook_memory SET process = NULL WHERE process = ?", after.process);
  }
  const HookMemory latest = find_hook_memory(store, session);
  const Json old_state = stored_form(before);
  const Json new_state = stored_form(after);
  Json state = stored_form(latest);
  StoredFields<HookMemory>::list(after, [&](const char* key, const auto& /*value*/) {
    if (old_state[key] != new_state[key]) {
      state[key] = new_state[key];
    }
  });
  store.run("INSERT OR REPLACE INTO hook_memory VALUES (?, ?, ?, ?)", session,
            after.process != before.process ? after.process : latest.process,
            after.named_plan != before.named_plan ? after.named_plan : latest.named_plan, json_text(state));
  transaction.commit();
}

std::string latest_session_of_process(Database& store, const std::string& process) {
  Rows row = store.query("SELECT session FROM hook_memory WHERE process = ?", process);
  return row.next() ? row.text(0) : "";
}

int64_t keep_briefing(Database& store, const std::string& text) {
  constexpr int64_t k_day_ms = 86'400'000;
  const int64_t id = std::stoll(fingerprint(text).substr(1), nullptr, 16) + 1;
  store.run("DELETE FROM briefings WHERE time < ?", now_ms() - k_day_ms);
  store.run("INSERT OR REPLACE INTO briefings VALUES (?, ?, ?)", id, now_ms(), text);
  return id;
}

std::optional<std::string> find_briefing(Database& store, int64_t id) {
  Rows row = store.query("SELECT text FROM briefings WHERE id = ?", id);
  return row.next() ? std::optional(row.text(0)) : std::nullopt;
}

}  // namespace planguard
