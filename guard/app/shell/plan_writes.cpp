#include "guard/app/shell/plan_writes.hpp"

#include "guard/app/judge/write_judge.hpp"
#include "guard/sandbox/scratch/carrying.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/plan_places.hpp"
#include "policy/shell/hints.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

/// Says of each path what the hook would, and lets one command start only one folder.
class PlanWriteJudge {
 public:
  explicit PlanWriteJudge(const std::string& session)
      : m_visit(preview_visit({.session = session, .cwd = working_directory()}, std::nullopt)),
        m_judge(m_visit, m_visit.session.host) {}

  bool allows(const std::string& path, bool is_folder) {
    const Policy& policy = m_visit.project->policy;
    if (is_folder && path == policy.plans_directory) {
      return true;
    }
    const std::string file = is_folder ? join_path(path, "plan.md") : path;
    const std::string folder = plan_holding(policy, file);
    if (!m_visit.limited || (!folder.empty() && !m_folder.empty() && folder != m_folder)) {
      return false;
    }
    // Once its first file is real, a new folder is no longer new to the judge.
    const bool is_allowed =
        folder == m_folder && is_in_plan(file, folder) && folder != m_visit.session.plan_path
            ? judge_for(folder).judge_path(file, "/", Tilde::literal).verdict.allowed
            : m_judge.judge_path(file, "/", Tilde::literal).verdict.allowed;
    m_folder = is_allowed && !folder.empty() ? folder : m_folder;
    return is_allowed;
  }

 private:
  WriteJudge judge_for(const std::string& folder) const {
    return {*m_visit.project, {m_visit.session.agent, true, folder}, m_visit.session.host};
  }

  Visit m_visit;
  WriteJudge m_judge;
  std::string m_folder;
};

}  // namespace

void open_plan_to_shell(ShellTerms& terms, const ShellOwner& owner, const std::string& session) {
  if (terms.plan_places.empty() || !owner.mode.limited) {
    return;
  }
  terms.planner = session;
  terms.boundary.carried = terms.plan_places;
  const std::string& plan = owner.mode.plan_file;
  try {
    if (is_folder_plan(plan) && is_directory(plan) && PlanWriteJudge(session).allows(plan, true)) {
      terms.boundary.writable_without_layer = plan;
    }
  } catch (const Error&) {
    // Then it stays read-only.
  }
}

std::vector<std::string> keep_plan_writes(const ShellTerms& terms, int64_t start_ms) {
  const Boundary& boundary = terms.boundary;
  std::vector<std::string> news;
  if (boundary.carried.empty()) {
    return news;
  }
  std::optional<PlanWriteJudge> judge;
  LeftBehind left = carry_out_of_layer(
      boundary.layers.front(), boundary.carried, start_ms, [&](const std::string& path, bool is_folder) {
        return (judge ? *judge : judge.emplace(terms.planner)).allows(path, is_folder);
      });
  const auto add = [&](std::string_view reason, std::vector<std::string> paths) {
    for (std::string& path : paths) {
      path = std::string(path_below(path, terms.top));
    }
    if (!paths.empty()) {
      news.push_back(fmt::format("{}. These were dropped: {}", reason, first_few(std::move(paths))));
    }
  };
  add("among the plans, a command can change only the plain files that you may write, in your own folder",
      std::move(left.refused));
  add("someone else changed a file of the plan while the command ran, and their text stays. Read it again",
      std::move(left.overtaken));
  return news;
}

void forget_plan_writes(const ShellTerms& terms) {
  if (!terms.boundary.carried.empty()) {
    clear_from_layer(terms.boundary.layers.front(), terms.boundary.carried);
  }
}

}  // namespace planguard
