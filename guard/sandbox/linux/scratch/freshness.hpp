#pragma once

#include <string>

// What a layer keeps hides the real files of the same names. When those change, they must show again.
namespace planguard {

/// Records the state of the real entries that `kept` covers: the nearest to the top, up to a limit, so that
/// checking them costs little whatever the project's size.
void note_covered_entries(const std::string& kept, const std::string& real);

/// If one of those has changed, removes from `kept` all that covers something newer, or something now gone.
void uncover_changes(const std::string& kept, const std::string& real);

}  // namespace planguard
