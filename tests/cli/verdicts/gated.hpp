#pragma once

#include <fmt/core.h>

#include "support/sandbox.hpp"

namespace planguard::test {

/// Session "a" has written a plan.
struct Gated : Sandbox {
  std::string plan;

  explicit Gated(const std::string& gate = "planned", const std::string& require = "approved") {
    project_policy(
        fmt::format("plans: {{directory: docs/plans}}\nhandoff: {{require: {}, gate: {}}}\n", require, gate));
    plan = plan_file("a");
    write(plan, "# Cache\n\n- [ ] Add the cache\n");
  }

  Json call(const std::string& session, const std::string& tool, const Json& input,
            const Json& more = {}) const {
    Json payload =
        request("tool", session, "build", {{"tool", tool}, {"input", input}, {"can_confine", true}});
    merge_patch(payload, more.is_null() ? Json::object() : more);
    return hook(payload).json();
  }
  std::string rule(const std::string& session = "a", const std::string& file = "src/a.c",
                   const Json& more = {}) const {
    return call(session, "write", {{"path", file}}, more)["rule"].text();
  }
  std::string told() const { return context("a", "build")["context"].text(); }
  std::string type(const std::string& text, const std::string& session = "a") const {
    return hook(request("command", session, "build", {{"text", text}})).json()["message"].text();
  }
  /// A prompt that starts a turn.
  Json prompt(const std::string& session, const std::string& text, const std::string& agent = "build") const {
    return hook(request("context", session, agent, {{"prompt", text}, {"turn", text}})).json();
  }
  void approve() const { json({"plans", "approve", "--session", "a"}); }
};

}  // namespace planguard::test
