#include "guard/sandbox/confine.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include "guard/sandbox/linux/enclosure.hpp"
#include "guard/sandbox/linux/landlock.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

constexpr int k_trial_failed = 100;

/// Confinement cannot be undone, so a child tries it.
std::optional<MetadataGuard> try_enclosing(const Boundary& boundary) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      _exit(static_cast<int>(enclose(boundary)));
    } catch (const std::exception&) {
      _exit(k_trial_failed);
    }
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status) ||
      WEXITSTATUS(status) == k_trial_failed) {
    return std::nullopt;
  }
  return static_cast<MetadataGuard>(WEXITSTATUS(status));
}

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

bool can_confine_shell() {
  return landlock_abi() > 0;
}

bool inside_confined_shell() {
  return environment_variable(k_confined_variable).has_value();
}

void refuse_if_confined(std::string_view command) {
  if (inside_confined_shell()) {
    throw Error(ErrorCode::denied, fmt::format("`planguard {}` changes things, and a planning agent's shell "
                                               "is read-only. The user can run it in a terminal of their own",
                                               command));
  }
}

ConfinementReport describe_confinement() {
  Boundary boundary = draw_boundary({});
  if (boundary.mode == ShellConfinement::off) {
    return {.summary = "a planning agent's shell is not confined, since shell.confine is off"};
  }
  if (!can_confine_shell()) {
    return {.summary = fmt::format("this kernel has no Landlock, so a planning agent {}. Linux 5.13 or later "
                                   "with Landlock enabled confines any command",
                                   boundary.mode == ShellConfinement::require
                                       ? "gets no shell (shell.confine is require)"
                                       : "may run only a short list of read-only commands")};
  }
  const auto guard = try_enclosing(boundary);
  if (!guard) {
    return {.summary =
                "confinement fails here, so a planning agent's commands are refused. `planguard exec -- "
                "true` shows why"};
  }
  return {.confined = true,
          .summary = fmt::format("a planning agent's shell is confined by Landlock (ABI {}) and {}",
                                 landlock_abi(), in_words(*guard)),
          .warnings = std::move(boundary.warnings)};
}

}  // namespace planguard
