#include "policy/rules/write_rules.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/agent_lists.hpp"
#include "policy/rules/plan_places.hpp"

namespace planguard {
namespace {

bool in_open_plans_directory(const Policy& policy, std::string_view path) {
  return policy.plan_access == PlanAccess::directory && path.ends_with(".md") &&
         is_within(path, policy.plans_directory);
}

bool starts_folder(const Writer& writer, const WriteTarget& target) {
  return writer.may_start_folder && target.is_in_new_folder;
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
  const bool is_own = is_in_plan(target.real, writer.plan_file);
  if (!is_own && !starts_folder(writer, target) && !in_open_plans_directory(policy, target.real)) {
    return "/";
  }
  const std::string below = fmt::format(
      "/{}", path_below(target.real, is_own ? parent_of(writer.plan_file) : policy.plans_directory));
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
  if (!writer.scope || is_in_plan_or_archive(target.real, writer.scope->plan_file()) ||
      starts_folder(writer, target) || target.project_names.empty()) {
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
  const bool is_new = starts_folder(writer, target) && target.file_links.empty();
  const bool is_own = is_new || is_in_plan(entry, writer.plan_file);
  const bool is_pointer = !writer.plan_file.empty() && entry == folder_pointer_of(policy);
  if (target.owner == WriteTarget::Owner::ancestor) {
    return denial(Rule::subagent, named(target) + " is the plan of the session that started this subagent.");
  }
  if (is_new || is_pointer ||
      (!writer.plan_is_closed && (is_own || in_open_plans_directory(policy, entry)))) {
    if (!target.file_links.empty() || target.hard_linked) {
      return denial(
          Rule::link,
          fmt::format("{}{}, so writing it would change another file. Ask the user to remove it.", entry,
                      target.hard_linked ? " has a second hard link" : " is a link to " + target.real));
    }
    if (is_pointer) {
      return {true, Rule::plan_file, entry + " says which folder is being planned.",
              policy.origin_of("plans.layout")};
    }
    return is_own
               ? Verdict{true, Rule::plan_file,
                         entry + (entry == writer.plan_file ? " is this session's plan file."
                                                            : " is a part of this session's plan."),
                         policy.origin_of("plans.directory")}
               : Verdict{true, Rule::plans_directory, entry + " is a Markdown file in the plans directory.",
                         policy.origin_of("plans.access")};
  }
  if (target.owner == WriteTarget::Owner::other_session && writer.held.empty()) {
    return denial(
        Rule::other_plan,
        named(target) + (policy.plan_layout == PlanLayout::folder
                             ? " is a part of another plan. To go on with that plan, ask the user to name it "
                               "in a message, or to give it to you with `planguard plans use`."
                             : " is another session's plan."));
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

}  // namespace planguard
