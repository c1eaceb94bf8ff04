#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "guard/hosts/host.hpp"

namespace planguard {

/// The neutral protocol first.
std::span<const Host* const> all_hosts();

/// The values of `--host`.
std::vector<std::string> host_names();

/// Throws for an unknown name.
const Host& host_named(std::string_view name);

/// For a stored name, which may be one that this release lacks: then the neutral protocol.
const Host& host_or_neutral(std::string_view name);

const std::vector<const Installer*>& all_installers();

// For a process that is not told which host started it.

/// The session that some host names in the environment, or empty.
std::string session_in_environment();
bool has_hooks_environment();
bool is_added_by_a_host(std::string_view argument);
PrefixedScript read_prefixed_script(std::string_view script);

}  // namespace planguard
