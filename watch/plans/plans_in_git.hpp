#pragma once

#include <optional>
#include <string>

#include "watch/project/git.hpp"

namespace planguard {

/// What `read_plan_text` would give in a checkout of `revision`, and with the same errors. `path` is the
/// plan's, from the worktree's top.
std::optional<std::string> plan_text_at(const Git& git, const std::string& revision, const std::string& path);

/// It is a folder, or one of superpowers' plans. A repository may hold years of these before planguard comes.
bool is_workflow_plan(std::string_view plan);

/// When a plan was last committed, in epoch milliseconds. Nothing if it has changed since, or git does not
/// say at once. A checkout gives every file the time of today.
std::optional<int64_t> time_of_last_commit(const std::string& plan);

/// A file that counts in a plan's folder and that git would leave out of a commit; or empty.
std::string ignored_file_in(const std::string& folder);
/// False too without git.
bool has_tracked_files(const std::string& folder);

}  // namespace planguard
