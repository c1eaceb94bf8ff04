#pragma once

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

}  // namespace planguard
