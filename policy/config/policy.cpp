#include "policy/config/policy.hpp"

#include <algorithm>

#include "policy/base/text.hpp"

namespace planguard {

std::string describe(const Origin& origin) {
  return origin.file.empty() ? "default" : fmt::format("{}:{}", origin.file, origin.line);
}

bool Policy::is_planning_agent(std::string_view agent) const {
  return std::find(planning_agents.begin(), planning_agents.end(), lowercase(agent)) != planning_agents.end();
}

Origin Policy::origin_of(std::string_view key) const {
  const auto found = origins.find(key);
  return found == origins.end() ? Origin{} : found->second.back();
}

void Policy::move_between(std::string_view from, std::string_view to) {
  const auto move = [&](std::vector<PathRule>& list) {
    for (PathRule& rule : list) {
      rule.glob.move_between(from, to);
    }
  };
  for (AgentRules& rules : agents) {
    move(rules.deny);
    move(rules.exceptions);
    if (rules.allow) {
      move(*rules.allow);
    }
    rules.only_limits = !rules.folder.empty();
  }
}

}  // namespace planguard
