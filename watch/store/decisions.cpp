#include "watch/store/decisions.hpp"

#include <algorithm>
#include <array>

#include "watch/os/clock.hpp"
#include "watch/store/stored_fields.hpp"

namespace planguard {
namespace {

Decision decision_in(const Rows& row) {
  Decision decision{.number = row.integer(0)};
  read_stored_form(parse_json_column(row.text(1), "a decision"), decision);
  return decision;
}

Rows decision_rows(Database& store, int64_t plan) {
  return store.query("SELECT number, body FROM decisions WHERE plan = ? ORDER BY number", plan);
}

}  // namespace

std::string_view name_of(Decision::Kind kind) {
  constexpr std::array<std::string_view, 4> k_names{"reject", "approve", "release", "use"};
  return k_names.at(static_cast<size_t>(kind));
}

void save_decision(Database& store, int64_t plan, Decision& decision) {
  decision.time = decision.time == 0 ? now_ms() : decision.time;
  if (decision.number == 0) {
    // From the clock, so that numbers go on growing after a repair has lost some.
    decision.number = std::max(last_decision_number(store, plan) + 1, std::min(decision.time, now_ms()));
  }
  store.run("INSERT OR REPLACE INTO decisions VALUES (?, ?, ?)", plan, decision.number,
            json_text(stored_form(decision)));
}

int64_t last_decision_number(Database& store, int64_t plan) {
  return store.number("SELECT max(number) FROM decisions WHERE plan = ?", plan);
}

std::vector<Decision> decisions_of(Database& store, int64_t plan) {
  std::vector<Decision> decisions;
  for (Rows rows = decision_rows(store, plan); rows.next();) {
    decisions.push_back(decision_in(rows));
  }
  return decisions;
}

std::vector<Decision> decisions_numbered(Database& store, int64_t plan, const std::vector<int64_t>& numbers) {
  std::vector<Decision> decisions;
  if (numbers.empty()) {
    return decisions;
  }
  decisions.reserve(numbers.size());
  for (const int64_t number : numbers) {
    decisions.push_back({.number = number});
  }
  for (Decision& decision : decisions) {
    // One by one, since a team's plan may have thousands that decide nothing.
    if (Rows row = store.query("SELECT number, body FROM decisions WHERE plan = ? AND number = ?", plan,
                               decision.number);
        row.next()) {
      decision = decision_in(row);
    }
  }
  return decisions;
}

}  // namespace planguard
