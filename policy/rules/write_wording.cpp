#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/agent_lists.hpp"
#include "policy/rules/plan_places.hpp"

// How the write rules are put to a model and to a host.
namespace planguard {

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

std::string other_writable_places(const Policy& policy, const Writer& writer) {
  std::vector<std::string> places;
  if (writer.may_start_folder && !writer.plan_file.empty()) {
    places.push_back(
        fmt::format("a new folder directly in {}, which then becomes your plan", policy.plans_directory));
  }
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
  if (writer.plan_is_closed) {
    return "The finished plan stays as it is.";
  }
  if (writer.plan_file.empty()) {
    return fmt::format("A subagent of a planning session may write {}; report your findings in your reply.",
                       others.empty() ? "nothing" : "only " + others);
  }
  if (is_folder_plan(writer.plan_file)) {
    return fmt::format("You may write only {}the files in your plan's folder {}",
                       others.empty() ? "" : others + ", and ", writer.plan_file);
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
  if (policy.plan_layout == PlanLayout::folder) {
    patterns.push_back(join_path(policy.plans_directory, "*"));
  }
  if (std::string pointer = folder_pointer_of(policy); !pointer.empty()) {
    patterns.push_back(std::move(pointer));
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
