#include "guard/app/judge/write_judge.hpp"

#include <algorithm>
#include <set>

#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/session_plan.hpp"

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

WriteJudge::WriteJudge(Visit& visit, std::string_view host)
    : m_visit(visit), m_writer(visit.writer()), m_protected(*visit.project, host) {}

WriteVerdict WriteJudge::refuse(Rule rule, const std::string& reason) const {
  return {{false, rule,
           m_writer.planning
               ? fmt::format("{} {}", reason, what_planner_may_write(m_visit.project->policy, m_writer))
               : reason}};
}

WriteTarget WriteJudge::look_at(const std::string& absolute) const {
  Destination found = follow_links(absolute, m_visit.project->root);
  WriteTarget target{std::move(found.real), std::move(found.aliases), std::move(found.file_links),
                     found.hard_linked};
  target.is_guard_file = m_protected.include(target);
  if (m_writer.planning && m_visit.store && target.real.ends_with(".md") &&
      target.real != m_writer.plan_file) {
    const auto owns = [&](const Session& ancestor) {
      return !ancestor.plan_path.empty() &&
             real_path(plan_path_under(*m_visit.store, ancestor, m_visit.project->policy.plans_directory)) ==
                 target.real;
    };
    if (std::any_of(m_visit.ancestors.begin(), m_visit.ancestors.end(), owns)) {
      target.owner = WriteTarget::Owner::ancestor;
    } else if (!sessions_with_plan(*m_visit.store, target.real).empty()) {
      target.owner = WriteTarget::Owner::other_session;
    }
  }
  return target;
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
    for (std::string& reading : readings_of(spelled, base, m_visit.project->home, tilde)) {
      Verdict verdict = judge_write(m_visit.project->policy, m_writer, look_at(reading));
      if (result.paths.empty() || (result.verdict.allowed && !verdict.allowed)) {
        result.verdict = std::move(verdict);
      }
      result.paths.push_back(std::move(reading));
    }
    return result;
  } catch (const Error& error) {
    WriteVerdict result =
        refuse(Rule::bad_path, fmt::format("planguard cannot tell which file this is: {}.", error.what()));
    result.paths.push_back(normal_path(join_path(base, spelled)));
    return result;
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
      // Only OpenCode v2 is sure to expand "~"; Codex did once.
      const Tilde tilde = !path.starts_with('~') || dialect == PatchDialect::opencode_v2 ? Tilde::home
                          : dialect == PatchDialect::codex                               ? Tilde::either
                                                                                         : Tilde::literal;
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
