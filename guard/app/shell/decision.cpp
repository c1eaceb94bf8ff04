#include "guard/app/shell/decision.hpp"

#include "guard/app/sessions/mode.hpp"
#include "guard/app/shell/terms.hpp"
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

void check_unconfined(ShellConfinement mode, std::string_view script) {
  if (mode == ShellConfinement::require) {
    throw Error(ErrorCode::denied,
                "this kernel has no Landlock, and `shell.confine: require` refuses a shell that cannot be "
                "confined. Enable Landlock, or set `shell.confine: auto` in your user policy");
  }
  if (const auto objection = mode == ShellConfinement::off ? std::nullopt : objection_to_script(script)) {
    throw Error(
        ErrorCode::denied,
        fmt::format(
            "this kernel has no Landlock, so only plainly read-only commands may run, and {}. These may: {}",
            *objection, read_only_command_summary()));
  }
}

}  // namespace

void prepare_shell(const ShellRequest& request, const Tell& tell) {
  const ShellOwner owner = owner_of(request);
  const bool by_session = request.kind == ShellKind::by_session;
  // Without Landlock the hook has judged the command, which it saw without the host's additions.
  if (by_session && (!owner.mode.limited || !can_confine_shell())) {
    return;
  }
  ShellTerms terms = shell_terms(owner);
  if (by_session && terms.confine == ShellConfinement::off) {
    return;
  }
  if (!can_confine_shell()) {
    return check_unconfined(terms.confine, request.script);
  }
  if (by_session && !owner.doubt.empty()) {
    tell("this command runs read-only, as the session may be planning: " + owner.doubt);
  }
  if (!request.directory_report.empty()) {
    admit_new_file(terms.boundary, request.directory_report, working_directory() + '\n');
  }
  enclose(terms.boundary);
}

}  // namespace planguard
