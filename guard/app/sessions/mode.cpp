#include "guard/app/sessions/mode.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "policy/base/error.hpp"
#include "watch/store/sessions.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

constexpr int k_mode_wait_ms = 1500;
constexpr auto k_mode_retry_time = std::chrono::milliseconds(400);

std::optional<SessionMode> read_mode(const std::string& id) {
  Database store = open_store(StoreAccess::read, k_mode_wait_ms);
  const auto session = find_session(store, id);
  if (!session) {
    return std::nullopt;
  }
  const auto ancestors = ancestors_of(store, *session);
  const Session& top = ancestors.empty() ? *session : ancestors.back();
  const auto plans = [](const Session& one) { return one.phase == Phase::planning; };
  return SessionMode{top.root,
                     top.plan_path,
                     session->host,
                     session->agent,
                     plans(*session) || std::ranges::any_of(ancestors, plans),
                     top.id};
}

}  // namespace

std::optional<SessionMode> session_mode(const std::string& id) {
  // A reader that writes nothing fails for a moment whenever a writer makes or removes the store's log.
  const auto deadline = std::chrono::steady_clock::now() + k_mode_retry_time;
  for (auto pause = std::chrono::milliseconds(1);; pause *= 2) {
    try {
      return read_mode(id);
    } catch (const Error&) {
      if (std::chrono::steady_clock::now() >= deadline) {
        throw;
      }
    }
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace planguard
