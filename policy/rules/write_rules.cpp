#include "policy/rules/write_rules.hpp"

#include <algorithm>

#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

bool applies(const AgentRules& rules, const Writer& writer) {
  return rules.agent == "*" || rules.agent == writer.agent;
}

const PathRule* first_match(const std::vector<PathRule>& rules, std::string_view path,
                            std::string_view spared = "/") {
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

/// The allow list that widens Plan mode. Only a planning agent's own does: that of "*", or of a subagent that
/// happens to work for a planner, was written to narrow what Build may do.
const AgentRules* grant_for(const Policy& policy, const Writer& writer) {
  const auto found = std::find_if(policy.agents.rbegin(), policy.agents.rend(), [&](const AgentRules& rules) {
    return rules.agent == writer.agent && rules.allow && !rules.only_limits;
  });
  return found != policy.agents.rend() && policy.is_planning_agent(writer.agent) ? &*found : nullptr;
}

bool in_open_plans_directory(const Policy& policy, std::string_view path) {
  return policy.plan_access == PlanAccess::directory && path.ends_with(".md") &&
         is_within(path, policy.plans_directory);
}

Verdict denial(Rule rule, std::string reason, Origin origin = {}) {
  return {false, rule, std::move(reason), std::move(origin)};
}

/// Names the file, and how the path got there if a link took it elsewhere.
std::string named(const WriteTarget& target) {
  return target.aliases.empty() ? target.real
                                : fmt::format("{} (which leads to {})", target.aliases.front(), target.real);
}

/// The part of `name` that is a plan's hidden folder; else "/". A team that denies ".claude/" means the
/// project's, and not the one in which the host keeps its plans. A visible folder may be a cloned project's
/// choice.
std::string_view hidden_plans_folder_in(std::string_view name, const Policy& policy, const Writer& writer,
                                        const WriteTarget& target) {
  const bool is_own = target.real == writer.plan_file;
  if (!is_own && !in_open_plans_directory(policy, target.real)) {
    return "/";
  }
  const std::string below = fmt::format(
      "/{}", is_own ? file_name_of(target.real) : path_below(target.real, policy.plans_directory));
  const std::string_view folder = name.ends_with(below) ? name.substr(0, name.size() - below.size()) : "";
  return contains(folder, "/.") ? folder : "/";
}

/// The file must be on every allow list that applies. Nothing if there is none.
std::optional<Verdict> judge_by_allow_lists(const Policy& policy, const Writer& writer,
                                            const WriteTarget& target) {
  const PathRule* match = nullptr;
  for (const AgentRules& rules : policy.agents) {
    if (!applies(rules, writer) || !rules.allow) {
      continue;
    }
    match = first_match(*rules.allow, target.real);
    const auto is_listed = [&](const std::string& link) {
      return first_match(*rules.allow, link) != nullptr;
    };
    if (match == nullptr || !std::all_of(target.file_links.begin(), target.file_links.end(), is_listed)) {
      return denial(Rule::not_listed,
                    fmt::format("{} is not on the allow list of {} ({}), which holds {}.", named(target),
                                writer.agent, describe(rules.allow_origin),
                                rules.allow->empty() ? "nothing" : "only " + listed(*rules.allow)),
                    rules.allow_origin);
    }
  }
  if (match == nullptr) {
    return std::nullopt;
  }
  if (target.hard_linked) {
    return denial(Rule::link,
                  target.real +
                      " has a second hard link, which may lie outside the allow list. Ask the user "
                      "to replace it with a copy.");
  }
  return Verdict{true, Rule::allow_list,
                 fmt::format("{} matches \"{}\", which {} allows.", target.real, match->glob.text(),
                             describe(match->origin)),
                 match->origin};
}

std::optional<Verdict> refusal_outside_plan(const Writer& writer, const WriteTarget& target) {
  if (!writer.scope || target.real == writer.scope->plan_file() || target.project_names.empty()) {
    return std::nullopt;
  }
  const WriteScope& scope = *writer.scope;
  if (!std::ranges::all_of(target.project_names,
                           [&](const std::string& name) { return scope.covers(name); })) {
    return denial(Rule::outside_plan,
                  fmt::format("{} is outside the write_scope of the plan {}, which holds {}. If it must "
                              "change, ask the user to approve a wider scope.",
                              named(target), scope.plan_file(), scope.in_words()));
  }
  if (target.hard_linked) {
    return denial(Rule::link, target.real +
                                  " has a second hard link, which may lie outside the plan's write_scope. "
                                  "Ask the user to replace it with a copy.");
  }
  return std::nullopt;
}

Verdict judge_planner(const Policy& policy, const Writer& writer, const WriteTarget& target) {
  const std::string& entry = target.file_links.empty() ? target.real : target.file_links.front();
  const bool is_own = entry == writer.plan_file;
  if (target.owner == WriteTarget::Owner::ancestor) {
    return denial(Rule::subagent, named(target) + " is the plan of the session that started this subagent.");
  }
  if (is_own || in_open_plans_directory(policy, entry)) {
    if (!target.file_links.empty() || target.hard_linked) {
      return denial(
          Rule::link,
          fmt::format("{}{}, so writing it would change another file. Ask the user to remove it.", entry,
                      target.hard_linked ? " has a second hard link" : " is a link to " + target.real));
    }
    return is_own
               ? Verdict{true, Rule::plan_file, entry + " is this session's plan file.",
                         policy.origin_of("plans.directory")}
               : Verdict{true, Rule::plans_directory, entry + " is a Markdown file in the plans directory.",
                         policy.origin_of("plans.access")};
  }
  if (target.owner == WriteTarget::Owner::other_session && writer.held.empty()) {
    return denial(Rule::other_plan, named(target) + " is another session's plan.");
  }
  if (const AgentRules* grant = grant_for(policy, writer);
      grant != nullptr && target.owner == WriteTarget::Owner::nobody &&
      first_match(*grant->allow, target.real) != nullptr) {
    if (auto verdict = judge_by_allow_lists(policy, writer, target)) {
      return *verdict;
    }
  }
  if (!writer.held.empty()) {
    return denial(
        Rule::gate,
        fmt::format("The gate holds this session, so it cannot change {}. {}", named(target), writer.held),
        policy.origin_of("handoff.gate"));
  }
  return denial(Rule::plan_mode, fmt::format("Plan mode cannot change {}.", named(target)),
                policy.origin_of("plans.agents"));
}

}  // namespace

std::string inert_path(std::string_view path) {
  std::string text = printable(path);
  const std::string lower = contains(text, "<") ? lowercase(text) : "";
  for (size_t at = lower.size(); at > 0 && (at = lower.rfind('<', at - 1)) != std::string::npos;) {
    const std::string_view tag = trim(std::string_view(lower).substr(at + 1));
    if (tag.starts_with('/') || tag.starts_with("planguard") || tag.starts_with("system")) {
      text.replace(at, 1, "&lt;");
    }
  }
  return text;
}

std::optional<Verdict> refusal_for_everyone(const Policy& policy, const Writer& writer,
                                            const WriteTarget& target) {
  if (policy.self_protect && target.is_guard_file) {
    return denial(Rule::self_protect,
                  named(target) +
                      " is part of the guard, so no agent may change it. The user can edit it: tell them "
                      "what to change.",
                  policy.origin_of("self_protect"));
  }
  for (const AgentRules& rules : policy.agents) {
    if (!applies(rules, writer) || rules.deny.empty()) {
      continue;
    }
    const auto denied = [&](const std::string& name) {
      const std::string_view spared = hidden_plans_folder_in(name, policy, writer, target);
      const PathRule* rule = first_match(rules.deny, name, spared);
      return rule != nullptr && first_match(rules.exceptions, name, spared) == nullptr ? rule : nullptr;
    };
    const PathRule* rule = denied(target.real);
    for (auto alias = target.aliases.begin(); rule == nullptr && alias != target.aliases.end(); ++alias) {
      rule = denied(*alias);
    }
    if (rule != nullptr) {
      return denial(Rule::deny_list,
                    fmt::format("{} matches \"{}\", which {} denies to {}. If it must change, ask the user.",
                                named(target), rule->glob.text(), describe(rule->origin),
                                rules.agent == "*" ? "every agent" : rules.agent),
                    rule->origin);
    }
  }
  return std::nullopt;
}

Verdict judge_write(const Policy& policy, const Writer& writer, const WriteTarget& target) {
  std::optional<Verdict> verdict = refusal_for_everyone(policy, writer, target);
  if (!verdict) {
    verdict = writer.planning ? judge_planner(policy, writer, target)
                              : judge_by_allow_lists(policy, writer, target);
  }
  if (!writer.planning && (!verdict || verdict->allowed)) {
    if (auto refusal = refusal_outside_plan(writer, target)) {
      return std::move(*refusal);
    }
  }
  if (!verdict) {
    return {true, Rule::unrestricted, fmt::format("No rule keeps {} from {}.", writer.agent, target.real)};
  }
  const bool plan_is_denied = verdict->rule == Rule::deny_list && target.real == writer.plan_file;
  if (!verdict->allowed && writer.planning && !plan_is_denied) {
    verdict->reason += ' ' + what_planner_may_write(policy, writer);
  }
  return std::move(*verdict);
}

bool is_denied_by_place(const Policy& policy, const Writer& writer, std::string_view path) {
  const BytePairs pairs(path);
  const auto names_it = [&](const PathRule& rule) {
    return rule.glob.names_a_place() && rule.glob.matches(path, pairs);
  };
  return std::ranges::any_of(policy.agents, [&](const AgentRules& rules) {
    return applies(rules, writer) && std::ranges::any_of(rules.deny, names_it) &&
           first_match(rules.exceptions, path) == nullptr;
  });
}

std::string other_writable_places(const Policy& policy, const Writer& writer) {
  std::vector<std::string> places;
  if (policy.plan_access == PlanAccess::directory) {
    places.push_back(".md files under " + policy.plans_directory);
  }
  if (const AgentRules* grant = grant_for(policy, writer); grant != nullptr && !grant->allow->empty()) {
    std::string& place = places.emplace_back("what matches " + listed(*grant->allow));
    for (const AgentRules& other : policy.agents) {
      if (&other != grant && applies(other, writer) && other.allow) {
        place +=
            fmt::format(" (and is also among: {})", other.allow->empty() ? "nothing" : listed(*other.allow));
      }
    }
  }
  return join(places, " and ");
}

std::string what_planner_may_write(const Policy& policy, const Writer& writer) {
  const std::string others = other_writable_places(policy, writer);
  if (writer.plan_file.empty()) {
    return fmt::format("A subagent of a planning session may write {}; report your findings in your reply.",
                       others.empty() ? "nothing" : "only " + others);
  }
  return others.empty()
             ? "The one file that you may write is " + writer.plan_file
             : fmt::format("You may write only {}, and your plan file {}", others, writer.plan_file);
}

std::vector<std::string> writable_patterns(const Policy& policy, const Writer& writer) {
  std::vector<std::string> patterns;
  if (!writer.planning) {
    return patterns;
  }
  if (!writer.plan_file.empty()) {
    patterns.push_back(writer.plan_file);
  }
  if (policy.plan_access == PlanAccess::directory) {
    patterns.push_back(join_path(policy.plans_directory, "*.md"));
  }
  if (const AgentRules* grant = grant_for(policy, writer)) {
    for (const PathRule& rule : *grant->allow) {
      const std::vector<std::string> more = rule.glob.host_patterns();
      patterns.insert(patterns.end(), more.begin(), more.end());
    }
  }
  return patterns;
}

}  // namespace planguard
