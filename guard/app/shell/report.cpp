#include "guard/app/shell/report.hpp"

#include "guard/app/shell/terms.hpp"
#include "guard/sandbox/enclosure.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

std::string_view in_words(MetadataGuard guard) {
  switch (guard) {
    case MetadataGuard::mounts:
      return "read-only mounts";
    case MetadataGuard::supervisor:
      return "a seccomp supervisor, as this system gives no mount namespace";
    case MetadataGuard::filter:
      break;
  }
  return "a seccomp filter, which refuses chmod on temp files too and misses times set through an open file";
}

}  // namespace

ConfinementReport describe_confinement() {
  ShellTerms terms = shell_terms({});
  if (terms.confine == ShellConfinement::off) {
    return {.summary = "a planning agent's shell is not confined, since shell.confine is off"};
  }
  if (!can_confine_shell()) {
    return {.summary = fmt::format("this kernel has no Landlock, so a planning agent {}. Linux 5.13 or later "
                                   "with Landlock enabled confines any command",
                                   terms.confine == ShellConfinement::require
                                       ? "gets no shell (shell.confine is require)"
                                       : "may run only a short list of read-only commands")};
  }
  const auto guard = try_enclosing(terms.boundary);
  if (!guard) {
    return {.summary =
                "confinement fails here, so a planning agent's commands are refused. `planguard exec -- "
                "true` shows why"};
  }
  return {.confined = true,
          .summary = fmt::format("a planning agent's shell is confined by Landlock (ABI {}) and {}",
                                 landlock_abi(), in_words(*guard)),
          .warnings = std::move(terms.boundary.warnings)};
}

}  // namespace planguard
