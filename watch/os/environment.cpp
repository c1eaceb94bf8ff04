#include "watch/os/environment.hpp"

#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>

#include "policy/base/path.hpp"
#include "watch/os/file.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it nowhere.

namespace planguard {
namespace {

std::map<std::string, std::string>* g_noted_variables = nullptr;

/// The XDG specification says to ignore a relative value.
std::string xdg_directory(const std::string& variable, std::string_view under_home) {
  const auto value = environment_variable(variable);
  return value && value->starts_with('/') ? normal_path(*value) : join_path(home_directory(), under_home);
}

}  // namespace

std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') {
    return std::nullopt;
  }
  if (g_noted_variables != nullptr) {
    g_noted_variables->emplace(name, value);
  }
  return value;
}

void note_variables_in(std::map<std::string, std::string>* noted) {
  g_noted_variables = noted;
}

void assume_surroundings(const std::string& folder, const std::map<std::string, std::string>& variables) {
  if (chdir(folder.c_str()) != 0) {
    throw system_failure("enter", folder);
  }
  static std::array<char*, 1> no_variables{};
  environ = no_variables.data();
  for (const auto& [name, value] : variables) {
    setenv(name.c_str(), value.c_str(), 1);
  }
}

std::string home_directory() {
  const auto home = environment_variable("HOME");
  if (!home || !home->starts_with('/')) {
    throw Error(ErrorCode::invalid_argument,
                "HOME is not set to an absolute path. Set it to your home folder");
  }
  return normal_path(*home);
}

std::string working_directory() {
  std::array<char, PATH_MAX> buffer{};
  if (getcwd(buffer.data(), buffer.size()) == nullptr) {
    throw system_failure("find", "the working directory");
  }
  return buffer.data();
}

std::string config_home() {
  return xdg_directory("XDG_CONFIG_HOME", ".config");
}

std::string user_policy_path() {
  return join_path(config_home(), "planguard/policy.yaml");
}

std::string data_directory() {
  return join_path(xdg_directory("XDG_DATA_HOME", ".local/share"), "planguard");
}

std::string store_path() {
  return data_directory() + "/planguard.db";
}

std::string state_directory() {
  return join_path(xdg_directory("XDG_STATE_HOME", ".local/state"), "planguard");
}

}  // namespace planguard
