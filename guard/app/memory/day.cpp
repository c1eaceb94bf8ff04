#include "guard/app/memory/memory.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/memory/close_out.hpp"
#include "watch/os/clock.hpp"

namespace planguard {

Entry Memory::log(const std::string& text) {
  return worklog(StoreAccess::write).log(k_log_heading, text);
}

std::vector<Entry> Memory::day(const std::string& date) {
  const Worklog entries = worklog(StoreAccess::read);
  if (date.empty()) {
    const std::vector<Entry> latest = entries.latest_logs(1);
    return latest.empty() ? latest : entries.logs_of(latest.front().created);
  }
  std::string_view rest = trim(date);
  const std::optional<std::string> day = take_iso_date(rest);
  if (!day || !rest.empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("\"{}\" is not a date. Write it as YYYY-MM-DD", date));
  }
  return entries.logs_of(*day);
}

Entry Memory::close_day(const std::vector<std::string>& next, const std::string& session) {
  Database& opened = store(StoreAccess::write);
  CloseOutRequest request{.root = m_root, .date = local_date(now_ms()), .next = next};
  if (!m_actor.is_person()) {
    request.only_plan_of = m_actor.session;
  }
  if (const std::optional<Checkpoint> saved = session.empty() ? std::nullopt : checkpoint(session)) {
    request.next.insert(request.next.end(), saved->next_steps.begin(), saved->next_steps.end());
  }
  return Worklog(opened, m_root).log(k_close_out_heading, close_out_text(opened, request));
}

}  // namespace planguard
