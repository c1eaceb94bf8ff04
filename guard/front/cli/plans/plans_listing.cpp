#include <algorithm>

#include "guard/app/plans/wording.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

PlanFilter filter_from(const Arguments& arguments) {
  PlanFilter filter{.all_projects = arguments.has("--all"),
                    .status = plan_status_named(arguments.value("--status").value_or("")),
                    .search = arguments.value("--search").value_or("")};
  if (const auto limit = arguments.number("--limit", 1)) {
    filter.limit = static_cast<size_t>(*limit);
  }
  return filter;
}

void print_plan_table(const Project& project, const FoundPlans& found, bool with_projects) {
  std::vector<std::vector<std::string>> rows{{"NAME", "STATUS", "TASKS", "VERSION", "UPDATED", "TITLE"}};
  if (with_projects) {
    rows.front().insert(rows.front().end() - 1, "PROJECT");
  }
  for (size_t at = 0; at < found.plans.size(); ++at) {
    const Plan& plan = found.plans[at];
    rows.push_back({found.names[at], status_text(plan), progress_text(plan), std::to_string(plan.version),
                    local_time(plan.updated), title_of(plan)});
    if (with_projects) {
      rows.back().insert(rows.back().end() - 1,
                         short_path(plan.root.empty() ? parent_of(plan.path) : plan.root, "/", project.home));
    }
  }
  constexpr size_t k_from_updated = 4;
  print_table(rows, "", k_from_updated);
}

int run_list(const Arguments& arguments) {
  const Project project = load_current_project();
  const PlanFilter filter = filter_from(arguments);
  Database store = store_for(Purpose::read);
  FoundPlans found;
  {
    ProgressLine progress("Reading plans");
    found = search_plans(store, project, filter,
                         [&](size_t done, size_t total) { progress.update(done, total); });
  }
  if (arguments.json()) {
    Json plans = Json::array();
    std::ranges::transform(found.plans, std::back_inserter(plans.elements()), plan_json);
    print_json({{"plans", plans}, {"warnings", found.warnings}});
    return k_exit_ok;
  }
  if (arguments.has("--names")) {
    for (const std::string& name : found.names) {
      print_line(printable(name));
    }
    return k_exit_ok;
  }
  if (!found.plans.empty()) {
    print_plan_table(project, found, filter.all_projects);
  } else if (found.unfiltered > 0) {
    print_note(fmt::format("No plan fits. `planguard plans list` shows all {}.", found.unfiltered));
  } else {
    print_note("There are no plans yet. They go in " + printable(project.policy.plans_directory));
  }
  for (const std::string& warning : found.warnings) {
    print_note("planguard: skipped: " + printable(warning));
  }
  return k_exit_ok;
}

}  // namespace

Commands plan_listing_commands() {
  return {{"plans list",
           "List the plans of this repository",
           {{"--all", "", "Every project's"},
            {.name = "--status",
             .value_name = "STATUS",
             .help = "Only plans in this state",
             .choices = {"draft", "ready", "approved", "done"}},
            {"--search", "TEXT", "Only plans with each of these words in their name, title or text"},
            {"--limit", "N", "Only the N that changed last, the latest first"},
            {"--names", "", "Only their names, one on each line"}},
           run_list}};
}

}  // namespace planguard
