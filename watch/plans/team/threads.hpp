#pragma once

#include <string>
#include <vector>

#include "watch/plans/team/record.hpp"
#include "watch/store/plans.hpp"

// Comments that are made of records. The records of a thread may be taken in any order and any number of
// times, and give the same comment.
namespace planguard {

struct ThreadRecord {
  TeamRecord record;
  bool is_signed = false;
  /// Of the text that it was made on, if that has been seen here.
  int64_t version = 0;
  /// The user is making it now.
  bool is_own = false;
};

/// Adds them to the plan's comments, under the write lock. A reply waits until its comment has come. Returns
/// whether any comment changed, and adds to `problems` what was left out.
bool take_thread_records(Database& store, const Plan& plan, std::vector<ThreadRecord> records,
                         std::vector<std::string>& problems);

}  // namespace planguard
