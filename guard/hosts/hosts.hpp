#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "watch/json/json.hpp"

namespace planguard {

/// What a hook process hands back.
struct HookReply {
  std::string out;
  std::string err;
  int status = 0;
};

/// Translates between one host's hook format and guard/app/sessions/engine.hpp. It decides nothing.
struct Adapter {
  std::string_view host;
  /// May throw; the host then gets `refuse`.
  HookReply (*answer)(std::string_view host, const Json& payload);
  /// The reply that blocks a tool call and does not stop the conversation. `payload` is null if it was
  /// unreadable.
  HookReply (*refuse)(const Json& payload, const std::string& reason);
};

/// The values of `--host`.
std::vector<std::string> host_names();

/// An empty name is the neutral protocol. Throws for an unknown one.
const Adapter& adapter_for(std::string_view host);

/// The agent that the user states for a session whose host does not show it.
std::optional<std::string> stated_agent();

HookReply answer_neutral(std::string_view host, const Json& payload);
HookReply refuse_neutral(const Json& payload, const std::string& reason);
HookReply answer_claude(std::string_view host, const Json& payload);
HookReply refuse_claude(const Json& payload, const std::string& reason);
HookReply answer_codex(std::string_view host, const Json& payload);
HookReply refuse_codex(const Json& payload, const std::string& reason);
HookReply answer_gemini(std::string_view host, const Json& payload);
HookReply refuse_gemini(const Json& payload, const std::string& reason);

}  // namespace planguard
