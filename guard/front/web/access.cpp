#include "guard/front/web/access.hpp"

#include <event2/util.h>

#include <array>

#include "guard/app/review/running_server.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// Takes as long wherever they differ.
bool is_same_key(std::string_view given, std::string_view wanted) {
  unsigned difference = given.size() == wanted.size() ? 0 : 1;
  for (size_t at = 0; at < given.size() && at < wanted.size(); ++at) {
    difference |= static_cast<unsigned char>(given[at] ^ wanted[at]);
  }
  return difference == 0;
}

}  // namespace

std::string random_key() {
  if (evutil_secure_rng_init() != 0) {
    throw Error(ErrorCode::internal,
                "this machine gives no random numbers, which the review page's secret needs");
  }
  std::array<uint64_t, 2> bits{};
  evutil_secure_rng_get_bytes(bits.data(), sizeof bits);
  return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

ReviewAccess::ReviewAccess()
    : m_secret(random_key()), m_ticket(random_key()), m_ticket_end(instant_now() + k_ticket_life) {}

bool ReviewAccess::admits(std::string_view key) const {
  return is_same_key(key, m_secret);
}

bool ReviewAccess::enter(std::string_view key) {
  if (instant_now() < m_ticket_end && is_same_key(key, m_ticket)) {
    m_ticket_end = {};
    return true;
  }
  return admits(key);
}

bool is_local_request(std::string_view host, std::string_view origin) {
  const size_t colon = host.ends_with(']') ? std::string_view::npos : host.rfind(':');
  return is_one_of(lowercase(host.substr(0, colon)), {"127.0.0.1", "localhost", "[::1]"}) &&
         (colon == std::string_view::npos || parse_integer(host.substr(colon + 1))) &&
         (origin.empty() || origin == fmt::format("http://{}", host));
}

}  // namespace planguard
