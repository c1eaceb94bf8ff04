#pragma once

#include "policy/config/parse.hpp"

// yaml-cpp would be most of a hook call: under config/examples/team.yaml, a call takes 0.9 million
// instructions with the cache and 2.3 million when it has to fill it. So the tree of each policy file is kept
// beside the store, together with the bytes that it was read from. It is used only for exactly those bytes,
// and so is never stale. Deleting it is harmless.
namespace planguard {

/// `read_yaml`, from the cache if it has these bytes. Writes nothing.
YamlNode read_yaml_cached(const PolicyFile& file);

/// The same, but what had to be parsed is kept for the next call.
YamlNode read_yaml_and_cache(const PolicyFile& file);

}  // namespace planguard
