#include "guard/cli/command.hpp"

#include "policy/error.hpp"
#include "policy/text/text.hpp"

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
                concat(name, " takes a whole number of at least ", least, ", not \"", *text, '"'));
  }
  return number;
}

}  // namespace planguard
