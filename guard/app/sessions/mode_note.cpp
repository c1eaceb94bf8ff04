#include "guard/app/sessions/mode_note.hpp"

#include "policy/base/error.hpp"

namespace planguard {

bool ModeNote::write(const Visit& visit) {
  const Session& session = visit.session;
  const bool has_planned = (m_noted && m_noted->has_planned) || m_caller.planned_unseen ||
                           session.phase == Phase::planning ||
                           (m_before.phase == Phase::never_planned && session.phase != Phase::never_planned);
  // A call that shows no agent, as the MCP server's, leaves it open who switched.
  const bool by_tool = m_caller.switched_by_tool || (!m_caller.agent && m_noted && m_noted->by_tool);
  const PendingMode mode{session.agent, session.phase == Phase::planning, has_planned, visit.planning,
                         by_tool};
  try {
    if (m_noted != mode) {
      note_pending_mode(session.id, mode);
      m_noted = mode;
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

void ModeNote::remove() const {
  if (m_noted) {
    remove_pending_mode(m_caller.session, *m_noted);
  }
}

}  // namespace planguard
