#include "policy/rules/agent_lists.hpp"

#include <algorithm>

#include "policy/base/unicode.hpp"

namespace planguard {

bool applies(const AgentRules& rules, const Writer& writer) {
  return rules.agent == "*" || rules.agent == writer.agent;
}

const PathRule* first_match(const std::vector<PathRule>& rules, std::string_view path,
                            std::string_view spared) {
  const BytePairs pairs(path);
  const auto found = std::find_if(rules.begin(), rules.end(), [&](const PathRule& rule) {
    return rule.glob.matches(path, pairs, spared);
  });
  return found == rules.end() ? nullptr : &*found;
}

std::string listed(const std::vector<PathRule>& rules) {
  constexpr size_t k_longest = 400;
  std::string text;
  for (auto rule = rules.begin(); rule != rules.end() && text.size() <= k_longest; ++rule) {
    text.append(text.empty() ? "" : ", ").append(rule->glob.text());
  }
  return shorten(text, k_longest);
}

const AgentRules* grant_for(const Policy& policy, const Writer& writer) {
  const auto found = std::find_if(policy.agents.rbegin(), policy.agents.rend(), [&](const AgentRules& rules) {
    return rules.agent == writer.agent && rules.allow && !rules.only_limits;
  });
  return found != policy.agents.rend() && policy.is_planning_agent(writer.agent) ? &*found : nullptr;
}

}  // namespace planguard
