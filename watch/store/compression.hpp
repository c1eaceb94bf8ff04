#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace planguard {

/// One zstd frame with a checksum. What `text` shares with `base` takes next to no room.
std::string compress(std::string_view text, std::string_view base = {});

/// Nothing if the frame is damaged, was made with another base, or holds more than `limit` bytes.
std::optional<std::string> decompress(std::string_view frame, std::string_view base, size_t limit);

}  // namespace planguard
