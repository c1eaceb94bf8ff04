#include "guard/app/plans/finding.hpp"

#include <algorithm>
#include <map>

#include "guard/app/plans/wording.hpp"
#include "guard/app/plans/writing.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/plans_at_hand.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/store/repositories.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_latest = "latest";

std::vector<std::string> distinct_names(const Project& project, const std::vector<Plan>& plans) {
  std::map<std::string, int> namesakes;
  for (const Plan& plan : plans) {
    ++namesakes[plan.name()];
  }
  std::vector<std::string> names;
  names.reserve(plans.size());
  for (const Plan& plan : plans) {
    names.push_back(namesakes[plan.name()] > 1 ? unique_plan_name(project, plan.path) : plan.name());
  }
  return names;
}

/// The latest first.
std::vector<Plan> plans_that_fit(Database& store, const Project& project, const std::string& part) {
  std::vector<Plan> plans = list_plans(store, project, false).plans;
  sort_latest_first(plans);
  if (part == k_latest) {
    plans.resize(std::min<size_t>(plans.size(), 1));
    return plans;
  }
  const std::string wanted = lowercase(part);
  const auto in_name = [&](const Plan& plan) { return contains(lowercase(plan.name()), wanted); };
  // Hosts give plans names that nobody remembers: all of Copilot's are "plan".
  const bool by_title = std::ranges::none_of(plans, in_name);
  std::erase_if(plans, [&](const Plan& plan) {
    return wanted.empty() || !(by_title ? contains(lowercase(title_of(plan)), wanted) : in_name(plan));
  });
  return plans;
}

std::string candidates_in_words(const Project& project, const std::vector<Plan>& plans) {
  constexpr size_t k_most_named = 10;
  std::vector<std::string> names = distinct_names(project, plans);
  if (names.size() > k_most_named) {
    names.resize(k_most_named);
    names.push_back(fmt::format("and {} more", plans.size() - k_most_named));
  }
  return join(names, ", ");
}

std::string path_by_name(Database& store, const Project& project, const std::string& name, NameMatch match) {
  try {
    return find_plan_path(store, project, name);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_found) {
      throw;
    }
    const std::vector<Plan> fitting = plans_that_fit(store, project, name);
    if (fitting.empty()) {
      throw;
    }
    if (match == NameMatch::whole || (match == NameMatch::whole_or_latest && name != k_latest)) {
      throw Error(ErrorCode::not_found,
                  fmt::format("there is no plan named \"{}\", and here only a whole name will do. Did you "
                              "mean {}?",
                              name, candidates_in_words(project, fitting)));
    }
    if (fitting.size() > 1) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{} plans have \"{}\" in their name or title. Say which: {}", fitting.size(),
                              name, candidates_in_words(project, fitting)));
    }
    return fitting.front().path;
  }
}

bool has_words(Database& store, const Plan& plan, const std::vector<std::string_view>& words) {
  const std::string labels = folded(fmt::format("{}\n{}", plan.name(), title_of(plan)));
  std::optional<std::string> text;
  return std::ranges::all_of(words, [&](std::string_view word) {
    if (contains(labels, word)) {
      return true;
    }
    if (!text) {
      text = folded(decode_text(current_text(store, plan)));
    }
    return contains(*text, word);
  });
}

/// The plan under way in the project's worktree, else the one that changed last there.
PlanTarget plan_at_hand(Database& store, const Project& project) {
  find_repository(store, project.root);
  const std::vector<Plan> plans = latest_plans(store, project);
  if (plans.empty()) {
    throw Error(ErrorCode::not_found,
                "this worktree has no plan yet, so name one by NAME or by --session ID. `planguard status` "
                "shows both");
  }
  return {project, plans.front().path};
}

}  // namespace

PlanTarget plan_by_name(Database& store, const Project& project, const std::string& name, NameMatch match) {
  PlanTarget target{project, path_by_name(store, project, name, match)};
  if (const auto plan = find_plan(store, target.path); plan && !belongs_to(store, *plan, project)) {
    target.foreign_root = plan->root;
  }
  return target;
}

PlanTarget plan_of_session(Database& store, const std::string& session_id) {
  Session session = require_session(store, session_id);
  // If its project has moved to here, this tells the store.
  if (!is_directory(session.root)) {
    find_repository(store, find_project_root(working_directory()));
    session = require_session(store, session_id);
  }
  if (session.plan_path.empty()) {
    throw Error(ErrorCode::not_found,
                session.parent.empty()
                    ? fmt::format("the session {} gets its plan file at its next call", session.id)
                    : fmt::format("{} is a subagent, which has no plan. Its parent is {}", session.id,
                                  session.parent));
  }
  Project project = load_project(session.root);
  std::string path =
      follow_plan(store, plan_path_under(store, session, project.policy.plans_directory)).plan.path;
  return {std::move(project), std::move(path)};
}

PlanChoice choose_plan(const PlanQuery& query, Purpose purpose) {
  Database store = store_for(purpose);
  const bool only_reads = purpose == Purpose::read;
  if (query.name ? query.session.has_value() : !query.session && !only_reads) {
    throw Error(ErrorCode::invalid_argument,
                "name the plan either by NAME or by --session ID. `planguard status` shows both");
  }
  const NameMatch match = only_reads ? std::max(query.match, NameMatch::whole_or_latest) : query.match;
  PlanTarget target = query.name      ? plan_by_name(store, load_current_project(), *query.name, match)
                      : query.session ? plan_of_session(store, *query.session)
                                      : plan_at_hand(store, load_current_project());
  return {std::move(store), std::move(target)};
}

FoundPlans search_plans(Database& store, const Project& project, const PlanFilter& filter,
                        const ListProgress& on_progress) {
  PlanList list = list_plans(store, project, filter.all_projects, on_progress);
  if (project.policy.team.uses_git()) {
    follow_up_handoffs(store, project);  // The list may have been the first to read a teammate's yes.
  }
  if (filter.limit) {
    sort_latest_first(list.plans);
  }
  const std::string search = folded(filter.search);
  const std::vector<std::string_view> words = split(search, ' ');
  std::vector<std::string> names = distinct_names(project, list.plans);
  FoundPlans found{.unfiltered = list.plans.size(), .warnings = std::move(list.warnings)};
  for (size_t at = 0; at < list.plans.size() && found.plans.size() != filter.limit; ++at) {
    Plan& plan = list.plans[at];
    if (filter.status.value_or(plan.status) == plan.status && has_words(store, plan, words)) {
      found.plans.push_back(std::move(plan));
      found.names.push_back(std::move(names[at]));
    }
  }
  return found;
}

void sort_latest_first(std::vector<Plan>& plans) {
  std::stable_sort(plans.begin(), plans.end(),
                   [](const Plan& a, const Plan& b) { return a.updated > b.updated; });
}

}  // namespace planguard
