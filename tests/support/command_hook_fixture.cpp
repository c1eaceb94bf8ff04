#include "support/command_hook_fixture.hpp"

#include <catch2/catch.hpp>

#include "policy/base/text.hpp"

namespace planguard::test {

HostSession::HostSession(Sandbox& box, std::string host, std::string id)
    : transcript(fmt::format("{}/{}.jsonl", box.base, id)),
      m_box(box),
      m_host(std::move(host)),
      m_id(std::move(id)) {}

Json HostSession::payload(const std::string& name, const Json& changes) const {
  const std::string captured =
      m_box.read(source_path(fmt::format("tests/fixtures/payloads/{}/{}.json", m_host, name)));
  Json document = parse_json(replace_all(captured, "/home/user", m_box.home), name);
  if (document.contains("session_id")) {
    document.update({{"session_id", m_id}, {"transcript_path", transcript}});
  }
  merge_patch(document, changes);
  return document;
}

Outcome HostSession::send(const std::string& name, const Json& changes) const {
  return m_box.run({"hook", "--host", m_host}, json_text(payload(name, changes)));
}

std::string HostSession::denial(const std::string& name, const Json& changes) const {
  const Outcome outcome = send(name, changes);
  REQUIRE(outcome.status == 0);
  if (!contains(outcome.out, "\"deny\"")) {
    return "";
  }
  const Json reply = outcome.json();
  if (m_host == "gemini") {
    REQUIRE(reply == Json{{"decision", "deny"}, {"reason", text_member(reply, "reason")}});
    return text_member(reply, "reason");
  }
  std::string reason = text_member(member(reply, "hookSpecificOutput"), "permissionDecisionReason");
  const Json output = {
      {"hookEventName", "PreToolUse"}, {"permissionDecision", "deny"}, {"permissionDecisionReason", reason}};
  REQUIRE(reply == Json{{"hookSpecificOutput", output}});
  return reason;
}

bool HostSession::passes(const std::string& name, const Json& changes) const {
  const Outcome outcome = send(name, changes);
  UNSCOPED_INFO(outcome.out << outcome.err);
  return outcome.status == 0 && outcome.out.empty() && outcome.err.empty();
}

std::string HostSession::context(const std::string& name, const Json& changes) const {
  const Outcome outcome = send(name, changes);
  REQUIRE(outcome.status == 0);
  return outcome.out.empty() ? ""
                             : text_member(member(outcome.json(), "hookSpecificOutput"), "additionalContext");
}

void HostSession::append_to_transcript(const Json& record) const {
  m_box.write(transcript, fmt::format("{}{}\n", m_box.read(transcript), json_text(record)));
}

std::string HostSession::plan_file() const {
  return std::string(trim(m_box.run({"plans", "path", "--session", m_id}).out));
}

Json input(const std::string& key, const std::string& value) {
  return {{"tool_input", {{key, value}}}};
}

}  // namespace planguard::test
