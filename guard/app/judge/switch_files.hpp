#pragma once

#include <functional>
#include <optional>
#include <string>

#include "policy/rules/write_rules.hpp"

// A host's general settings stay editable, but for a change with which the host would skip planguard.
namespace planguard {

/// The text that a call would leave in `file`, which is free of links and now holds `before`. A file that is
/// absent counts as empty. Nothing if that cannot be told.
using Foresight =
    std::function<std::optional<std::string>(const std::string& file, const std::string& before)>;

/// The reason to refuse the write, if there is one. Reads nothing unless the target is such a settings file.
std::optional<std::string> objection_to_switching(const WriteTarget& target, bool folds_case,
                                                  const Foresight& foresight);

/// Whether it is one of those files in the user's own folders. `real` is free of links.
bool is_users_switch_file(const std::string& real, bool folds_case);

}  // namespace planguard
