#include "watch/plans/plans_at_hand.hpp"

#include <algorithm>
#include <set>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/catalog.hpp"
#include "watch/plans/folder_scan.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/plans/plans_in_git.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/team/hearing.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/whereabouts.hpp"

namespace planguard {
namespace {

constexpr int64_t k_month_ms = int64_t{30} * 24 * 60 * 60 * 1000;
constexpr size_t k_plans_at_hand = 30;
constexpr size_t k_prompt_searched = size_t{64} << 10;

std::vector<std::string> files_in_plans_directory(const Project& project) {
  return plan_files_in(project.policy.plans_directory, plan_shape_of(project.policy));
}

/// A clone or a pull brings plans that nobody has recorded.
std::vector<std::string> newest_files_in_worktree(const Project& project) {
  std::vector<std::pair<std::string, std::string>> dated;
  if (is_within(project.policy.plans_directory, project.top)) {
    for (std::string& path : files_in_plans_directory(project)) {
      dated.emplace_back(reachable_plan(path).value_or(DiskEntry()).modified, std::move(path));
    }
  }
  std::ranges::sort(dated, std::greater());
  std::vector<std::string> paths;
  for (size_t at = 0; at < std::min(dated.size(), k_plans_at_hand); ++at) {
    paths.push_back(std::move(dated[at].second));
  }
  return paths;
}

bool is_name_byte(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '-' || byte == '_';
}

enum class Mention { none, word, name, path };

/// `at` is where the plan's name stands in the prompt.
Mention mention_at(std::string_view prompt, size_t at, std::string_view name, const std::string& path,
                   const Project& project, const std::string& cwd) {
  const bool is_folder = is_folder_plan(path);
  const bool is_file = !is_folder && prompt.substr(at + name.size()).starts_with(".md");
  const size_t end = at + name.size() + (is_file ? 3 : 0);
  const std::string_view after = prompt.substr(end);
  if ((at > 0 && is_name_byte(prompt[at - 1])) || (after.starts_with('/') && !is_folder) ||
      (!after.empty() && is_name_byte(after[0])) ||
      (after.size() > 1 && after[0] == '.' && is_name_byte(after[1]))) {
    return Mention::none;
  }
  const bool has_folder = at > 0 && prompt[at - 1] == '/';
  if (!is_file && !has_folder) {
    const bool is_word =
        std::ranges::all_of(name, [](unsigned char byte) { return std::isalpha(byte) != 0; });
    return is_word ? Mention::word : Mention::name;
  }
  // A folder's name may hold any character, but so may whatever stands before the path.
  const size_t far_start = has_folder ? prompt.find_last_of(" \t\r\n\"'`(<[@=:,", at - 1) + 1 : at;
  size_t near_start = at;
  while (near_start > far_start &&
         (is_name_byte(prompt[near_start - 1]) || contains("/.~", prompt.substr(near_start - 1, 1)))) {
    --near_start;
  }
  for (const size_t start : {far_start, near_start}) {
    const std::string typed =
        fmt::format("{}{}{}", prompt.substr(start, at - start), name, is_folder ? "" : ".md");
    const std::string opened = normal_path(join_path(cwd, expand_home(typed, project.home)));
    // "README.md" is the project's own, if it has one.
    if (!is_surely_absent(opened)) {
      return real_path(opened) == path ? Mention::path : Mention::none;
    }
    // The path may start at another folder, or be part of an address.
    if (path.ends_with(normal_path('/' + typed)) ||
        (is_within(path, project.top) &&
         typed.ends_with(fmt::format("/{}", path_below(path, project.top))))) {
      return has_folder ? Mention::path : Mention::name;
    }
  }
  return Mention::none;
}

Mention mention_of(std::string_view prompt, const std::string& path, const Project& project,
                   const std::string& cwd) {
  constexpr int k_most_places = 50;
  const std::string name = Plan{.path = path}.name();
  Mention best = Mention::none;
  size_t at = prompt.find(name);
  for (int places = 0; at != std::string_view::npos && places < k_most_places; ++places) {
    best = std::max(best, mention_at(prompt, at, name, path, project, cwd));
    at = prompt.find(name, at + 1);
  }
  // Nobody types the date or number before a name. What is left counts as an ordinary word does.
  const std::string words = name.substr(std::min(name.find_first_not_of("0123456789-"), name.size()));
  at = words != name && contains(words, "-") ? prompt.find(words) : std::string_view::npos;
  if (at != std::string_view::npos && mention_at(prompt, at, words, path, project, cwd) == Mention::name) {
    best = std::max(best, Mention::word);
  }
  // Some hosts call every plan so.
  return name == "plan" && best != Mention::path ? Mention::none : best;
}

/// spec-kit's later steps never name their folder: its pointer does, or else the branch. Empty for any other
/// prompt. Some hosts put a command's text, which runs one of these scripts, in its place.
std::string folder_meant_by_step(const Project& project, std::string_view prompt) {
  const std::string pointer = folder_pointer_of(project.policy);
  if (pointer.empty()) {
    return "";
  }
  const std::string command = plain_word(trim(prompt).substr(0, trim(prompt).find_first_of(" \n")));
  if (!is_one_of(command, {"speckitclarify", "speckitplan", "speckittasks", "speckitchecklist",
                           "speckitanalyze", "speckitimplement"}) &&
      !contains(prompt, "/check-prerequisites.") && !contains(prompt, "/setup-plan.")) {
    return "";
  }
  try {
    if (auto named = read_file(pointer, k_max_path)) {
      return std::move(*named);
    }
    return project.worktree ? std::string(file_name_of(branch_of(*project.worktree))) : "";
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

std::vector<Plan> latest_plans(Database& store, const Project& project) {
  PlanSurvey survey;
  for (Plan& plan : latest_plans_of(store, project.root, k_plans_at_hand)) {
    const std::string path = plan.path;
    survey.candidates.emplace(path, std::move(plan));
  }
  for (const std::string& path : newest_files_in_worktree(project)) {
    survey.candidates.try_emplace(path);
  }
  std::vector<Plan> plans;
  for (Observation& found : record_survey(store, survey, nullptr)) {
    if (found.plan.present) {
      plans.push_back(std::move(found.plan));
    }
  }
  hear_teams(store, project, plans, k_hooks_patience_for_team);
  std::ranges::stable_sort(plans, std::greater(), [&](const Plan& plan) {
    const bool is_live = is_under_way(plan, project.policy);
    return std::tuple(is_live && (plan.approved_version > 0 || plan.progress.done > 0), is_live,
                      plan.updated);
  });
  return plans;
}

bool is_from_before(const Plan& plan) {
  return is_workflow_plan(plan.path) && plan.session.empty() && plan.verdicts.empty() &&
         plan.status == PlanStatus::draft && now_ms() - plan.updated > k_month_ms;
}

bool is_under_way(const Plan& plan, const Policy& policy) {
  const int64_t last_news = std::max(plan.updated, plan.verdicts.empty() ? 0 : plan.verdicts.back().time);
  if (!plan.is_open() || now_ms() - last_news > k_month_ms) {
    return false;
  }
  return plan.progress.total > 0
             ? plan.progress.done < plan.progress.total || plan.status != PlanStatus::draft
             : !plan.verdicts.empty() || plan.status == PlanStatus::ready ||
                   (policy.handoff_require == HandoffRequirement::approved && !plan.session.empty());
}

std::optional<Plan> plan_named_in(Database& store, const Project& project, std::string_view prompt,
                                  const std::string& cwd) {
  const std::string words =
      fmt::format("{} {}", prompt.substr(0, k_prompt_searched), folder_meant_by_step(project, prompt));
  prompt = words;
  std::set<std::string> paths;
  std::ranges::move(plan_paths_of(store, find_repository(store, project.root), project.root),
                    std::inserter(paths, paths.end()));
  std::ranges::move(files_in_plans_directory(project), std::inserter(paths, paths.end()));

  std::optional<Plan> named;
  std::tuple<bool, bool, bool, Mention> best;
  size_t read = 0;
  for (auto path = paths.begin(); path != paths.end() && read < k_plans_at_hand; ++path) {
    const Mention mention = mention_of(prompt, *path, project, cwd);
    if (mention == Mention::none) {
      continue;
    }
    ++read;
    Plan plan = record_plan(store, *path).plan;
    hear_team(store, project, plan, k_hooks_patience_for_team);
    const bool has_open_task = plan.progress.done < plan.progress.total;
    // An ordinary word, such as "README", is a plan's name only if that plan plainly is work to do.
    const bool is_work = has_open_task || !plan.verdicts.empty() ||
                         (mention != Mention::word && (plan.progress.total == 0 || !plan.session.empty()));
    const std::tuple rank(mention != Mention::word, is_within(*path, project.top),
                          plan.status != PlanStatus::approved, mention);
    if (plan.is_open() && is_work && belongs_to(store, plan, project) && (!named || rank > best)) {
      named = std::move(plan);
      best = rank;
    }
  }
  return named;
}

}  // namespace planguard
