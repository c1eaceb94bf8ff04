#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/app/sessions/visit.hpp"

// Where plans are folders, a session plans by writing one, in whatever mode: spec-kit, OpenSpec and Kiro's
// prompts run as ordinary commands. A subagent's writes count for its topmost ancestor.
namespace planguard {

/// The policy says so, and the store takes changes.
bool has_folder_plans(const Visit& visit);

/// Before an allowed write: gives the session the folder that it starts or goes on with, and saves the texts
/// that are about to be replaced. A failure changes no verdict.
void prepare_folders_for_write(Visit& visit, const std::vector<std::string>& paths);

/// The same before a shell command, whose writes no hook will see.
void prepare_folders_for_command(Visit& visit, std::string_view script);
/// At a later call: gives the session the new folder that its last command made.
void take_folder_made_by_shell(Visit& visit);

}  // namespace planguard
