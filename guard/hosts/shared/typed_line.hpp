#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace planguard {

/// For a host whose hooks see no slash command of ours, so that a person types "planguard approve". A line
/// that goes on like a sentence, as in "planguard review is slow", is meant for the model.
std::optional<std::string> typed_line(std::string_view prompt);

}  // namespace planguard
