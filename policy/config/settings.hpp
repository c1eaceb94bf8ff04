#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "policy/config/policy.hpp"

namespace planguard {

class PolicyValue;

using SettingValue = std::variant<std::string, bool, int, std::vector<std::string>>;

/// What happens when several files set a key.
enum class Merging { nearest_wins, stricter_wins, adds_up };

/// One row of the table from which a policy is both read and shown.
struct Setting {
  std::string_view key;
  bool user_only;
  void (*read)(Policy& policy, const PolicyValue& value);
  /// Null for the keys that hold more than one value.
  SettingValue (*value)(const Policy& policy);
  Merging merging = Merging::nearest_wins;
};

std::span<const Setting> settings();

}  // namespace planguard
