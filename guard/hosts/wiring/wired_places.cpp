#include "guard/hosts/wiring/wired_places.hpp"

#include "guard/hosts/wiring/settings.hpp"
#include "policy/base/path.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {

std::string wired_places_path(const std::string& data_folder) {
  return join_path(data_folder, "wired.json");
}

std::vector<std::string> read_wired_places() {
  try {
    return member(read_settings(wired_places_path(data_directory())), "places").texts();
  } catch (const Error&) {
    return {};
  }
}

void write_wired_places(const std::vector<std::string>& places) {
  Changes changes;
  if (places.empty()) {
    changes.remove(wired_places_path(data_directory()));
  } else {
    make_directories(data_directory(), 0700);
    changes.write(wired_places_path(data_directory()), json_text({{"places", places}}, 2) + '\n');
  }
  changes.apply({home_directory()});
}

}  // namespace planguard
