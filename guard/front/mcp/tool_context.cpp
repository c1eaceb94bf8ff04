#include "guard/app/judge/judge.hpp"
#include "guard/front/mcp/tool.hpp"
#include "policy/base/error.hpp"

namespace planguard {

ToolContext::ToolContext(const Caller& caller)
    : m_caller(caller), m_visit(has_session() ? begin_visit(caller) : visit_without_session(caller.cwd)) {
  // A plan that becomes ready may be due a handoff, which the watcher runs.
  m_visit.start_watcher();
}

Database& ToolContext::store() {
  if (!m_visit.store) {
    throw Error(ErrorCode::storage, m_visit.store_problem);
  }
  return *m_visit.store;
}

const Project& ToolContext::project() const {
  if (!m_visit.project) {
    throw Error(ErrorCode::invalid_policy, m_visit.policy_problem);
  }
  return *m_visit.project;
}

const Session& ToolContext::session() const {
  if (!has_session()) {
    throw Error(
        ErrorCode::denied,
        "this tool needs a session, and the host did not say which one is calling. Call it once more. If "
        "that fails too, the user can run `planguard doctor`, or start the server with `--session ID`");
  }
  return m_visit.session;
}

const Session& ToolContext::top_session() const {
  return session().parent.empty() ? session() : m_visit.top();
}

void ToolContext::require_permission_to_write(std::string_view tool, const std::string& path) {
  session();
  const ToolCall call{
      .kind = ToolCall::Kind::write, .name = std::string("planguard_").append(tool), .path = path};
  if (const Verdict verdict = judge_and_log(m_visit, m_caller, call); !verdict.allowed) {
    throw Error(ErrorCode::denied, verdict.reason);
  }
}

}  // namespace planguard
