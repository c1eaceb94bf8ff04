#include "guard/app/shell/report.hpp"

#include <cstring>

#include "guard/app/shell/confined.hpp"
#include "guard/sandbox/confine.hpp"
#include "guard/sandbox/held_change.hpp"
#include "guard/sandbox/scratch/layers.hpp"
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

std::string size_of_layers() {
  const ScratchUsage usage = measure_scratch();
  return fmt::format("the scratch layers of {} session{} take {:.1f} MiB in {}", usage.sessions,
                     usage.sessions == 1 ? "" : "s", static_cast<double>(usage.bytes) / (1 << 20),
                     scratch_directory());
}

/// Tries the layers too, and gives the reason in `obstacle` if they are wanted and fail.
Enclosure try_planners_shell(ShellTerms& terms, std::string& obstacle) {
  constexpr const char* k_trial_session = "planguard doctor";
  std::optional<ScratchRun> run;
  try {
    if (terms.scratch) {
      run = begin_scratch(terms, k_trial_session);
    }
  } catch (const Error& error) {
    obstacle = error.what();
  }
  const Enclosure enclosure = try_enclosing(terms.boundary);
  if (run) {
    run->settle(false);
    drop_scratch(k_trial_session);
  }
  if (run && !enclosure.layered) {
    obstacle = enclosure.layer_error == 0
                   ? "this system gives no user namespace"
                   : fmt::format(
                         "overlayfs cannot be mounted on {} ({}); another mount may lie within it, or {} "
                         "may be on an overlay itself",
                         terms.top, std::strerror(enclosure.layer_error), scratch_directory());
  }
  return enclosure;
}

ConfinementReport describe_planners_shell(ShellTerms terms) {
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
  sweep_scratch();
  std::string obstacle;
  const Enclosure enclosure = try_planners_shell(terms, obstacle);
  if (!enclosure.complete) {
    return {.summary =
                "confinement fails here, so a planning agent's commands are refused. `planguard exec -- "
                "true` shows why"};
  }
  ConfinementReport report{
      .confined = true,
      .summary = fmt::format("a planning agent's shell is confined by Landlock (ABI {}) and {}",
                             landlock_abi(), in_words(enclosure.guard)),
      .warnings = std::move(terms.boundary.warnings)};
  if (enclosure.layered) {
    report.notes.push_back("it builds and tests on a throwaway layer; " + size_of_layers());
  } else if (!obstacle.empty()) {
    report.warnings.push_back(
        fmt::format("it has no scratch layer, as {}. The project is read-only, and the common tools' caches "
                    "go to the temp "
                    "folder. `shell.scratch: false` accepts that",
                    obstacle));
  }
  if (enclosure.network_cut) {
    report.notes.emplace_back("it has a loopback of its own and no other network");
  } else if (terms.boundary.cuts_network && terms.knows_policy) {
    report.warnings.emplace_back(
        "`shell.network: false` needs a network namespace, which this system does not give, so a planning "
        "agent may run only a short list of read-only commands");
  }
  return report;
}

}  // namespace

ConfinementReport describe_confinement() {
  const ShellTerms terms = shell_terms({}, true);
  ConfinementReport report = describe_planners_shell(terms);
  if (!terms.enforce) {
    return report;
  }
  if (const int error = try_holding_changes(); error != 0) {
    report.warnings.push_back("`shell.enforce` cannot take effect, as " + obstacle_in_words(error));
  } else {
    report.notes.emplace_back(
        "the path rules bind Build's shell wherever a host lets planguard wrap it; Gemini CLI does not");
  }
  return report;
}

}  // namespace planguard
