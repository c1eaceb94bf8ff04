#pragma once

#include <string>

#include "support/sandbox.hpp"

namespace planguard::test {

/// Plays a host's captured payloads to the real binary, as one session of the sandbox's project.
class HostSession {
 public:
  HostSession(Sandbox& box, std::string host, std::string id = "main");

  std::string transcript;

  /// The payload of this name in tests/fixtures/payloads/, with `changes` merged in.
  Json payload(const std::string& name, const Json& changes = Json::object()) const;
  Outcome send(const std::string& name, const Json& changes = Json::object()) const;

  /// Why the call was denied. Empty if it was not; fails the test if the reply is not in the host's format.
  std::string denial(const std::string& name, const Json& changes = Json::object()) const;
  /// Exit status 0 and no output: the host's own rules decide.
  bool passes(const std::string& name, const Json& changes = Json::object()) const;
  /// What the event adds to the model's context.
  std::string context(const std::string& name, const Json& changes = Json::object()) const;

  void append_to_transcript(const Json& record) const;
  std::string plan_file() const;

 private:
  Sandbox& m_box;
  std::string m_host;
  std::string m_id;
};

/// {"tool_input": {key: value}}
Json input(const std::string& key, const std::string& value);

}  // namespace planguard::test
