#include "guard/app/shell/decision.hpp"

#include "guard/app/sessions/mode.hpp"
#include "guard/app/shell/confined.hpp"
#include "guard/sandbox/confine.hpp"
#include "guard/sandbox/enclosure.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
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

}  // namespace

void prepare_shell(const ShellRequest& request, const Tell& tell) {
  const ShellOwner owner = owner_of(request);
  const bool by_session = request.kind == ShellKind::by_session;
  // Without Landlock the hook has judged the command, which it saw without the host's additions.
  if (by_session && (!owner.mode.limited || !can_confine_shell())) {
    return;
  }
  ShellTerms terms = shell_terms(owner, request.kind != ShellKind::read_only);
  if (by_session && terms.confine == ShellConfinement::off) {
    return;
  }
  if (!can_confine_shell()) {
    return require_listed("this kernel has no Landlock", terms.confine, request.script);
  }
  if (by_session && !owner.doubt.empty()) {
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
  const Enclosure enclosure = enter_confinement(terms, planner, tell);
  if (must_cut && !enclosure.network_cut) {
    require_listed("this system gives no network namespace for `shell.network: false`", terms.confine,
                   request.script);
  }
}

}  // namespace planguard
