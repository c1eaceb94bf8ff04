#include "guard/hosts/registry/registry.hpp"

#include <algorithm>
#include <array>

#include "guard/hosts/claude/adapter.hpp"
#include "guard/hosts/codex/adapter.hpp"
#include "guard/hosts/copilot/adapter.hpp"
#include "guard/hosts/gemini/adapter.hpp"
#include "guard/hosts/opencode/adapter.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {

constexpr std::array k_hosts{&k_neutral_host, &k_opencode_host, &k_opencode_v1_host, &k_claude_host,
                             &k_codex_host,   &k_gemini_host,   &k_copilot_host};

std::span<const Host* const> all_hosts() {
  return k_hosts;
}

std::vector<std::string> host_names() {
  std::vector<std::string> names;
  for (const Host* host : all_hosts().subspan(1)) {
    names.emplace_back(host->name);
  }
  return names;
}

const std::vector<const Installer*>& all_installers() {
  static const std::vector<const Installer*> installers = [] {
    std::vector<const Installer*> all;
    for (const Host* host : all_hosts().subspan(1)) {
      all.push_back(&host->installer());
    }
    return all;
  }();
  return installers;
}

const Host& host_or_neutral(std::string_view name) {
  const auto* const found = std::ranges::find(k_hosts, name, &Host::name);
  return found == k_hosts.end() ? k_neutral_host : **found;
}

const Host& host_named(std::string_view name) {
  const Host& host = host_or_neutral(name);
  if (host.name != name) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("there is no host \"{}\". Choose one of {}", name, join(host_names(), ", ")));
  }
  return host;
}

std::string session_in_environment() {
  for (const Host* host : k_hosts) {
    if (auto id =
            host->session_variable == nullptr ? std::nullopt : environment_variable(host->session_variable)) {
      return std::move(*id);
    }
  }
  return "";
}

bool has_hooks_environment() {
  return std::ranges::any_of(k_hosts, [](const Host* host) {
    return host->hook_variable != nullptr && environment_variable(host->hook_variable);
  });
}

bool is_added_by_a_host(std::string_view argument) {
  return !argument.empty() && std::ranges::find(k_hosts, argument, &Host::added_argument) != k_hosts.end();
}

PrefixedScript read_prefixed_script(std::string_view script) {
  const auto* const host =
      std::ranges::find_if(k_hosts, [](const Host* one) { return one->read_prefixed_script != nullptr; });
  return (*host)->read_prefixed_script(script);
}

}  // namespace planguard
