#pragma once

#include <map>
#include <optional>
#include <string>

// Where things are on this machine. Every path is absolute.
namespace planguard {

/// Nothing if it is unset or empty.
std::optional<std::string> environment_variable(const std::string& name);

std::string home_directory();
std::string working_directory();
/// The running binary, free of links. After an upgrade, the new one is there.
std::string own_executable();
/// `own_executable`, or if that was removed, any other way to start this program again.
std::string runnable_self();

/// $XDG_CONFIG_HOME, or its default.
std::string config_home();
std::string user_policy_path();
/// The folder of the store and the verdict log.
std::string data_directory();
std::string store_path();
/// The folder of the watcher's log.
std::string state_directory();

/// From now on, `environment_variable` notes there each one that it finds. Null ends that.
void note_variables_in(std::map<std::string, std::string>* noted);
/// Makes the process look as if it had been started in that folder, with only these variables.
void assume_surroundings(const std::string& folder, const std::map<std::string, std::string>& variables);

}  // namespace planguard
