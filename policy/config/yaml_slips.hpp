#pragma once

#include <string>
#include <string_view>

// The ways in which people mistype YAML, and what to tell them.
namespace planguard {

/// Throws for what is best caught before parsing: wrong white space, and brackets nested past the limit.
void check_yaml_layout(std::string_view file, std::string_view text);

/// Advice for a line that YAML rejects or misreads, starting with a space; or empty.
std::string yaml_advice(std::string_view line);

/// Why a scalar that was read as `value`, and is written at the start of `source`, is not what was meant; or
/// empty.
std::string scalar_slip(std::string_view value, std::string_view source, bool plain);

}  // namespace planguard
