#include "guard/hosts/hosts.hpp"

#include <array>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {

constexpr std::array<Adapter, 6> k_adapters{{
    {"", answer_neutral, refuse_neutral},
    {"opencode", answer_neutral, refuse_neutral},
    {"opencode-v1", answer_neutral, refuse_neutral},
    {"claude", answer_claude, refuse_claude},
    {"codex", answer_codex, refuse_codex},
    {"gemini", answer_gemini, refuse_gemini},
}};

std::vector<std::string> host_names() {
  std::vector<std::string> names;
  for (const Adapter& adapter : k_adapters) {
    if (!adapter.host.empty()) {
      names.emplace_back(adapter.host);
    }
  }
  return names;
}

const Adapter& adapter_for(std::string_view host) {
  for (const Adapter& adapter : k_adapters) {
    if (adapter.host == host) {
      return adapter;
    }
  }
  throw Error(ErrorCode::invalid_argument,
              fmt::format("there is no host \"{}\". Choose one of {}", host, join(host_names(), ", ")));
}

std::optional<std::string> stated_agent() {
  return environment_variable("PLANGUARD_AGENT");
}

}  // namespace planguard
