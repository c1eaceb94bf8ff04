#pragma once

#include <cstdint>
#include <string>

// How often a session has been allowed to write its plan since its last context. It is a file of one byte for
// each beside the store, because a transaction would nearly double the cost of that call.
namespace planguard {

void count_own_edit(const std::string& session);

/// Starts the count afresh.
int64_t take_own_edits(const std::string& session);

}  // namespace planguard
