#pragma once

#include <chrono>
#include <cstdint>
#include <string>

// Where the scratch layers lie between commands, and when they go.
namespace planguard {

/// A session's layers are emptied when a command leaves them larger than this, or leaves the disk nearly
/// full.
constexpr uint64_t k_max_scratch_size = uint64_t{8} << 30;
/// And removed when no command has used them for this long.
constexpr std::chrono::hours k_scratch_idle_time{24};

std::string scratch_directory();
/// Holds what lasts from one of the session's commands to the next.
std::string scratch_folder_of(const std::string& session);
/// Starts the name of the folder that takes one command's changes. It is locked for as long as that runs.
constexpr std::string_view k_scratch_run_prefix = "run-";

/// A session's folder, or a kept one within it. A kept one is removed only once no command builds on it.
void drop_scratch_folder(const std::string& folder);

/// For a session that leaves Plan. Costs one system call if it has no layers. Returns at once and never
/// throws: large ones are removed in the background.
void drop_scratch(const std::string& session) noexcept;

/// Removes, in the same way, the layers of idle sessions and what killed commands left behind.
void sweep_scratch() noexcept;

struct ScratchUsage {
  size_t sessions = 0;
  uint64_t bytes = 0;
};

ScratchUsage measure_scratch();

}  // namespace planguard
