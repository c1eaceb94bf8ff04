#include "watch/memory/worklog.hpp"

#include <algorithm>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

std::string today() {
  return local_time(now_ms()).substr(0, std::string_view("YYYY-MM-DD").size());
}

Entry decoded(EntryKind kind, std::string text) {
  return entry_from_json(kind, parse_json(std::move(text), "a stored worklog entry"));
}

std::string described(EntryId id) {
  return fmt::format("{} {}", name_of(id.kind), id.text());
}

void set_status(Entry& entry, const std::string& wanted) {
  const EntryKind kind = entry.id.kind;
  if (kind == EntryKind::decision) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("{} cannot be made {}. Add a decision that supersedes it", described(entry.id), wanted));
  }
  const bool is_todo = kind == EntryKind::todo;
  std::string status = wanted;
  if (wanted != "open" && !(is_todo && wanted == "dropped")) {
    status = is_todo ? "done" : "resolved";
  }
  if (status != entry.status) {
    entry.status = status;
    entry.closed = entry.is_open() ? "" : today();
    entry.archived = entry.archived && !entry.is_open();
  }
}

}  // namespace

std::vector<Entry> Worklog::entries(EntryKind kind, Selection selection) const {
  std::vector<Entry> found;
  Rows rows =
      m_store.query("SELECT entry FROM worklog WHERE root = ? AND kind = ? AND (open OR ?) ORDER BY number",
                    m_root, name_of(kind), int64_t{selection == Selection::all});
  while (rows.next()) {
    found.push_back(decoded(kind, rows.text(0)));
  }
  return found;
}

std::vector<Entry> Worklog::ranked(EntryKind kind, Selection selection) const {
  std::vector<Entry> found = entries(kind, selection);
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
  Rows rows = m_store.query("SELECT entry FROM worklog WHERE root = ? AND kind = ? AND number = ?", m_root,
                            name_of(id.kind), id.number);
  if (!rows.next()) {
    throw Error(ErrorCode::not_found,
                fmt::format("there is no {} in {}. `planguard worklog {} list --all` shows the ids",
                            described(id), m_root, name_of(id.kind)));
  }
  return decoded(id.kind, rows.text(0));
}

Entry Worklog::add(Entry draft) {
  const EntryKind kind = draft.id.kind;
  // A decision's title stands in a heading.
  draft.title = kind == EntryKind::decision ? on_one_line(tidy(draft.title)) : tidy(draft.title);
  if (draft.title.empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a {} needs a title. Say what it is about", name_of(kind)));
  }
  if (draft.status.empty()) {
    draft.status = kind == EntryKind::decision ? "accepted" : "open";
  }
  if (kind != EntryKind::todo || draft.priority.empty()) {
    draft.priority = kind == EntryKind::todo ? "medium" : "";
  }
  draft.created = today();
  Transaction transaction(m_store);
  draft.first_number = draft.id.number = last_number(kind) + 1;
  put_within_limit(draft);
  transaction.commit();
  return draft;
}

Entry Worklog::change(EntryId id, const EntryChange& change) {
  Transaction transaction(m_store);
  Entry entry = get(id);
  if (!change.status.empty()) {
    set_status(entry, change.status);
  }
  if (!change.priority.empty() && id.kind == EntryKind::todo) {
    entry.priority = change.priority;
  }
  entry.add_detail(!change.status.empty() && entry.status == "resolved" ? "resolution" : "notes",
                   change.note);
  put_within_limit(entry);
  transaction.commit();
  return entry;
}

Entry Worklog::supersede(EntryId old, EntryId successor) {
  if (old.kind != EntryKind::decision || successor.kind != EntryKind::decision || old == successor) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} cannot supersede {}. A decision supersedes another decision",
                            described(successor), described(old)));
  }
  Transaction transaction(m_store);
  Entry entry = get(old);
  for (const Entry& party : {entry, get(successor)}) {
    if (party.superseded_by != 0 && party.superseded_by != successor.number) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{} is already superseded by {}. Name that one instead", party.id.text(),
                              EntryId{old.kind, party.superseded_by}.text()));
    }
  }
  entry.status = "superseded";
  entry.superseded_by = successor.number;
  put(entry);
  transaction.commit();
  return entry;
}

std::vector<Entry> Worklog::archive() {
  Transaction transaction(m_store);
  std::vector<Entry> todos = entries(EntryKind::todo, Selection::all);
  std::erase_if(todos, [](const Entry& todo) { return todo.is_open() || todo.archived; });
  for (Entry& todo : todos) {
    todo.archived = true;
    put(todo);
  }
  transaction.commit();
  return todos;
}

int64_t Worklog::last_number(EntryKind kind) const {
  return m_store.number("SELECT max(number) FROM worklog WHERE root = ? AND kind = ?", m_root, name_of(kind));
}

void Worklog::put(const Entry& entry) {
  m_store.run(
      "INSERT INTO worklog VALUES(?, ?, ?, ?, ?, NULL)"
      " ON CONFLICT(root, kind, number) DO UPDATE SET open = excluded.open, entry = excluded.entry",
      m_root, name_of(entry.id.kind), entry.id.number, int64_t{entry.is_open()},
      json_text(entry_json(entry)));
}

void Worklog::put_within_limit(const Entry& entry) {
  if (json_text(entry_json(entry)).size() > k_max_entry_size) {
    throw Error(ErrorCode::limit, fmt::format("the {} is larger than the limit of {}, so nothing was saved. "
                                              "Put long text in a file and name the file",
                                              name_of(entry.id.kind), size_in_words(k_max_entry_size)));
  }
  put(entry);
}

Json Worklog::shared_forms(EntryId id) const {
  Rows rows = m_store.query("SELECT shared FROM worklog WHERE root = ? AND kind = ? AND number = ?", m_root,
                            name_of(id.kind), id.number);
  return rows.next() && !rows.is_null(0) ? parse_json(rows.text(0), "a stored worklog entry")
                                         : Json::object();
}

std::optional<Entry> Worklog::shared_form(EntryId id, const std::string& folder) const {
  const Json forms = shared_forms(id);
  if (forms.empty()) {
    return std::nullopt;
  }
  return entry_from_json(id.kind, forms.contains(folder) ? forms[folder] : forms.items().front().value);
}

void Worklog::set_shared_form(const Entry& entry, const std::string& folder) {
  Json forms = shared_forms(entry.id);
  Json form = entry_json(entry);
  if (member(forms, folder) == form) {
    return;
  }
  forms[folder] = std::move(form);
  m_store.run("UPDATE worklog SET shared = ? WHERE root = ? AND kind = ? AND number = ?", json_text(forms),
              m_root, name_of(entry.id.kind), entry.id.number);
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
