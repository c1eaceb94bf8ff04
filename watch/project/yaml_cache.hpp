#pragma once

#include "policy/config/parse.hpp"

// yaml-cpp takes 2,400 instructions for each byte, which would be most of a hook call. So the tree of each
// policy file is kept beside the store, together with the bytes that it was read from. It is used only for
// exactly those bytes, and so is never stale. Deleting it is harmless.
namespace planguard {

/// `read_yaml`, from the cache if it has these bytes. Writes nothing.
YamlNode read_yaml_cached(const PolicyFile& file);

/// The same, but what had to be parsed is kept for the next call.
YamlNode read_yaml_and_cache(const PolicyFile& file);

}  // namespace planguard
