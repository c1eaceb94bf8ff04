#include "guard/hosts/shared/stated_folder.hpp"

#include "policy/base/path.hpp"
#include "watch/os/environment.hpp"

namespace planguard {

std::string stated_folder(const std::string& variable, std::string_view under_home) {
  const std::optional<std::string> stated = environment_variable(variable);
  if (!stated) {
    return normal_path(join_path(home_directory(), under_home));
  }
  return normal_path(stated->starts_with('/') ? *stated : join_path(working_directory(), *stated));
}

}  // namespace planguard
