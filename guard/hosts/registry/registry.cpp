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

}  // namespace planguard
