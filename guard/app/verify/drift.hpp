#pragma once

#include "guard/app/verify/verification.hpp"
#include "watch/verify/rewind.hpp"

// Telling the person and Build of drift, when it happens.
namespace planguard {

/// For the end of a turn of `session`. One line for the person if there is drift or a failed check that they
/// have not been told of, else empty. It also leaves what Build is to hear. It answers within a hook's time,
/// and never fails.
std::string drift_line(const std::string& session) noexcept;

/// Leaves word for Build of the files that these moves put back, or brought back if they `undo` a revert.
/// `work` is from after them.
void note_revert(Database& store, const Verification& work, const std::vector<FileMove>& moves,
                 bool undo) noexcept;

}  // namespace planguard
