#include "guard/app/judge/write_judge.hpp"

#include <algorithm>
#include <set>

#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

#include "watch/plans/plan_files.hpp"
#include "watch/plans/session_plans.hpp"

namespace planguard {
namespace {

/// Hosts remove "link/.." as text, while the kernel follows the link first. Some hosts do one and then the
/// other.
std::vector<std::string> readings_of(std::string_view spelled, std::string_view base, std::string_view home,
                                     Tilde tilde) {
  std::vector<std::string> readings;
  const auto add = [&](std::string_view path) {
    std::string absolute = join_path(base, path);
    readings.push_back(normal_path(absolute));
    if (contains(absolute, "/..") && real_path(absolute) != real_path(readings.back())) {
      readings.push_back(std::move(absolute));
    }
  };
  const bool at_home = spelled == "~" || spelled.starts_with("~/");
  if (at_home && tilde != Tilde::literal) {
    add(expand_home(spelled, home));
  }
  if (!at_home || tilde != Tilde::home) {
    add(spelled);
  }
  return readings;
}

/// The first denial decides; the paths all count.
void combine(WriteVerdict& whole, WriteVerdict&& part) {
  if (whole.verdict.reason.empty() || (whole.verdict.allowed && !part.verdict.allowed)) {
    whole.verdict = std::move(part.verdict);
  }
  std::move(part.paths.begin(), part.paths.end(), std::back_inserter(whole.paths));
}

}  // namespace

WriteJudge::WriteJudge(const Project& project, Writer writer, std::string_view host)
    : m_project(project), m_writer(std::move(writer)), m_protected(project, host), m_places(project) {}

WriteJudge::WriteJudge(Visit& visit, std::string_view host)
    : WriteJudge(*visit.project, visit.writer(), host) {
  m_visit = &visit;
}

WriteVerdict WriteJudge::refuse(Rule rule, const std::string& reason) const {
  if (rule == Rule::remote && !m_writer.held.empty()) {
    return {{false, Rule::gate,
             inert_path("The gate holds this session, so it cannot change files on another machine. " +
                        m_writer.held)}};
  }
  return {{false, rule,
           inert_path(m_writer.planning
                          ? fmt::format("{} {}", reason, what_planner_may_write(m_project.policy, m_writer))
                          : reason)}};
}

WriteVerdict WriteJudge::refuse_unknown(const Error& error, std::string path) const {
  WriteVerdict result =
      error.code() == ErrorCode::invalid_policy
          ? refuse(Rule::invalid_policy,
                   fmt::format("planguard refuses changes here until the user fixes this policy: {}.",
                               error.what()))
          : refuse(Rule::bad_path,
                   fmt::format("planguard cannot tell which file this is: {}.", error.what()));
  result.paths.push_back(std::move(path));
  return result;
}

std::string WriteJudge::folder_holding(const std::string& real) const {
  const std::string folder =
      m_project.policy.plan_layout == PlanLayout::folder ? plan_holding(m_project.policy, real) : "";
  return folder != real && is_in_plan(real, folder) ? folder : "";
}

/// A folder that another session is about to write is not new.
bool WriteJudge::is_new_folder(const std::string& folder) const {
  return !folder.empty() && !is_archived(folder) && !plan_entry(folder) &&
         (m_visit == nullptr || !m_visit->store || find_plan(*m_visit->store, folder) ||
          sessions_with_plan(*m_visit->store, folder).empty());
}

WriteTarget::Owner WriteJudge::owner_of(const std::string& real) const {
  if (const std::string folder = m_writer.planning ? folder_holding(real) : "";
      !folder.empty() && folder != m_writer.plan_file) {
    return m_visit != nullptr && folder == m_visit->top().plan_path ? WriteTarget::Owner::ancestor
           : is_new_folder(folder)                                  ? WriteTarget::Owner::nobody
                                                                    : WriteTarget::Owner::other_session;
  }
  if (!m_writer.planning || m_visit == nullptr || !m_visit->store || !real.ends_with(".md") ||
      real == m_writer.plan_file) {
    return WriteTarget::Owner::nobody;
  }
  const auto owns = [&](const Session& ancestor) {
    return !ancestor.plan_path.empty() &&
           real_path(plan_path_under(*m_visit->store, ancestor, m_project.policy.plans_directory)) == real;
  };
  if (std::any_of(m_visit->ancestors.begin(), m_visit->ancestors.end(), owns)) {
    return WriteTarget::Owner::ancestor;
  }
  return sessions_with_plan(*m_visit->store, real).empty() ? WriteTarget::Owner::nobody
                                                           : WriteTarget::Owner::other_session;
}

Verdict WriteJudge::judge_destination(Destination found) const {
  WriteTarget target{std::move(found.real), std::move(found.aliases), std::move(found.file_links),
                     found.hard_linked};
  target.owner = owner_of(target.real);
  target.is_in_new_folder = m_writer.may_start_folder && is_new_folder(folder_holding(target.real));
  // Where the user keeps plans, no other project has a say.
  if (is_in_plan(target.real, m_writer.plan_file) && !is_within(target.real, m_project.top)) {
    target.is_guard_file = m_protected.include(target, {});
    return judge_write(m_project.policy, m_writer, target);
  }
  const auto add_project_name = [&](const std::string& path) {
    if (auto name = m_places.in_own_worktree(path)) {
      target.project_names.push_back(std::move(*name));
    }
  };
  add_project_name(target.real);
  std::ranges::for_each(target.file_links, add_project_name);
  target.is_guard_file = m_protected.include(target, m_places.further_files_for(target.real));
  const Policy& policy = m_places.policy_for(target.real);
  Verdict verdict = judge_write(policy, m_writer, target);
  if (auto known = verdict.allowed && target.real != m_writer.plan_file ? m_places.respelled(target.real)
                                                                        : std::nullopt) {
    verdict = judge_destination({std::move(*known), {}, {}, target.hard_linked});
  }
  // A link may lie under other policies than the file that it leads to.
  for (auto alias = target.aliases.begin(); verdict.allowed && alias != target.aliases.end(); ++alias) {
    if (const Policy& other = m_places.policy_for(*alias); &other != &policy) {
      verdict = refusal_for_everyone(other, m_writer, target).value_or(verdict);
    }
  }
  if (verdict.allowed && m_foresight && m_project.policy.self_protect) {
    if (auto reason = objection_to_switching(target, m_project.folds_case, m_foresight)) {
      verdict = {false, Rule::self_protect, std::move(*reason), m_project.policy.origin_of("self_protect")};
    }
  }
  return verdict;
}

WriteVerdict WriteJudge::judge_entry(const std::string& absolute) const {
  try {
    const std::string entry = normal_path(absolute);
    const std::string_view name = file_name_of(entry);
    Destination found = follow_links(parent_of(entry), m_project.root);
    found = {join_path(found.real, name), std::move(found.aliases)};
    for (std::string& alias : found.aliases) {
      alias = join_path(alias, name);
    }
    WriteVerdict result{judge_destination(std::move(found)), {entry}};
    result.verdict.reason = inert_path(result.verdict.reason);
    return result;
  } catch (const Error& error) {
    return refuse_unknown(error, absolute);
  }
}

bool WriteJudge::names_place(const std::string& real) const {
  try {
    return m_protected.lists(real) ||
           (m_project.policy.self_protect && is_users_switch_file(real, m_project.folds_case)) ||
           is_denied_by_place(m_places.policy_for(real), m_writer, real);
  } catch (const Error&) {
    return true;
  }
}

WriteVerdict WriteJudge::judge_path(std::string_view spelled, std::string_view base, Tilde tilde) const {
  if (spelled.empty() || spelled.find('\0') != std::string_view::npos) {
    return refuse(Rule::bad_path,
                  "The call names no file, or one with a NUL character. Give the file's path as text.");
  }
  if (spelled.size() > k_max_path) {
    return refuse(Rule::bad_path, fmt::format("The path is longer than the limit of {} bytes.", k_max_path));
  }
  try {
    WriteVerdict result;
    for (std::string& reading : readings_of(spelled, base, m_project.home, tilde)) {
      Verdict verdict = judge_destination(follow_links(reading, m_project.root));
      if (result.paths.empty() || (result.verdict.allowed && !verdict.allowed)) {
        result.verdict = std::move(verdict);
      }
      result.paths.push_back(std::move(reading));
    }
    result.verdict.reason = inert_path(result.verdict.reason);
    return result;
  } catch (const Error& error) {
    return refuse_unknown(error, normal_path(join_path(base, spelled)));
  }
}

WriteVerdict WriteJudge::judge_patch(std::string_view text, const std::vector<PatchDialect>& dialects,
                                     std::string_view base) const {
  WriteVerdict result;
  std::set<std::pair<std::string, Tilde>> judged;
  std::string problem;
  for (const PatchDialect dialect : dialects) {
    PatchReading reading = read_patch(text, dialect);
    if (!reading.problem.empty()) {
      problem = problem.empty() ? reading.problem : problem;
      continue;
    }
    if (reading.foreign && m_writer.planning) {
      combine(result, refuse(Rule::remote,
                             "The patch names an environment, so its files may be on another machine."));
    }
    for (std::string& path : reading.paths) {
      const Tilde tilde = path.starts_with('~') ? tilde_in(dialect) : Tilde::home;
      if (const auto [entry, is_new] = judged.emplace(std::move(path), tilde); is_new) {
        combine(result, judge_path(entry->first, base, tilde));
      }
    }
  }
  if (judged.empty()) {
    return refuse(Rule::bad_patch,
                  fmt::format("The patch cannot be read: {}. Write \"*** Begin Patch\", a header such as "
                              "\"*** Update File: path\" for each file, and \"*** End Patch\".",
                              problem));
  }
  return result;
}

}  // namespace planguard
