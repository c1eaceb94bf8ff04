#include "guard/app/review/shelf.hpp"

#include <algorithm>

#include "guard/app/plans/wording.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

/// Their texts are not searched: only names and titles.
std::vector<Plan> deleted_plans(Database& store, const Project& project, const ShelfFilter& filter) {
  const std::string search = lowercase(filter.search);
  const std::vector<std::string_view> words = split(search, ' ');
  std::vector<Plan> plans = all_stored_plans(store);
  std::erase_if(plans, [&](const Plan& plan) {
    const std::string labels =
        plan.present ? "" : lowercase(fmt::format("{}\n{}", plan.name(), title_of(plan)));
    return plan.present || plan.version == 0 || !(filter.all_projects || belongs_to(store, plan, project)) ||
           !std::ranges::all_of(words, [&](std::string_view word) { return contains(labels, word); });
  });
  return plans;
}

/// Loads each project's policy once.
class PolicyOfPlans {
 public:
  PolicyOfPlans(Database& store, const Project& project) : m_store(store), m_project(project) {}

  const Policy& operator()(const Plan& plan, std::vector<std::string>& warnings) {
    if (plan.root.empty() || plan.root == m_project.root) {
      return m_project.policy;
    }
    const auto [entry, is_new] = m_others.try_emplace(plan.root);
    try {
      if (is_new) {
        entry->second = load_known_project(m_store, plan.root).policy;
      }
    } catch (const Error& error) {
      // One project's broken policy must not hide the plans of all.
      warnings.emplace_back(error.what());
    }
    return entry->second;
  }

 private:
  Database& m_store;
  const Project& m_project;
  std::map<std::string, Policy> m_others;
};

}  // namespace

bool waits_for_person(const Plan& plan, const Policy& policy) {
  if (!plan.is_open() || plan.status == PlanStatus::approved || plan.is_rejected()) {
    return false;
  }
  return plan.status == PlanStatus::ready || plan.reviewed_version() > 0 ||
         policy.handoff_require == HandoffRequirement::approved;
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
  PolicyOfPlans policy_of(store, project);
  for (Plan& plan : found.plans) {
    const bool waits = plan.is_open() && waits_for_person(plan, policy_of(plan, shelf.warnings));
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
    shelf.plans.push_back({std::move(*entry.plan), entry.waits});
  }
  return shelf;
}

PlanTarget known_plan(Database& store, const std::string& root, const std::string& path) {
  const auto plan = find_plan(store, path);
  if (!plan) {
    throw Error(ErrorCode::not_found,
                fmt::format("there is no plan at {}. It may have been renamed: look under Plans", path));
  }
  const bool has_project = !plan->root.empty() && plan->root != root && is_directory(plan->root);
  return {has_project ? load_known_project(store, plan->root) : load_project(root), path};
}

}  // namespace planguard
