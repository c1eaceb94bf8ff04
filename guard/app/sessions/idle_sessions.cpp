#include "guard/app/sessions/idle_sessions.hpp"

#include "policy/base/text.hpp"
#include "watch/os/doorbell.hpp"
#include "watch/os/environment.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/status_from_marks.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

using Step = TurnWish::Step;

std::string doorbell_of(const std::string& session) {
  return fmt::format("{}/idle/{}", data_directory(), fingerprint(session));
}

/// An edit or another verdict may have overtaken it.
bool is_still_wished(const TurnWish& wish, const Plan& plan, const IdleSession& idle) {
  // The turn that was started cannot leave Plan but through the dialog, so the wish answers that too.
  const bool is_due = wish.step == Step::wished || (idle.dialog && wish.step != Step::answered_dialog);
  if (!is_due || wish.verdict != VerdictMark::now(plan.facts()) || !plan.is_open()) {
    return false;
  }
  return plan.status == PlanStatus::approved ? !idle.dialog || has_essence_of(plan, *idle.dialog)
                                             : plan.is_rejected();
}

std::optional<StartedTurn> take_wish(Database& store, const Session& seen, const Plan& plan,
                                     const IdleSession& idle) {
  const bool stands = is_still_wished(*seen.wish, plan, idle);
  const bool builds = plan.status == PlanStatus::approved;
  std::optional<StartedTurn> turn;
  change_session(store, seen.id, [&](Session& session) {
    if (session.wish != seen.wish) {
      return;  // Whoever changed it rings, or has taken it.
    }
    if (stands) {
      turn = {.builds = builds, .leaves_plan = builds && session.planning};
    }
    if (stands && builds) {
      session.wish->step = idle.dialog ? Step::answered_dialog : Step::started;
    } else {
      session.wish.reset();
    }
  });
  return turn;
}

}  // namespace

void note_idle(const std::string& session) noexcept {
  constexpr int k_store_wait_ms = 300;
  try {
    Database store = open_store(StoreAccess::write_if_current, k_store_wait_ms);
    if (const auto stored = find_session(store, session); stored && !stored->idle && store.writable()) {
      change_session(store, session, [](Session& latest) { latest.idle = true; });
    }
  } catch (const std::exception&) {
    // It shows as at work until its next turn ends.
  }
}

bool is_awaiting_turn(const std::string& session) {
  return is_doorbell_attended(doorbell_of(session));
}

bool wish_for_turn(Database& store, const std::string& session, const Plan& plan) {
  change_session(store, session, [&](Session& latest) {
    latest.wish = {VerdictMark::now(plan.facts()), plan.status == PlanStatus::approved};
  });
  return ring_doorbell(doorbell_of(session));
}

std::optional<StartedTurn> await_turn(const IdleSession& idle) {
  const Instant end = instant_now() + k_longest_idle_wait;
  std::optional<Doorbell> bell;
  // The first round hangs the bell, and the second finds any wish from before that.
  for (bool is_first = true;; is_first = false) {
    {
      Database store = open_store(StoreAccess::write_if_current);
      const auto session = find_session(store, idle.caller.session);
      // It is at work again if a prompt came before the bell was hung.
      if (!session || session->plan_path.empty() || !store.writable() || (!is_first && !session->idle)) {
        return std::nullopt;
      }
      const Plan plan = follow_plan(store, session->plan_path).plan;
      if (auto turn = session->wish ? take_wish(store, *session, plan, idle) : std::nullopt) {
        return turn;
      }
      if (is_first && !plan.is_open()) {
        return std::nullopt;
      }
    }
    if (is_first) {
      note_idle(idle.caller.session);
      bell.emplace(doorbell_of(idle.caller.session));
    } else if (!bell->wait(end)) {
      return std::nullopt;
    }
  }
}

void stop_awaiting_turn(const std::string& session) {
  remove_doorbell(doorbell_of(session));
}

bool take_dialog_answer(Database& store, Session& session) {
  if (!session.wish || session.wish->step != Step::answered_dialog) {
    return false;
  }
  session = change_session(store, session.id, [](Session& latest) { latest.wish.reset(); });
  return true;
}

}  // namespace planguard
