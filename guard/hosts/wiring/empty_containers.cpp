#include "guard/hosts/wiring/empty_containers.hpp"

#include "guard/hosts/wiring/json_rewrite.hpp"
#include "guard/hosts/wiring/settings.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

void note_filled(const Json& before, const Json& after, std::vector<std::string>& keys, Json& noted) {
  if ((before.is_object() || before.is_array()) && before.empty() && !after.empty()) {
    noted.push_back({{"keys", keys}, {"value", before}});
  }
  for (const auto& [key, value] : before.items()) {
    keys.push_back(key);
    note_filled(value, after[key], keys, noted);
    keys.pop_back();
  }
}

}  // namespace

bool keep_empty_containers(Changes& changes, const std::string& path, const Json& before, Json& after) {
  const std::string notes = fmt::format("{}/wiring-{}.json", state_directory(), fingerprint(path));
  Json noted = parse_settings(changes.read(notes).value_or(""), notes)["empty"];
  if (!changes.read(path)) {
    noted = Json::array();
  } else {
    std::vector<std::string> keys;
    note_filled(before, after, keys, noted);
  }
  bool was_empty = false;
  Json still_filled = Json::array();
  for (const Json& entry : noted) {
    const std::vector<std::string> keys = entry["keys"].texts();
    was_empty = was_empty || keys.empty();
    if (!value_at(after, keys).empty()) {
      still_filled.push_back(entry);
    } else if (value_at(after, keys).is_null() && !value_at(before, keys).is_null()) {
      object_at(after, {keys.begin(), keys.end() - 1})[keys.back()] = entry["value"];
    }
  }
  if (still_filled.empty()) {
    changes.remove(notes);
  } else {
    changes.write(notes, json_text({{"file", path}, {"empty", still_filled}}) + '\n');
  }
  return was_empty;
}

}  // namespace planguard
