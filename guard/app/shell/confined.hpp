#pragma once

#include <optional>
#include <string>

#include "guard/app/shell/decision.hpp"
#include "guard/app/shell/terms.hpp"
#include "guard/sandbox/enclosure.hpp"
#include "guard/sandbox/scratch/run.hpp"

namespace planguard {

/// Adds the session's scratch layers to the boundary. Throws where the worktree can have none.
ScratchRun begin_scratch(ShellTerms& terms, const std::string& session, const ScriptSurvey& script = {});

/// Returns in the process that is to become the command, confined. With a `planner`, which names the layers,
/// the command can build and test: on them where the system allows, else with its tools' caches in the temp
/// folder.
Enclosure enter_confinement(ShellTerms terms, const std::optional<std::string>& planner,
                            const std::string& command, const Tell& tell);

}  // namespace planguard
