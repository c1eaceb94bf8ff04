#include "guard/front/cli/command.hpp"

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"

namespace planguard {

std::vector<std::string> Arguments::values(std::string_view name) const {
  const auto found = m_values.find(name);
  return found == m_values.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::value(std::string_view name) const {
  const auto found = m_values.find(name);
  return found == m_values.end() || found->second.empty() ? std::nullopt
                                                          : std::optional(found->second.back());
}

std::optional<int64_t> Arguments::number(std::string_view name, int64_t least) const {
  const auto text = value(name);
  const auto number = text ? parse_integer(*text) : std::nullopt;
  if (text && (!number || *number < least)) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} takes a whole number of at least {}, not \"{}\"", name, least, *text));
  }
  return number;
}

}  // namespace planguard
