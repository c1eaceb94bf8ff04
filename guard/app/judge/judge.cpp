#include "guard/app/judge/judge.hpp"

#include "guard/app/judge/write_judge.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/rules/tool_rules.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/record.hpp"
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
/// the stored mode, so neither is trusted without the store.
Verdict judge_planners_call(const Visit& visit, const ToolCall& call) {
  const bool sound = visit.project && visit.store;
  if (call.kind == Kind::delegate) {
    return visit.store ? Verdict{true, Rule::subagent, "The subagent plans too."}
                       : refusal_while_broken(visit);
  }
  const Policy defaults;
  const Policy& policy = visit.project ? visit.project->policy : defaults;
  const bool confinable =
      sound && call.can_confine && !call.remote && call.kind == Kind::shell && can_confine_shell();
  const Verdict verdict = call.kind == Kind::shell
                              ? judge_planners_shell(policy, visit.writer(), call.text, confinable)
                              : judge_planners_tool(policy, visit.writer(), call.name);
  return verdict.allowed || sound ? verdict : refusal_while_broken(visit);
}

WriteVerdict judge_file_call(Visit& visit, const Caller& caller, const ToolCall& call) {
  const std::string& base = call.base.empty() ? caller.cwd : call.base;
  if (!visit.project || (visit.planning && !visit.store)) {
    return {refusal_while_broken(visit), named_paths(call, base)};
  }
  const WriteJudge judge(visit, caller.host);
  if (call.remote && visit.planning) {
    return judge.refuse(Rule::remote, "Plan mode cannot change files on another machine.");
  }
  return call.kind == Kind::patch ? judge.judge_patch(call.text, call.dialects, base)
                                  : judge.judge_path(call.path, base, call.tilde);
}

/// Saves the text that an allowed write is about to replace, in case no watcher has.
void prepare_for_plan_write(Visit& visit, const std::string& opened) {
  const std::string path = follow_links(opened, visit.project->root).real;
  const bool is_own = path == visit.top().plan_path;
  if (is_own ||
      (is_within(path, visit.project->policy.plans_directory) && is_plan_file_name(file_name_of(path)))) {
    record_plan(*visit.store, path);
  }
  if (is_own && visit.top().phase == Phase::handed_off) {
    expect_own_edit(*visit.store, visit.top().id);
  }
}

}  // namespace

Verdict judge_and_log(Visit& visit, const Caller& caller, const ToolCall& call) {
  if (call.kind == Kind::harmless) {
    return {true, Rule::harmless, "This tool changes no files."};
  }
  if (!writes_files(call) && !visit.planning) {
    return {true, Rule::unrestricted, "Only a planning agent's shell and tools are restrained."};
  }
  WriteVerdict result = writes_files(call) ? judge_file_call(visit, caller, call)
                                           : WriteVerdict{judge_planners_call(visit, call)};
  const Verdict& verdict = result.verdict;
  if (call.repeated) {
    return verdict;
  }
  for (const std::string& path : result.paths) {
    try {
      if (verdict.allowed && visit.store && path.ends_with(".md")) {
        prepare_for_plan_write(visit, path);
      }
    } catch (const Error&) {
      break;  // A failed record never changes a verdict.
    }
  }
  if (writes_files(call) || !verdict.allowed || verdict.rule == Rule::read_only_tool) {
    const bool quotes_command = verdict.rule == Rule::shell_list;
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
