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

}  // namespace planguard
