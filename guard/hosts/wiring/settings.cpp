#include "guard/hosts/wiring/settings.hpp"

#include "guard/hosts/wiring/empty_containers.hpp"
#include "guard/hosts/wiring/json_rewrite.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

Json* find_at(Json& settings, const std::vector<std::string>& keys) {
  Json* value = &settings;
  for (const std::string& key : keys) {
    if (!value->contains(key)) {
      return nullptr;
    }
    value = &(*value)[key];
  }
  return value;
}

std::vector<std::string> parent_keys(const std::vector<std::string>& keys) {
  return {keys.begin(), keys.end() - 1};
}

Json& container_at(Json& settings, const std::vector<std::string>& keys, const Json& empty) {
  if (keys.empty()) {
    return settings;
  }
  Json& value = object_at(settings, parent_keys(keys))[keys.back()];
  if (value.is_null()) {
    value = empty;
  }
  if (value.value().index() != empty.value().index()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("\"{}\" must be {}. Correct it, then run the command again.", join(keys, "."),
                            empty.is_array() ? "a list" : "an object"));
  }
  return value;
}

}  // namespace

Json read_settings(const std::string& path) {
  return parse_settings(Changes().read(path).value_or(""), path);
}

void edit_settings(Changes& changes, const std::string& path, const std::function<void(Json&)>& edit) {
  const std::string before = changes.read(path).value_or("");
  const Json unedited = parse_settings(before, path);
  Json settings = unedited;
  bool was_empty = false;
  try {
    edit(settings);
    was_empty = keep_empty_containers(changes, path, unedited, settings);
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("{}: {}", path, error.what()));
  }
  std::string after = rewrite_settings(before, settings, path);
  if (after == before) {
    return;
  }
  if (trim(after) == "{}" && !was_empty && follow_links(path).file_links.empty()) {
    changes.remove(path);
  } else {
    changes.write(path, std::move(after));
  }
}

const Json& value_at(const Json& settings, const std::vector<std::string>& keys) {
  const Json* value = &settings;
  for (const std::string& key : keys) {
    value = &member(*value, key);
  }
  return *value;
}

Json& object_at(Json& settings, const std::vector<std::string>& keys) {
  return container_at(settings, keys, Json::object());
}

Json& list_at(Json& settings, const std::vector<std::string>& keys) {
  return container_at(settings, keys, Json::array());
}

void erase_at(Json& settings, const std::vector<std::string>& keys) {
  if (keys.empty() || find_at(settings, keys) == nullptr) {
    return;
  }
  Json& parent = object_at(settings, parent_keys(keys));
  parent.erase(keys.back());
  if (parent.empty()) {
    erase_at(settings, parent_keys(keys));
  }
}

void erase_items_at(Json& settings, const std::vector<std::string>& keys,
                    const std::function<bool(const Json&)>& matches) {
  Json* list = find_at(settings, keys);
  if (list != nullptr && list->is_array() && std::erase_if(list->elements(), matches) > 0 && list->empty()) {
    erase_at(settings, keys);
  }
}

}  // namespace planguard
