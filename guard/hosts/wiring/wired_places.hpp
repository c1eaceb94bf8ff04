#pragma once

#include <string>
#include <vector>

// The list of the places that `init` has wired. It lies beside the store for as long as there is one, so a
// hook that cannot see it cannot see the store either.
namespace planguard {

/// Stands for the user's own settings, among the roots of projects.
constexpr const char* k_global_place = "global";

/// Set by the wiring of a host that may run its hooks in a sandbox.
constexpr const char* k_wired_variable = "PLANGUARD_WIRED";

std::string wired_places_path(const std::string& data_folder);
/// Empty if the list is damaged.
std::vector<std::string> read_wired_places();
/// With none, removes the list.
void write_wired_places(const std::vector<std::string>& places);

}  // namespace planguard
