#pragma once

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {

/// Runs planguard as a person does: all three streams are a terminal, whose text is returned as `out`.
inline Outcome run_at_terminal(const Sandbox& box, const std::vector<std::string>& arguments) {
  std::vector<std::string> argv{
      "python3", "-c", "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))",
      binary_path()};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  Outcome outcome = box.spawn(argv).wait();
  outcome.out = replace_all(outcome.out, "\r\n", "\n");
  return outcome;
}

/// The result of one of the agent's tools; a refusal is its `error`.
inline Json call_as(const Sandbox& box, const std::string& session, const std::string& tool,
                    const Json& input = Json::object()) {
  const Json message = {{"jsonrpc", "2.0"},
                        {"id", 1},
                        {"method", "tools/call"},
                        {"params", {{"name", tool}, {"arguments", input}}}};
  const Json result = box.run({"mcp", "--session", session}, json_text(message)).json()["result"];
  const std::string& text = result["content"][0]["text"].text();
  return result["isError"] == true ? Json{{"error", text}} : parse_json(text, "the result");
}

}  // namespace planguard::test
