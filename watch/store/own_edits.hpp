#pragma once

#include <cstdint>
#include <string>

// How often a session has been allowed to write its plan since its last context. It is a file of one byte for
// each beside the store, because a transaction would nearly double the cost of that call.
namespace planguard {

void count_own_edits(const std::string& session, int64_t edits = 1);
int64_t own_edits_of(const std::string& session);
/// Empties the count in one step, so that a write which is counted meanwhile is left for the next taker.
int64_t take_own_edits(const std::string& session);

}  // namespace planguard
