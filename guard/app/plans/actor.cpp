#include "guard/app/plans/actor.hpp"

#include "guard/sandbox/confine.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/store/store.hpp"

namespace planguard {

void require_person(const Actor& actor, std::string_view deed) {
  if (!actor.is_person()) {
    throw Error(ErrorCode::denied, fmt::format("only a person can {}. Ask the user", deed));
  }
  if (inside_confined_shell()) {
    throw Error(ErrorCode::denied, fmt::format("an agent's confined shell cannot {}. Use planguard's plan "
                                               "tools, or ask the user to do it in a terminal of their own",
                                               deed));
  }
}

Database store_for(Purpose purpose) {
  if (purpose == Purpose::read) {
    return open_store(StoreAccess::write_if_possible);
  }
  // Opening would fail too, but with a reason that invites a way around.
  refuse_if_confined();
  return open_store(StoreAccess::write);
}

}  // namespace planguard
