#include "guard/app/review/shelf.hpp"

#include <algorithm>

#include "guard/app/plans/wording.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/recording.hpp"
#include "watch/project/git.hpp"

namespace planguard {
namespace {

/// Their texts are not searched: only names and titles.
std::vector<Plan> deleted_plans(Database& store, const Project& project, const ShelfFilter& filter) {
  const std::string search = folded(filter.search);
  const std::vector<std::string_view> words = split(search, ' ');
  std::vector<Plan> plans = all_stored_plans(store);
  std::erase_if(plans, [&](const Plan& plan) {
    const std::string labels = plan.present ? "" : folded(fmt::format("{}\n{}", plan.name(), title_of(plan)));
    return plan.present || plan.version == 0 || !(filter.all_projects || belongs_to(store, plan, project)) ||
           !std::ranges::all_of(words, [&](std::string_view word) { return contains(labels, word); });
  });
  return plans;
}

/// Of those that changed last. Empty if git has the file on none, or does not say.
std::string branch_with(const Plan& plan) {
  const auto worktree =
      plan.present || plan.retired || !is_directory(plan.root) ? std::nullopt : worktree_of(plan.root);
  if (!worktree || !is_within(plan.path, worktree->top) || contains(plan.path, "\n")) {
    return "";
  }
  try {
    const Git git(worktree->top, std::chrono::seconds(2));
    const std::string listed = git.output({"for-each-ref", "--count=100", "--sort=-committerdate",
                                           "--no-merged=HEAD", "--format=%(refname:short)", "refs/heads"});
    const std::vector<std::string_view> branches = split_lines(listed);
    std::string questions;
    for (const std::string_view branch : branches) {
      questions += fmt::format("{}:{}\n", branch, path_below(plan.path, worktree->top));
    }
    const std::string answers =
        branches.empty() ? "" : git.output({"cat-file", "--batch-check=%(objecttype)"}, questions);
    const std::vector<std::string_view> kinds = split_lines(answers);
    const auto at = static_cast<size_t>(
        std::ranges::find(kinds, is_folder_plan(plan.path) ? "tree" : "blob") - kinds.begin());
    return at < branches.size() ? std::string(branches[at]) : "";
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

GateRules RulesOfPlans::operator()(const Plan& plan) {
  const auto [entry, is_new] = m_rules.try_emplace(plan.root);
  try {
    if (is_new && is_directory(plan.root)) {
      entry->second = GateRules::of(load_known_project(m_store, plan.root).policy);
    }
  } catch (const Error& error) {
    m_warnings.emplace_back(error.what());
  }
  return entry->second;
}

RulesOfPlans::RulesOfPlans(Database& store, const Project& here, std::vector<std::string>& warnings)
    : m_store(store), m_warnings(warnings) {
  m_rules[""] = m_rules[here.root] = GateRules::of(here.policy);
}

PlaceNames place_names(const std::string& root) {
  const std::string folder(root.empty() ? "" : file_name_of(root));
  if (!root.empty() && !is_directory(root)) {
    return {.worktree = folder + " (removed)"};
  }
  const auto worktree = root.empty() ? std::nullopt : worktree_of(root);
  if (!worktree) {
    return {folder};
  }
  return {root == worktree->top ? repository_name(*worktree) : folder,
          std::string(worktree->is_linked() ? file_name_of(worktree->top) : ""), branch_of(*worktree)};
}

ShelvedPlan shelved_plan(Database& store, Plan plan, GateRules rules) {
  ShelvedPlan shelved{{}, waits_for_person(store, plan, rules), place_names(plan.root), branch_with(plan)};
  shelved.plan = std::move(plan);
  return shelved;
}

Shelf shelf_of(Database& store, const Project& project, const ShelfFilter& filter) {
  FoundPlans found =
      search_plans(store, project, {.all_projects = filter.all_projects, .search = filter.search});
  std::ranges::move(deleted_plans(store, project, filter), std::back_inserter(found.plans));
  Shelf shelf{.warnings = std::move(found.warnings)};
  for (const char* name : {"all", "waiting", "draft", "ready", "approved", "done", "deleted"}) {
    shelf.counts[name] = 0;
  }
  struct Entry {
    bool waits;
    Plan* plan;
  };
  std::vector<Entry> entries;
  RulesOfPlans rules_of(store, project, shelf.warnings);
  for (Plan& plan : found.plans) {
    const bool waits = plan.is_open() && waits_for_person(store, plan, rules_of(plan));
    const auto put_on = [&](std::string_view name) {
      ++shelf.counts[std::string(name)];
      if (name == filter.shelf) {
        entries.push_back({waits, &plan});
      }
    };
    put_on(plan.present ? "all" : "deleted");
    if (plan.present) {
      put_on(name_of(plan.status));
    }
    if (waits) {
      put_on("waiting");
    }
  }
  std::ranges::stable_sort(entries, std::greater(),
                           [](const Entry& entry) { return std::pair(entry.waits, entry.plan->updated); });
  entries.resize(std::min(entries.size(), filter.limit));
  for (const Entry& entry : entries) {
    const GateRules rules = entry.plan->is_open() ? rules_of(*entry.plan) : GateRules();
    shelf.plans.push_back(shelved_plan(store, std::move(*entry.plan), rules));
  }
  return shelf;
}

PlanTarget known_plan(Database& store, const std::string& root, const std::string& path, int64_t id) {
  auto plan = find_plan(store, path);
  if (!plan) {
    std::vector<Plan> copies = copies_of_plan(store, id);
    sort_latest_first(copies);
    // Of a plan's copies in several worktrees, the renamed one is in the same folder.
    const auto beside =
        std::ranges::find(copies, parent_of(path), [](const Plan& copy) { return parent_of(copy.path); });
    plan = beside != copies.end() ? *beside : copies.size() == 1 ? copies.front() : plan;
  }
  // One that was listed as gone with its worktree is shown as that.
  if (plan && !is_regular_file(plan->path) &&
      (plan->present || plan->root.empty() || is_directory(plan->root))) {
    plan = follow_plan(store, plan->path).plan;
  }
  if (!plan) {
    throw Error(ErrorCode::not_found,
                fmt::format("there is no plan at {}. It may have been renamed: look under Plans", path));
  }
  const bool has_project = !plan->root.empty() && plan->root != root && is_directory(plan->root);
  return {has_project ? load_known_project(store, plan->root) : load_project(root), plan->path};
}

}  // namespace planguard
