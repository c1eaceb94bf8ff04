#include "policy/config/parse.hpp"

#include <algorithm>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/spelling.hpp"
#include "policy/base/text.hpp"
#include "policy/config/settings.hpp"
#include "policy/config/values.hpp"

namespace planguard {
namespace {

/// The names that may stand directly under `section`, which is empty or ends in a dot.
std::vector<std::string> keys_under(std::string_view section) {
  std::vector<std::string> names;
  for (const Setting& setting : settings()) {
    if (setting.key.starts_with(section)) {
      const std::string_view rest = setting.key.substr(section.size());
      if (const std::string name(rest.substr(0, rest.find('.'))); names.empty() || names.back() != name) {
        names.push_back(name);
      }
    }
  }
  return names;
}

std::string without_separators(std::string_view key) {
  std::string letters(key);
  std::erase_if(letters, [](char letter) { return contains("._- ", {&letter, 1}); });
  return letters;
}

/// Besides a misspelling, this finds a key that is right but for its nesting: `plans_directory`, or
/// `directory` at the top.
std::optional<std::string> meant_key(const std::string& typed, const std::string& section) {
  std::vector<std::string> spellings;
  std::vector<std::string> keys;
  const auto add = [&](std::string_view spelling, std::string_view key) {
    spellings.push_back(without_separators(spelling));
    keys.emplace_back(key);
  };
  for (const std::string& name : keys_under(section)) {
    add(name, section + name);
  }
  for (const Setting& setting : settings()) {
    add(setting.key, setting.key);
    add(setting.key.substr(setting.key.find('.') + 1), setting.key);
  }
  const auto nearest = nearest_spelling(without_separators(typed), spellings);
  return nearest ? std::optional(keys[std::ranges::find(spellings, *nearest) - spellings.begin()])
                 : std::nullopt;
}

[[noreturn]] void fail_unknown(const PolicyValue::Entry& entry, const std::string& section) {
  const auto meant = meant_key(entry.name, section);
  if (!meant) {
    entry.fail_unknown(keys_under(section));
  }
  const size_t dot = meant->find('.');
  entry.key.fail(fmt::format(
      "unknown key `{}`. Did you mean `{}`?{}", entry.key.key(), *meant,
      dot == std::string::npos
          ? ""
          : fmt::format(" Write `{}:` indented under `{}:`", meant->substr(dot + 1), meant->substr(0, dot))));
}

void read_setting(Policy& policy, const Setting& setting, const PolicyValue::Entry& entry) {
  std::vector<Origin>& origins = policy.origins[entry.key.key()];
  const bool may_lose = setting.merging == Merging::stricter_wins && !origins.empty();
  const SettingValue before = may_lose ? setting.value(policy) : SettingValue();
  setting.read(policy, entry.value);
  if (may_lose && setting.value(policy) == before) {
    return;
  }
  if (setting.merging != Merging::adds_up) {
    origins.clear();
  }
  origins.push_back(entry.key.origin());
}

/// `skipped` is a key that is left unread.
void read_section(Policy& policy, const PolicyValue& map, std::string_view skipped) {
  const std::string section = map.key().empty() ? "" : map.key() + '.';
  std::vector<PolicyValue::Entry> entries = map.entries();
  // A newer version explains any unknown key, so it is read first.
  std::stable_partition(entries.begin(), entries.end(),
                        [](const auto& entry) { return entry.name == "version"; });
  for (const PolicyValue::Entry& entry : entries) {
    const std::string& key = entry.key.key();
    const auto setting = std::find_if(settings().begin(), settings().end(),
                                      [&](const Setting& row) { return row.key == key; });
    if (contains(entry.name, ".") || (setting == settings().end() && keys_under(key + '.').empty())) {
      fail_unknown(entry, section);
    }
    if (setting == settings().end()) {
      read_section(policy, entry.value, skipped);
      continue;
    }
    if (setting->user_only && !map.trusted()) {
      entry.key.fail(
          fmt::format("`{}` is for the user policy only, since a cloned project is not trusted. Move it to "
                      "~/.config/planguard/policy.yaml",
                      key));
    }
    if (key != skipped) {
      read_setting(policy, *setting, entry);
    }
  }
}

void read_policy_file(Policy& policy, const PolicyFile& file, const Surroundings& surroundings,
                      std::string_view skipped = "") {
  if (file.bytes.size() > k_max_policy_size) {
    throw policy_error(file.name, 1, 1,
                       "the policy is larger than the limit of " + size_in_words(k_max_policy_size));
  }
  const YamlNode root = surroundings.read_tree(file);
  read_section(policy, PolicyValue(file, surroundings, root, ""), skipped);
}

}  // namespace

std::vector<AgentRules> parse_agent_rules(const PolicyFile& file, const Surroundings& surroundings) {
  Policy policy;
  // Whether a plans directory is valid depends on the other files, and on the variables of who begins there.
  read_policy_file(policy, file, surroundings, "plans.directory");
  return std::move(policy.agents);
}

Policy parse_policy(const std::vector<PolicyFile>& files, const Surroundings& surroundings) {
  Policy policy;
  policy.plans_directory = join_path(surroundings.home, ".opencode/plan");
  for (const PolicyFile& file : files) {
    // The tests of a file above the project know nothing of the project's own limits.
    const bool is_above = !file.folder.empty() && file.folder != surroundings.root;
    read_policy_file(policy, file, surroundings, is_above ? "tests" : "");
    if (file.trusted) {
      policy.user_file = file.name;
      policy.team.trusts_git = policy.team.share || (policy.handoff_gate == HandoffGate::off &&
                                                     policy.handoff_require != HandoffRequirement::approved);
    }
  }
  if (policy.handoff_trigger == HandoffTrigger::automatic &&
      policy.handoff_require == HandoffRequirement::written) {
    const Origin origin = policy.origin_of("handoff.trigger");
    throw policy_error(origin.file, origin.line, 1,
                       "`handoff.trigger: auto` with `handoff.require: written` would hand off a "
                       "half-written plan. Set `handoff.require` to ready or approved");
  }
  return policy;
}

}  // namespace planguard
