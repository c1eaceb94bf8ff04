#include "guard/hosts/shared/user_folders.hpp"

#include "policy/base/path.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

/// The folder in `variable`, else `under_home`. Hosts start a relative value at their working directory.
std::string stated_folder(const std::string& variable, std::string_view under_home) {
  const std::optional<std::string> stated = environment_variable(variable);
  if (!stated) {
    return normal_path(join_path(home_directory(), under_home));
  }
  return normal_path(stated->starts_with('/') ? *stated : join_path(working_directory(), *stated));
}

}  // namespace

std::string opencode_user_folder() {
  return join_path(config_home(), "opencode");
}

std::string claude_user_folder() {
  return stated_folder("CLAUDE_CONFIG_DIR", ".claude");
}

std::string claude_state_file() {
  return join_path(stated_folder("CLAUDE_CONFIG_DIR", "."), ".claude.json");
}

std::string codex_user_folder() {
  return stated_folder("CODEX_HOME", ".codex");
}

std::string gemini_user_folder() {
  return join_path(stated_folder("GEMINI_CLI_HOME", "."), ".gemini");
}

}  // namespace planguard
