#pragma once

#include <stdexcept>
#include <string>

namespace planguard {

/// The `code` of a JSON error. guard/cli maps each to its name and exit status.
enum class ErrorCode {
  invalid_argument,
  invalid_policy,
  not_found,
  conflict,
  denied,
  limit,
  corrupt,
  storage,
  internal
};

/// The one way that anything fails. The message names the cause and the cure.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), m_code(code) {}
  ErrorCode code() const { return m_code; }

 private:
  ErrorCode m_code;
};

}  // namespace planguard
