#include "guard/app/shell/decision.hpp"

#include "guard/app/sessions/shell_limits.hpp"
#include "guard/app/shell/confined.hpp"
#include "guard/app/shell/enforcer.hpp"
#include "guard/app/shell/plan_writes.hpp"
#include "guard/sandbox/confine.hpp"
#include "guard/sandbox/enclosure.hpp"
#include "guard/sandbox/keeper.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/shell/hints.hpp"
#include "policy/shell/read_only_commands.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

/// Not knowing is not "no": where the store cannot tell, the session counts as limited.
ShellOwner owner_of(const ShellRequest& request) {
  ShellOwner owner{.folder = request.folder};
  try {
    if (!request.session.empty()) {
      owner.mode = session_mode(request.session).value_or(SessionMode{});
    }
  } catch (const Error& error) {
    owner.mode.limited = true;
    owner.doubt = error.what();
  }
  return owner;
}

/// `lack` is why the command cannot have the limits that it should.
void require_listed(std::string_view lack, ShellConfinement mode, std::string_view script) {
  if (mode == ShellConfinement::require) {
    throw Error(
        ErrorCode::denied,
        fmt::format("{}, and `shell.confine: require` refuses a shell that cannot be confined. Enable "
                    "it, or set `shell.confine: auto` in your user policy",
                    lack));
  }
  if (const auto objection = mode == ShellConfinement::off ? std::nullopt : objection_to_script(script)) {
    throw Error(ErrorCode::denied,
                fmt::format("{}, so only plainly read-only commands may run, and {}. These may: {}", lack,
                            *objection, read_only_command_summary()));
  }
}

/// A subagent shares its session's layers, and commands of no session share their worktree's.
std::string layers_name(const ShellRequest& request, const ShellOwner& owner, const ShellTerms& terms) {
  return !owner.mode.top.empty() ? owner.mode.top : !request.session.empty() ? request.session : terms.top;
}

void confine(const ShellRequest& request, const ShellOwner& owner, const Tell& tell) {
  const bool by_session = request.kind == ShellKind::by_session;
  // Without Landlock the hook has judged the command, which it saw without the host's additions.
  if (by_session && !can_confine_shell()) {
    return;
  }
  ShellTerms terms = shell_terms(owner, request.kind != ShellKind::read_only);
  if (by_session && terms.confine == ShellConfinement::off) {
    return;
  }
  if (!can_confine_shell()) {
    return require_listed("this kernel has no Landlock", terms.confine, request.script);
  }
  if ((by_session || request.kind == ShellKind::enforced) && !owner.doubt.empty()) {
    tell("this command runs read-only, as the session may be planning: " + owner.doubt);
  }
  if (!request.directory_report.empty()) {
    admit_new_file(terms.boundary, request.directory_report, working_directory() + '\n');
  }
  // Where no network can be cut, the hook has held a session's command against the list.
  const bool must_cut =
      terms.boundary.cuts_network && terms.knows_policy && (!by_session || can_cut_network());
  const auto planner =
      request.kind == ShellKind::read_only ? std::nullopt : std::optional(layers_name(request, owner, terms));
  open_plan_to_shell(terms, owner, request.session);
  const Enclosure enclosure = enter_confinement(
      terms, planner, request.agents_part.empty() ? request.script : request.agents_part, tell);
  if (must_cut && !enclosure.network_cut) {
    require_listed("this system gives no network namespace for `shell.network: false`", terms.confine,
                   request.script);
  }
}

void enforce(const ShellRequest& request, const SessionMode& mode, const Project& project,
             const Writer& writer, const Tell& tell) {
  Enforcer enforcer(project, writer, request.session, mode.host, tell);
  HintFinder hints;
  const auto conclude = [&](const Ending& ending) {
    enforcer.settle(ending.children_remain);
    if (const auto hint = hints.enforced_hint(ending.status)) {
      tell(*hint);
    }
  };
  const int error = continue_under_keeper(
      {.overhear = [&](Outlet stream, auto text) { hints.hear(text, stream == Outlet::errors); },
       .permits = [&](const HeldChange& change) { return enforcer.permits(change); },
       .on_end = conclude,
       .on_last_child = [&] { enforcer.settle(false); }});
  if (error == 0) {
    return;
  }
  const std::string problem = "the path rules cannot bind this command, as " + obstacle_in_words(error);
  // A session's Build keeps its shell, as it would without the setting.
  if (request.session.empty()) {
    throw Error(ErrorCode::denied, problem);
  }
  tell(problem);
}

std::string root_for(const ShellOwner& owner) {
  return is_directory(owner.mode.root)
             ? owner.mode.root
             : find_project_root(owner.folder.starts_with('/') ? owner.folder : working_directory());
}

/// The hook tells of a broken policy, and leaves Build its shell to work with meanwhile.
std::optional<Project> project_if_enforcing(const ShellOwner& owner) {
  try {
    Project project = load_project(root_for(owner));
    return project.policy.shell_enforce ? std::optional(std::move(project)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

void prepare_shell(const ShellRequest& request, const Tell& tell) {
  const ShellOwner owner = owner_of(request);
  if (owner.mode.limited || request.kind == ShellKind::read_only || request.kind == ShellKind::planner) {
    return confine(request, owner, tell);
  }
  const std::optional<Project> project =
      request.kind == ShellKind::enforced ? load_project(root_for(owner)) : project_if_enforcing(owner);
  if (!project) {
    return;
  }
  const std::string& agent = request.agent.empty() ? owner.mode.agent : request.agent;
  Writer writer{.agent = agent.empty() ? "build" : lowercase(agent), .plan_file = owner.mode.plan_file};
  if (project->policy.is_planning_agent(writer.agent)) {
    return confine(request, owner, tell);
  }
  if (owner.mode.scope) {
    writer.scope =
        std::make_shared<WriteScope>(*owner.mode.scope, owner.mode.plan_file, project->root, project->home);
  }
  enforce(request, owner.mode, *project, writer, tell);
}

}  // namespace planguard
