#include "guard/app/judge/dry_run.hpp"

#include "policy/base/text.hpp"

namespace planguard {

WriteCheck::WriteCheck(const CheckRequest& request)
    : m_cwd(request.cwd),
      m_visit(preview_visit({.session = request.session, .agent = request.agent, .cwd = request.cwd},
                            request.candidate_policy)),
      m_judge(m_visit, m_visit.session.host) {}

WriteVerdict WriteCheck::path(std::string_view spelled) const {
  return m_judge.judge_path(spelled, m_cwd, Tilde::home);
}

std::vector<std::pair<std::string, WriteVerdict>> WriteCheck::patch(std::string_view text) const {
  WriteVerdict whole = m_judge.judge_patch(
      text, {PatchDialect::opencode_v2, PatchDialect::opencode_v1, PatchDialect::codex}, m_cwd);
  std::vector<std::pair<std::string, WriteVerdict>> parts;
  bool explained = whole.verdict.allowed;
  for (const std::string& file : whole.paths) {
    parts.emplace_back(file.starts_with(m_cwd + '/') ? file.substr(m_cwd.size() + 1) : file,
                       m_judge.judge_path(file, m_cwd, Tilde::literal));
    explained = explained || !parts.back().second.verdict.allowed;
  }
  if (!explained) {
    parts.emplace_back("", std::move(whole));
  }
  return parts;
}

void act_as(Visit& visit, std::string_view agent, bool under_planner) {
  visit.session.agent = lowercase(trim(agent));
  visit.limited = under_planner || visit.held || visit.project->policy.is_planning_agent(visit.session.agent);
}

}  // namespace planguard
