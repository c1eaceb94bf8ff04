#include "watch/store/briefings.hpp"

#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"

namespace planguard {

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
