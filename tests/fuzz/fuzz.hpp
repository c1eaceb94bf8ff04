#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "policy/base/error.hpp"

namespace planguard::fuzz {

/// Each target defines it. Any exception that leaves it is a finding.
void examine(std::string_view input);

inline void expect(bool holds, const char* invariant) {
  if (!holds) {
    std::fprintf(stderr, "BROKEN: %s\n", invariant);
    std::abort();
  }
}

inline void expect_same(const std::string& found, const std::string& wanted, const char* invariant) {
  if (found != wanted) {
    std::fprintf(stderr, "---- wanted\n%s\n---- found\n%s\n", wanted.c_str(), found.c_str());
  }
  expect(found == wanted, invariant);
}

/// The result, or nothing if the input was refused in the one proper way.
auto unless_refused(const auto& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Error& error) {
    expect(error.code() != ErrorCode::internal && *error.what() != '\0', "a refusal names its cause");
    return std::nullopt;
  }
}

/// Removes the first line, which holds a target's other argument.
inline std::string take_line(std::string_view& input) {
  std::string line(input.substr(0, input.find('\n')));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

}  // namespace planguard::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): each program includes this once.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  planguard::fuzz::examine({reinterpret_cast<const char*>(data), size});
  return 0;
}
