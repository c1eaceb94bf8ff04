#include "policy/config/agent_rules.hpp"

#include <array>
#include <set>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

Glob compile(const PolicyValue& item, std::string_view pattern, Glob::List list) {
  try {
    return {pattern.substr(0, pattern.find_last_not_of('\n') + 1), list, item.pattern_folder(),
            item.surroundings().home};
  } catch (const Error& error) {
    item.fail(error.what());
  }
}

/// "/docs" may mean the project's folder, but "/etc" hardly does unless the project has one.
bool means_another_place(const Glob& glob, const std::string& folder, const Surroundings& around) {
  if (!glob.text().starts_with('/') || is_within(glob.bases().back(), folder)) {
    return false;
  }
  const std::string top = glob.text().substr(0, glob.text().find('/', 1));
  return top != "/" && around.exists(top) && !around.exists(folder + top);
}

Glob read_glob(const PolicyValue& item, std::string_view pattern, Glob::List list) {
  const std::string& folder = item.pattern_folder();
  const Surroundings& around = item.surroundings();
  Glob glob = compile(item, pattern, list);
  // Files are judged where links lead, so a place outside the project is known by that name too.
  for (const std::string& base : std::vector(glob.bases())) {
    if (!is_within(base, folder)) {
      glob.add_base(around.real_path(base));
    }
  }
  // An allow list stays as it is spelled, which can only refuse more.
  if (list == Glob::List::deny && around.folds_case) {
    glob.fold_case();
  }
  if (list == Glob::List::allow && !item.trusted()) {
    const bool elsewhere = means_another_place(glob, folder, around);
    glob.keep_within(folder);
    if (elsewhere || glob.bases().empty()) {
      item.fail(
          fmt::format("a project's policy cannot allow \"{}\", which is outside the project. Move it to your "
                      "user policy, or start it with ./",
                      glob.text()));
    }
  }
  return glob;
}

std::vector<PathRule> read_allow_list(const PolicyValue& value) {
  std::vector<PathRule> rules;
  for (const PolicyValue& item : value.items()) {
    rules.push_back({read_glob(item, item.expanded(), Glob::List::allow), item.origin()});
  }
  return rules;
}

void read_deny_list(AgentRules& rules, const PolicyValue& value) {
  for (const PolicyValue& item : value.items()) {
    const std::string pattern = item.expanded();
    const bool excepts = pattern.starts_with('!');
    (excepts ? rules.exceptions : rules.deny)
        .push_back({read_glob(item, std::string_view(pattern).substr(excepts ? 1 : 0), Glob::List::deny),
                    item.origin()});
  }
}

AgentRules read_agent(const PolicyValue::Entry& agent) {
  AgentRules rules{.agent = lowercase(trim(agent.name)),
                   .folder = agent.key.trusted() ? "" : agent.key.folder()};
  if (rules.agent == "allow" || rules.agent == "deny") {
    agent.key.fail(
        fmt::format("`{}` needs an agent's name above it. For every agent write \"*\": {{{}: [...]}}",
                    rules.agent, rules.agent));
  }
  if (rules.agent != "*" && (rules.agent.empty() || rules.agent.find_first_of("*,") != std::string::npos)) {
    agent.key.fail(fmt::format(
        R"("{}" is not an agent's name. Give each agent its own entry, or write "*" for all)", agent.name));
  }
  for (const PolicyValue::Entry& entry : agent.value.entries()) {
    if (entry.name == "deny") {
      read_deny_list(rules, entry.value);
    } else if (entry.name != "allow") {
      entry.fail_unknown({"allow", "deny"});
    } else if (entry.value.is_null()) {
      entry.key.fail(
          "`allow` is empty. Write `allow: []` to allow nothing, or remove the key to allow everything");
    } else {
      rules.allow = read_allow_list(entry.value);
      rules.allow_origin = entry.key.origin();
    }
  }
  return rules;
}

PolicyTest read_test(const PolicyValue& item) {
  constexpr std::array<std::string_view, 2> k_outcomes{"deny", "allow"};
  PolicyTest test{.origin = item.origin(), .folder = item.pattern_folder()};
  const std::vector<PolicyValue::Entry> entries = item.entries();
  for (const PolicyValue::Entry& entry : entries) {
    if (entry.name == "agent") {
      test.agent = entry.value.text();
    } else if (entry.name == "write") {
      test.write = entry.value.text();
    } else if (entry.name == "expect") {
      test.expect_allow = entry.value.choice(k_outcomes) == 1;
    } else {
      entry.fail_unknown({"agent", "write", "expect"});
    }
  }
  if (entries.size() < 3) {
    item.fail("a test needs all three keys: {agent: docs, write: src/a.c, expect: deny}");
  }
  return test;
}

}  // namespace

void read_agent_rules(Policy& policy, const PolicyValue& agents) {
  std::set<std::string> seen;
  for (const PolicyValue::Entry& agent : agents.entries()) {
    policy.agents.push_back(read_agent(agent));
    if (!seen.insert(policy.agents.back().agent).second) {
      agent.key.fail(fmt::format(
          "the agent \"{}\" is repeated, since names ignore case. Join the two entries", agent.name));
    }
  }
}

void read_policy_tests(Policy& policy, const PolicyValue& tests) {
  policy.tests.clear();
  for (const PolicyValue& item : tests.items()) {
    policy.tests.push_back(read_test(item));
  }
}

}  // namespace planguard
