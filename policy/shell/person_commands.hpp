#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace planguard {

/// The commands that widen what an agent may do, or that speak for a person.
constexpr auto k_person_commands =
    std::to_array<std::string_view>({"plans approve", "plans reject", "plans release", "plans use",
                                     "plans adopt", "plans revert", "policy allow-tool", "review"});

/// The one of those that `script` runs. It sees through quoting, substitutions, wrappers such as `env`,
/// `xargs` and `sh -c`, and text that is fed to a shell, but not into other programs or script files. A mere
/// mention, as in a commit message, does not count. Takes time in proportion to the script.
std::optional<std::string> person_command_in(std::string_view script);

}  // namespace planguard
