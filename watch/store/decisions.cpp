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
    decision.number = std::max(store.number("SELECT max(number) FROM decisions WHERE plan = ?", plan) + 1,
                               std::min(decision.time, now_ms()));
  }
  store.run("INSERT OR REPLACE INTO decisions VALUES (?, ?, ?)", plan, decision.number,
            json_text(stored_form(decision)));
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
  for (Rows rows = decision_rows(store, plan); rows.next();) {
    if (const auto at = std::ranges::lower_bound(numbers, rows.integer(0));
        at != numbers.end() && *at == rows.integer(0)) {
      decisions[at - numbers.begin()] = decision_in(rows);
    }
  }
  return decisions;
}

}  // namespace planguard
