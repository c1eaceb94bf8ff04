#include "guard/hosts/host.hpp"

#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {

ToolGroup group_of(std::span<const ToolGroup> tools, std::string_view name) {
  for (const ToolGroup& group : tools) {
    for (const std::string_view listed : split(group.names, ' ')) {
      if (listed.ends_with('*') ? name.starts_with(listed.substr(0, listed.size() - 1)) : name == listed) {
        return group;
      }
    }
  }
  return {ToolCall::Kind::other};
}

std::optional<std::string> stated_agent() {
  return environment_variable("PLANGUARD_AGENT");
}

}  // namespace planguard
