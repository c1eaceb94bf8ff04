#include "watch/memory/worklog.hpp"

#include <algorithm>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/store/repositories.hpp"

namespace planguard {
namespace {

Entry within_limit(Entry entry) {
  if (json_text(entry_json(entry)).size() > k_max_entry_size) {
    throw Error(ErrorCode::limit, fmt::format("the {} is larger than the limit of {}, so nothing was saved. "
                                              "Put long text in a file and name the file",
                                              name_of(entry.id.kind), size_in_words(k_max_entry_size)));
  }
  return entry;
}

/// Two clones may add the same title under the same number on one day, and mean different things.
std::string new_uid(const Entry& entry) {
  return fingerprint(
      fmt::format("{} {} {}", derived_uid(entry), now_ms(), instant_now().time_since_epoch().count()));
}

constexpr std::string_view k_last_date = "9999-12-31";

}  // namespace

Worklog::Worklog(Database& store, std::string root)
    : m_store(store), m_root(std::move(root)), m_repository(find_repository(store, m_root)) {}

template <typename Work>
std::vector<Entry> Worklog::save(const Work& work) {
  m_repository = ensure_repository(m_store, m_root);
  while (true) {
    WorklogRows rows(m_store, m_repository);
    if (std::vector<Entry> entries = work(rows); rows.save(entries)) {
      return entries;
    }
  }
}

Entry Worklog::require(WorklogRows& rows, EntryId id) const {
  std::optional<Entry> entry = rows.find(id);
  if (!entry) {
    throw Error(ErrorCode::not_found,
                fmt::format("there is no {} in {}. `planguard worklog {} list --all` shows the ids",
                            described(id), m_root, name_of(id.kind)));
  }
  return std::move(*entry);
}

std::vector<Entry> Worklog::ranked(EntryKind kind, Selection selection) const {
  std::vector<Entry> found = WorklogRows(m_store, m_repository).entries(kind, selection);
  if (kind == EntryKind::decision) {
    std::ranges::reverse(found);
  }
  const std::vector<std::string> order = priorities();
  std::ranges::stable_sort(found, {}, [&](const Entry& entry) {
    return std::pair(!entry.is_open(), std::ranges::find(order, entry.priority) - order.begin());
  });
  return found;
}

Entry Worklog::get(EntryId id) const {
  WorklogRows rows(m_store, m_repository);
  return require(rows, id);
}

std::vector<Entry> Worklog::latest_logs(int64_t most) const {
  return WorklogRows(m_store, m_repository).logs(0, log_number(k_last_date, 0), most);
}

std::vector<Entry> Worklog::logs_of(const std::string& date) const {
  return WorklogRows(m_store, m_repository).logs(log_number(date, 0), log_number(date, INT64_MAX), INT64_MAX);
}

Entry Worklog::add(Entry draft, std::optional<EntryId> supersedes) {
  const EntryKind kind = draft.id.kind;
  draft = new_entry(std::move(draft), local_date(now_ms()));

  return save([&](WorklogRows& rows) {
           draft.first_number = draft.id.number = rows.last_number(kind) + 1;
           draft.uid = new_uid(draft);
           std::vector<Entry> entries = {within_limit(draft)};
           if (supersedes) {
             entries.push_back(superseded(require(rows, *supersedes), draft));
           }
           return entries;
         })
      .front();
}

Entry Worklog::change(EntryId id, const EntryChange& change) {
  return save([&](WorklogRows& rows) {
           return std::vector{within_limit(changed(require(rows, id), change, local_date(now_ms())))};
         })
      .front();
}

Entry Worklog::supersede(EntryId old, EntryId successor) {
  return save([&](WorklogRows& rows) {
           const Entry newer = require(rows, successor);
           return std::vector{newer, superseded(require(rows, old), newer)};
         })
      .front();
}

std::vector<Entry> Worklog::archive() {
  return save([](WorklogRows& rows) {
    std::vector<Entry> todos = rows.entries(EntryKind::todo, Selection::all);
    std::erase_if(todos, [](const Entry& todo) { return todo.is_open() || todo.archived; });
    for (Entry& todo : todos) {
      todo.archived = true;
    }
    return todos;
  });
}

Entry Worklog::log(std::string_view heading, std::string_view text) {
  const int64_t now = now_ms();
  const std::string time = local_time(now);
  Entry section{.id = {EntryKind::log},
                .title = fmt::format("{} — {}", heading, time.substr(time.find(' ') + 1, 5)),
                .created = local_date(now)};
  section.add_detail("text", text);
  if (section.details.empty()) {
    throw Error(ErrorCode::invalid_argument, "the log needs a text. Say what was done, or what comes next");
  }
  const int64_t midnight = log_number(section.created, 0);
  const int64_t place =
      parse_iso_time(time).value_or(0) - parse_iso_time(section.created).value_or(0) + now % 1000;
  return save([&](WorklogRows& rows) {
           // After the day's last, even if the clock was set back.
           const std::vector<Entry> last = rows.logs(midnight, log_number(section.created, INT64_MAX), 1);
           section.id.number = std::max(midnight + place, last.empty() ? 0 : last[0].id.number + 1);
           section.first_number = section.id.number - midnight;
           section.uid = new_uid(section);
           return std::vector{within_limit(section)};
         })
      .front();
}

bool is_close_out(const Entry& log) {
  return plain_word(log.title).starts_with(plain_word(k_close_out_heading));
}

std::string local_date(int64_t ms) {
  return local_time(ms).substr(0, k_last_date.size());
}

EntryId require_entry_id(std::string_view text, EntryKind bare) {
  const std::optional<EntryId> id = parse_entry_id(text, bare);
  if (!id) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("\"{}\" is not a worklog id. Ids look like 007 (a todo), BLOCKER-007 and ADR-007", text));
  }
  return *id;
}

}  // namespace planguard
