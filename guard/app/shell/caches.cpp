#include "guard/app/shell/caches.hpp"

#include <algorithm>
#include <array>

#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/project/worktree.hpp"

namespace planguard {
namespace {

struct CachePlace {
  /// Below home.
  std::string_view usual;
  /// Moves it, if the tool has such a variable.
  std::string_view variable;
  /// The part that takes the layer, where the rest may hold projects.
  std::string_view part;
};

constexpr auto k_cache_places = std::to_array<CachePlace>({
    {".cache", "XDG_CACHE_HOME"},
    {".cargo", "CARGO_HOME"},
    {".npm", "npm_config_cache"},
    {"go", "GOPATH", "pkg"},
    {".gradle", "GRADLE_USER_HOME"},
    {".m2/repository"},
    {".ccache"},
    {".nuget/packages"},
    {".bun/install/cache"},
    {".yarn/berry"},
    {".local/share/pnpm/store"},
});

constexpr std::array<std::string_view, 4> k_logins = {"credentials.toml", "credentials", "huggingface/token",
                                                      "huggingface/stored_tokens"};

std::string stated_place(std::string_view variable) {
  const std::string value = variable.empty() ? "" : environment_variable(std::string(variable)).value_or("");
  return value.starts_with('/') ? normal_path(value) : "";
}

/// Free of links. Empty if there is no such folder.
std::string existing_folder(const std::string& path) {
  return is_directory(path) ? real_path(path) : "";
}

/// Empty if no temp folder is writable.
std::string spare_folder(const Boundary& boundary, const std::string& top) {
  const std::string own = private_folder_in(boundary.temp);
  return own.empty() ? "" : fmt::format("{}/tools-{}", own, fingerprint(top));
}

bool holds_guarded(const Boundary& boundary, const std::string& folder) {
  const auto within = [&](const std::string& path) { return is_within(path, folder); };
  return within(home_directory()) || std::ranges::any_of(boundary.projects, within) ||
         std::ranges::any_of(boundary.sealed, within);
}

bool names_maven_repository(const std::string& settings) {
  try {
    return contains(read_file(settings, k_mebibyte).value_or(""), "<localRepository>");
  } catch (const Error&) {
    return true;
  }
}

}  // namespace

ToolCaches find_tool_caches(const Boundary& boundary, const std::string& top) {
  ToolCaches caches;
  const std::string spare = spare_folder(boundary, top);
  for (const CachePlace& place : k_cache_places) {
    const std::string stated = stated_place(place.variable);
    const std::string base = stated.empty() ? join_path(home_directory(), place.usual) : stated;
    const std::string folder = existing_folder(normal_path(join_path(base, place.part)));
    const auto overlaps = [&](const std::string& other) {
      return is_within(folder, other) || is_within(other, folder);
    };
    if (folder.empty() || holds_guarded(boundary, folder)) {
      if (!place.variable.empty() && !spare.empty() && !boundary.is_writable(base) &&
          !boundary.is_guarded(base)) {
        caches.redirected[std::string(place.variable)] = join_path(spare, place.usual);
      }
    } else if (!boundary.is_writable(folder) && !boundary.is_guarded(folder) &&
               std::ranges::none_of(caches.to_layer, overlaps)) {
      caches.to_layer.push_back(folder);
      for (const std::string_view login : k_logins) {
        caches.logins.push_back(join_path(folder, login));
      }
    }
  }
  return caches;
}

Variables redirect_tools(const Boundary& boundary, const std::string& top) {
  Variables variables;
  const std::string spare = spare_folder(boundary, top);
  if (spare.empty()) {
    return variables;
  }
  make_directories(spare);  // Coverage does not make its file's folder in every version.
  const auto redirect = [&](const std::string& variable, const std::string& usual) {
    const std::string stated = stated_place(variable);
    if (!boundary.is_writable(stated.empty() ? usual : stated)) {
      variables[variable] = join_path(spare, lowercase(variable));
    }
  };
  const std::string home = home_directory();
  // Not XDG_CACHE_HOME, which would hide what tools only read there, such as browsers and models.
  for (const char* variable : {"GOCACHE", "UV_CACHE_DIR", "PIP_CACHE_DIR", "CCACHE_DIR"}) {
    redirect(variable, join_path(home, ".cache"));
  }
  redirect("npm_config_cache", join_path(home, ".npm"));
  redirect("CARGO_TARGET_DIR", join_path(top, "target"));
  redirect("MYPY_CACHE_DIR", join_path(top, ".mypy_cache"));
  redirect("RUFF_CACHE_DIR", join_path(top, ".ruff_cache"));
  redirect("COVERAGE_FILE", join_path(top, ".coverage"));
  // These hold what was installed, which can be read where it is.
  for (const auto& [variable, usual] :
       {std::pair("CARGO_HOME", join_path(home, ".cargo")), std::pair("GOPATH", join_path(home, "go")),
        std::pair("UV_PROJECT_ENVIRONMENT", join_path(top, ".venv"))}) {
    if (!environment_variable(variable) && !path_exists(usual)) {
      redirect(variable, usual);
    }
  }
  variables["PYTEST_ADDOPTS"] = fmt::format("-o cache_dir={} {}", shell_quoted(join_path(spare, "pytest")),
                                            environment_variable("PYTEST_ADDOPTS").value_or(""));
  return variables;
}

Variables redirect_settings(const Boundary& boundary, const std::string& top) {
  Variables variables;
  const std::string spare = spare_folder(boundary, top);
  if (spare.empty()) {
    return variables;
  }
  // Even `git status` has LFS store each changed file.
  if (const auto worktree = worktree_at(top);
      worktree && is_directory(join_path(worktree->common_dir, "lfs"))) {
    const int64_t count = parse_integer(environment_variable("GIT_CONFIG_COUNT").value_or("0")).value_or(0);
    variables["GIT_CONFIG_COUNT"] = std::to_string(count + 1);
    variables[fmt::format("GIT_CONFIG_KEY_{}", count)] = "lfs.storage";
    variables[fmt::format("GIT_CONFIG_VALUE_{}", count)] = join_path(spare, "lfs");
  }
  if (!boundary.is_writable(config_home()) && !environment_variable("CHROME_CONFIG_HOME")) {
    variables["CHROME_CONFIG_HOME"] = join_path(spare, "chromium");
  }
  // Maven has no variable for its repository, and this option would override one that its settings name.
  if (const std::string maven = join_path(home_directory(), ".m2");
      !path_exists(maven + "/repository") && !boundary.is_writable(maven) && !contains(spare, " ") &&
      !names_maven_repository(maven + "/settings.xml")) {
    variables["MAVEN_OPTS"] =
        fmt::format("-Dmaven.repo.local={}/maven {}", spare, environment_variable("MAVEN_OPTS").value_or(""));
  }
  return variables;
}

}  // namespace planguard
