#include "guard/app/judge/judge.hpp"

#include "guard/app/judge/text_after.hpp"
#include "guard/app/judge/write_judge.hpp"
#include "guard/app/sessions/folder_taking.hpp"
#include "guard/app/sessions/plan_assignment.hpp"
#include "guard/app/sessions/shell_limits.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/rules/tool_rules.hpp"
#include "policy/shell/person_commands.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/folder_scan.hpp"
#include "watch/plans/recording.hpp"
#include "watch/store/own_edits.hpp"
#include "watch/store/verdict_log.hpp"

namespace planguard {
namespace {

using Kind = ToolCall::Kind;

bool writes_files(const ToolCall& call) {
  return call.kind == Kind::write || call.kind == Kind::patch;
}

/// What the call would have touched, for the log of a call that could not be judged.
std::vector<std::string> named_paths(const ToolCall& call, const std::string& base) {
  return call.path.empty() ? std::vector<std::string>()
                           : std::vector{normal_path(join_path(base, shorten(call.path, k_max_path)))};
}

Verdict refusal_while_broken(const Visit& visit) {
  return visit.project
             ? Verdict{false, Rule::store_unusable,
                       fmt::format("planguard cannot tell what this session may change, because {}.",
                                   visit.store_problem)}
             : Verdict{false, Rule::invalid_policy,
                       fmt::format("planguard refuses changes until the user fixes its policy: {}",
                                   visit.policy_problem)};
}

/// A planner's shell, subagents and other tools. Confining a shell and restraining a subagent both rely on
/// the recorded mode, so neither is trusted without it.
Verdict judge_planners_call(const Visit& visit, const ToolCall& call) {
  if (call.kind == Kind::delegate) {
    return visit.is_recorded() ? Verdict{true, Rule::subagent, "The subagent plans too."}
                               : refusal_while_broken(visit);
  }
  const bool sound = visit.project && visit.is_recorded();
  const Policy defaults;
  const Policy& policy = visit.project ? visit.project->policy : defaults;
  const bool confinable = sound && call.can_confine && !call.remote && call.kind == Kind::shell &&
                          (!call.shell_follows_session || visit.limits.limited()) && can_confine_shell() &&
                          (policy.shell_network || can_cut_network());
  const Verdict verdict = call.kind == Kind::shell
                              ? judge_planners_shell(policy, visit.writer(), call.text, confinable)
                              : judge_planners_tool(policy, visit.writer(), call.name);
  return verdict.allowed || sound ? verdict : refusal_while_broken(visit);
}

/// Such a shell would run the command confined, which the agent could not understand.
bool shell_disagrees(const Visit& visit, const ToolCall& call) {
  if (!call.shell_follows_session || visit.store_problem.empty()) {
    return false;
  }
  try {
    const auto mode = session_mode(visit.top().id);
    return mode && mode->limited;
  } catch (const Error&) {
    return true;
  }
}

/// Nothing if no rule is about this call.
std::optional<Verdict> judge_other_call(const Visit& visit, const ToolCall& call) {
  if (const auto command = call.kind == Kind::shell ? person_command_in(call.text) : std::nullopt) {
    return Verdict{false, Rule::needs_person,
                   fmt::format("Only a person may run `planguard {}`. Ask the user to do it.", *command)};
  }
  if (visit.limited) {
    return judge_planners_call(visit, call);
  }
  return shell_disagrees(visit, call) ? std::optional(refusal_while_broken(visit)) : std::nullopt;
}

WriteVerdict judge_file_call(Visit& visit, const Caller& caller, const ToolCall& call) {
  const std::string& base = call.base.empty() ? caller.cwd : call.base;
  if (!visit.project || (visit.limited && !visit.knows_plan())) {
    return {refusal_while_broken(visit), named_paths(call, base)};
  }
  WriteJudge judge(visit, caller.host);
  judge.judge_contents(
      [&](const auto& file, const auto& before) { return text_after(call, base, file, before); });
  if (call.remote && visit.limited) {
    return judge.refuse(Rule::remote, "Plan mode cannot change files on another machine.");
  }
  if (call.kind == Kind::patch) {
    return judge.judge_patch(call.text, call.dialects, base);
  }
  WriteVerdict result = judge.judge_path(call.path, base, call.tilde);
  if (const Rule rule = result.verdict.rule;
      call.is_hosts_memory && (rule == Rule::plan_mode || rule == Rule::gate || rule == Rule::not_listed)) {
    result.verdict = {true, Rule::harmless, "This is the host's own memory."};
  }
  for (auto reading = call.other_readings.begin();
       result.verdict.allowed && reading != call.other_readings.end(); ++reading) {
    if (WriteVerdict other = judge.judge_path(*reading, base, call.tilde); !other.verdict.allowed) {
      result = std::move(other);
    }
  }
  return result;
}

/// Saves the text that an allowed write is about to replace, in case no watcher has.
void prepare_for_plan_write(Visit& visit, const std::string& opened, Rule rule) {
  const std::string path = follow_links(opened, visit.project->root).real;
  if (rule == Rule::plans_directory && visit.session.parent.empty() && !has_folder_plans(visit) &&
      is_plan_file_name(file_name_of(path))) {
    take_first_written_plan(*visit.store, visit.session, path);
  }
  const bool is_own = path == visit.top().plan_path;
  if (is_own || (!has_folder_plans(visit) && is_within(path, visit.project->policy.plans_directory) &&
                 is_plan_file_name(file_name_of(path)))) {
    record_plan(*visit.store, path);
  }
  if (is_own) {
    count_own_edits(visit.top().id);
  }
}

}  // namespace

Verdict judge_and_log(Visit& visit, const Caller& caller, const ToolCall& call) {
  if (call.kind == Kind::harmless) {
    return {true, Rule::harmless, "This tool changes no files."};
  }
  WriteVerdict result;
  if (call.kind == Kind::shell && !call.repeated && has_folder_plans(visit)) {
    prepare_folders_for_command(visit, call.text);
  }
  if (writes_files(call)) {
    result = judge_file_call(visit, caller, call);
  } else if (std::optional<Verdict> verdict = judge_other_call(visit, call)) {
    result.verdict = std::move(*verdict);
  } else {
    return {.allowed = true,
            .rule = Rule::unrestricted,
            .reason = "Only a planning agent's shell and tools are restrained.",
            .enforce = call.kind == Kind::shell && call.can_confine && !call.remote && visit.project &&
                       visit.project->policy.shell_enforce};
  }
  const Verdict& verdict = result.verdict;
  if (call.repeated) {
    return verdict;
  }
  if (verdict.allowed && has_folder_plans(visit)) {
    prepare_folders_for_write(visit, result.paths);
  }
  for (const std::string& path : result.paths) {
    try {
      if (verdict.allowed && visit.store_problem.empty() && path.ends_with(".md")) {
        prepare_for_plan_write(visit, path, verdict.rule);
      }
    } catch (const Error&) {
      break;  // A failed record never changes a verdict.
    }
  }
  if (writes_files(call) || !verdict.allowed || verdict.rule == Rule::read_only_tool) {
    const bool quotes_command =
        verdict.rule == Rule::shell_list || (verdict.rule == Rule::gate && call.kind == Kind::shell);
    log_verdict({now_ms(), visit.session.root, visit.session.id, visit.session.agent, call.name,
                 writes_files(call)         ? "write"
                 : call.kind == Kind::shell ? "shell"
                                            : "tool",
                 verdict.allowed, std::string(name_of(verdict.rule)),
                 quotes_command ? std::string(k_logged_shell_list_reason) : verdict.reason,
                 std::move(result.paths), visit.under_planner});
  }
  return std::move(result.verdict);
}

}  // namespace planguard
