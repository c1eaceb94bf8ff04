#include <algorithm>

#include "guard/front/cli/diff.hpp"
#include "guard/front/cli/input.hpp"
#include "guard/front/output/output.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/catalog.hpp"
#include "watch/plans/record.hpp"

namespace planguard {
namespace {

constexpr StoreAccess k_access = StoreAccess::write_if_possible;

/// A plan with a past: it need not exist any more.
Plan plan_with_history(PlanChoice& choice, const Arguments& arguments) {
  const Observation seen = record_plan(choice.store, choice.path);
  if (seen.plan.version == 0) {
    return require_plan(choice.store, choice.path);
  }
  if (!seen.problem.empty() && !arguments.json()) {
    print_note("planguard: its file counts as deleted: " + printable(seen.problem));
  }
  return seen.plan;
}

std::string text_at(Database& store, const Plan& plan, int64_t version) {
  if (version == 0) {
    return "";
  }
  return version == plan.version && plan.present ? current_text(store, plan)
                                                 : revision_text(store, plan, version);
}

/// The plan and its text, at --version or else as it is now.
std::pair<Plan, std::string> chosen_text(PlanChoice& choice, const Arguments& arguments) {
  const auto version = arguments.number("--version", 1);
  Plan plan = version ? plan_with_history(choice, arguments) : require_plan(choice.store, choice.path);
  std::string text = text_at(choice.store, plan, version.value_or(plan.version));
  plan.version = version.value_or(plan.version);
  return {plan, std::move(text)};
}

int run_list(const Arguments& arguments) {
  const Project project = load_current_project();
  Database store = open_store(k_access);
  PlanList list;
  {
    ProgressLine progress("Reading plans");
    list = list_plans(store, project, arguments.has("--all"),
                      [&](size_t done, size_t total) { progress.update(done, total); });
  }
  if (arguments.json()) {
    Json plans = Json::array();
    std::transform(list.plans.begin(), list.plans.end(), std::back_inserter(plans.elements()), plan_json);
    print_json({{"plans", plans}, {"warnings", list.warnings}});
    return k_exit_ok;
  }
  std::vector<std::vector<std::string>> rows{{"NAME", "STATUS", "TASKS", "VERSION", "UPDATED", "TITLE"}};
  std::map<std::string, int> namesakes;
  for (const Plan& plan : list.plans) {
    ++namesakes[plan.name()];
  }
  for (const Plan& plan : list.plans) {
    rows.push_back({namesakes[plan.name()] > 1 ? unique_plan_name(project, plan.path) : plan.name(),
                    std::string(name_of(plan.status)), progress_text(plan), std::to_string(plan.version),
                    local_time(plan.updated), plan.title.empty() ? plan.heading : plan.title});
    if (arguments.has("--all")) {
      rows.back().insert(rows.back().end() - 1,
                         short_path(plan.root.empty() ? parent_of(plan.path) : plan.root, "/", project.home));
    }
  }
  if (arguments.has("--all")) {
    rows.front().insert(rows.front().end() - 1, "PROJECT");
  }
  list.plans.empty()
      ? print_note("There are no plans yet. They go in " + printable(project.policy.plans_directory))
      : print_table(rows);
  for (const std::string& warning : list.warnings) {
    print_note("planguard: skipped: " + printable(warning));
  }
  return k_exit_ok;
}

int run_path(const Arguments& arguments) {
  PlanChoice choice = choose_plan(arguments, k_access);
  const Plan plan = record_plan(choice.store, choice.path).plan;
  if (arguments.json()) {
    print_json({{"name", plan.name()}, {"path", plan.path}, {"exists", plan.present}});
  } else {
    print_document(plan.path + '\n');
  }
  return k_exit_ok;
}

int run_get(const Arguments& arguments) {
  PlanChoice choice = choose_plan(arguments, k_access);
  const auto [plan, text] = chosen_text(choice, arguments);
  if (arguments.json()) {
    Json described = plan_json(plan);
    described["content"] = decode_text(text);
    print_json({{"plan", described}});
  } else {
    print_document(text);
  }
  return k_exit_ok;
}

int run_history(const Arguments& arguments) {
  PlanChoice choice = choose_plan(arguments, k_access);
  const Plan plan = plan_with_history(choice, arguments);
  std::vector<Revision> revisions = revisions_of(choice.store, plan);
  if (plan.present && (revisions.empty() || revisions.back().version < plan.version)) {
    revisions.push_back(
        {plan.version, plan.updated, static_cast<int64_t>(current_text(choice.store, plan).size())});
  }
  Json listed = Json::array();
  std::vector<std::vector<std::string>> rows{{"VERSION", "RECORDED", "BYTES", "NOTE"}};
  for (const Revision& revision : revisions) {
    const bool approved = revision.version == plan.approved_version;
    listed.push_back({{"version", revision.version},
                      {"time", iso_time(revision.time)},
                      {"bytes", revision.bytes},
                      {"approved", approved}});
    const std::string latest = revision.version != plan.version ? "" : plan.present ? "current" : "deleted";
    rows.push_back(
        {std::to_string(revision.version), local_time(revision.time), std::to_string(revision.bytes),
         fmt::format("{}{}{}", approved ? "approved" : "", approved && !latest.empty() ? ", " : "", latest)});
  }
  arguments.json() ? print_json({{"plan", plan_json(plan)}, {"revisions", listed}}) : print_table(rows);
  return k_exit_ok;
}

int run_diff(const Arguments& arguments) {
  PlanChoice choice = choose_plan(arguments, k_access);
  const Plan plan = plan_with_history(choice, arguments);
  const int64_t to = arguments.number("--to", 1).value_or(plan.version);
  const bool since_approval = plan.approved_version > 0 && !arguments.has("--to");
  const int64_t from = arguments.number("--from").value_or(since_approval ? plan.approved_version : to - 1);
  const auto label = [&](int64_t version) {
    return fmt::format("{}.md\tversion {}{}", plan.name(), version,
                       version > 0 && version == plan.approved_version ? ", approved" : "");
  };
  const std::string after = decode_text(text_at(choice.store, plan, to));
  const std::string before = decode_text(text_at(choice.store, plan, from));
  const std::string diff = unified_diff(before, after, label(from), label(to));
  if (arguments.json()) {
    print_json({{"name", plan.name()}, {"from", from}, {"to", to}, {"diff", diff}});
  } else if (diff.empty()) {
    print_note(since_approval && !arguments.has("--from")
                   ? "The text is as it was approved."
                   : fmt::format("Versions {} and {} are the same.", from, to));
  } else {
    print_diff(diff);
  }
  return k_exit_ok;
}

int run_export(const Arguments& arguments) {
  PlanChoice choice = choose_plan(arguments, k_access);
  const auto [plan, text] = chosen_text(choice, arguments);
  if (arguments.value("--output") == "-") {
    if (arguments.json()) {
      throw Error(ErrorCode::invalid_argument,
                  "--output - and --json both want standard output. Use `planguard plans get --json`");
    }
    print_document(text);
    return k_exit_ok;
  }
  const std::string typed = typed_path(arguments.value("--output").value_or(plan.name() + ".md"));
  const std::string output = real_path(typed);
  if (path_exists(output) && !is_regular_file(output)) {
    throw Error(ErrorCode::invalid_argument, output + " is not a regular file. Give --output a file's path");
  }
  // It may be another plan, whose text must not be lost.
  if (find_plan(choice.store, output) ||
      (is_within(output, choice.project.policy.plans_directory) && is_plan_file_name(file_name_of(output)))) {
    record_plan(choice.store, output);
  }
  if (!write_atomically(output, text, arguments.has("--force") ? IfExists::replace : IfExists::fail)) {
    throw Error(ErrorCode::invalid_argument,
                output + " exists already. Choose another --output, or add --force");
  }
  if (arguments.json()) {
    print_json({{"export",
                 {{"scope", plan.session.empty() ? "shared" : "session"},
                  {"name", plan.name()},
                  {"path", output},
                  {"version", plan.version},
                  {"bytes_written", text.size()}}}});
  } else {
    print_line(printable(fmt::format("Wrote version {} of {} to {}", plan.version, plan.name(), output)));
  }
  return k_exit_ok;
}

}  // namespace

Commands plan_reading_commands() {
  const Parameter version{"--version", "N", "This version, in place of the current one"};
  return {
      {"plans list", "List this project's plans", {{"--all", "", "Every project's"}}, run_list},
      {"plans path", "Print the path of a plan's file", plan_parameters(), run_path},
      {"plans get", "Print a plan", plan_parameters({version}), run_get},
      {"plans history", "List a plan's versions", plan_parameters(), run_history},
      {"plans diff", "Show what changed since the approval, or else in the last change",
       plan_parameters({{"--from", "N", "The older version"},
                        {"--to", "N", "The newer version; by default the current one"}}),
       run_diff},
      {"plans export", "Copy a plan to a file, byte for byte",
       plan_parameters({{"--output", "FILE", "Where; by default NAME.md here, and - is standard output"},
                        version,
                        {"--force", "", "Replace a file that exists"}}),
       run_export},
  };
}

}  // namespace planguard
