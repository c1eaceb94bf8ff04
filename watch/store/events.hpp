#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "watch/store/database.hpp"

namespace planguard {

struct Event {
  int64_t seq = 0;
  int64_t time = 0;
  /// plan.changed, plan.deleted, plan.status, plan.comment or handoff.
  std::string type;
  std::string path;
  /// Empty where the plan belongs to no project, or to no session.
  std::string root;
  std::string session;
  int64_t version = 0;
  std::string status;
};

/// Stores it with the next `seq`, which is returned, and the time now.
int64_t append_event(Database& store, const Event& event);
/// After events were lost: makes every later `seq` higher than any that a reader can have seen.
void skip_event_numbers(Database& store);
std::vector<Event> events_after(Database& store, int64_t seq, int most);
/// 0 if there is no such event.
int64_t event_time(Database& store, int64_t seq);
/// The `seq` of the last event up to that time, or 0.
int64_t last_event_by(Database& store, int64_t time);
/// One line of JSON, without the line break.
std::string event_json(const Event& event);

}  // namespace planguard
