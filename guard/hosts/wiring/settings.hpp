#pragma once

#include <functional>
#include <string>
#include <vector>

#include "guard/hosts/wiring/changes.hpp"
#include "watch/json/json.hpp"

// A host's JSON or JSONC settings file.
namespace planguard {

/// An empty object if the file is absent. Throws, with the line and column, if it is not valid.
Json read_settings(const std::string& path);

/// Plans the smallest change of the file's text that has the effect of `edit` on its value. A file that the
/// edit leaves with no setting and no comment is deleted, unless that is how the user had it.
void edit_settings(Changes& changes, const std::string& path, const std::function<void(Json&)>& edit);

/// Null if there is nothing under `keys`.
const Json& value_at(const Json& settings, const std::vector<std::string>& keys);

/// The object or list under `keys`, made if it is absent. Throws if the user has something else there.
Json& object_at(Json& settings, const std::vector<std::string>& keys);
Json& list_at(Json& settings, const std::vector<std::string>& keys);

/// Erases the member under `keys`, if there is one, and then each object above it that this leaves empty.
void erase_at(Json& settings, const std::vector<std::string>& keys);
/// Erases the matching items of the list under `keys`, and, as `erase_at`, the list if this leaves it empty.
void erase_items_at(Json& settings, const std::vector<std::string>& keys,
                    const std::function<bool(const Json&)>& matches);

}  // namespace planguard
