#include "watch/store/hook_memory.hpp"

#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// In the table's order.
template <typename Visitor>
void visit_memory_columns(const Visitor& visit) {
  visit("reminder", &HookMemory::reminder);
  visit("briefing", &HookMemory::briefing);
  visit("notice", &HookMemory::notice);
  visit("start", &HookMemory::start);
  visit("transcript", &HookMemory::transcript);
  visit("named_plan", &HookMemory::named_plan);
  visit("agent", &HookMemory::agent);
  visit("process", &HookMemory::process);
  visit("summary", &HookMemory::summary);
  visit("doomed_plan", &HookMemory::doomed_plan);
  visit("dialog", &HookMemory::dialog);
  visit("searched", &HookMemory::searched);
  visit("turn", &HookMemory::turn);
  visit("forked", &HookMemory::forked);
  visit("waited", &HookMemory::waited);
  visit("cleared", &HookMemory::cleared);
}

}  // namespace

HookMemory find_hook_memory(Database& store, const std::string& session) {
  HookMemory memory;
  if (Rows row = store.query("SELECT * FROM hook_memory WHERE session = ?", session); row.next()) {
    int column = 0;
    visit_memory_columns([&]<typename Value>(std::string_view /*name*/, Value HookMemory::*field) {
      if constexpr (std::is_same_v<Value, std::string>) {
        memory.*field = row.text(++column);
      } else {
        memory.*field = static_cast<Value>(row.integer(++column));
      }
    });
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
  store.run("INSERT OR IGNORE INTO hook_memory(session) VALUES (?)", session);
  visit_memory_columns([&](std::string_view name, auto field) {
    if (before.*field != after.*field) {
      store.run(fmt::format("UPDATE hook_memory SET {} = ? WHERE session = ?", name), after.*field, session);
    }
  });
  transaction.commit();
}

std::string latest_session_of_process(Database& store, const std::string& process) {
  Rows row = store.query("SELECT session FROM hook_memory WHERE process = ?", process);
  return row.next() ? row.text(0) : "";
}

}  // namespace planguard
