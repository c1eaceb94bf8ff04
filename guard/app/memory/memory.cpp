#include "guard/app/memory/memory.hpp"

#include "guard/sandbox/confine.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/exchange/checkpoint_files.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/project/project.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {
namespace {

std::string worklog_folder(const std::string& root, const std::string& folder) {
  return real_path(folder.empty() ? join_path(root, k_worklog_folder) : folder);
}

}  // namespace

MemoryOverview memory_overview(Database& store, const std::string& root) {
  const Worklog worklog(store, root);
  MemoryOverview overview{.checkpoints = checkpoints_in(store, root),
                          .files_to_import = has_files_to_import(store, root)};
  for (const EntryKind kind : k_entry_kinds) {
    overview.open.push_back(worklog.ranked(kind, Selection::open));
  }
  for (Entry& log : worklog.latest_logs(1)) {
    overview.latest_log = std::move(log);
  }
  return overview;
}

Memory::Memory(const std::string& directory, std::string via)
    : m_root(find_project_root(directory)), m_actor(Actor::person(std::move(via))) {}

Memory::Memory(Database& store, std::string root, Actor actor, std::string session)
    : m_lent(&store), m_root(std::move(root)), m_actor(std::move(actor)), m_session(std::move(session)) {}

Database& Memory::store(StoreAccess access) {
  if (m_lent != nullptr) {
    return *m_lent;
  }
  if (access == StoreAccess::write && inside_confined_shell()) {
    throw Error(ErrorCode::denied,
                "an agent's confined shell cannot change the worklog or a checkpoint. Use planguard's tools, "
                "such as worklog_add");
  }
  if (!m_opened || (access == StoreAccess::write && !m_opened->writable())) {
    m_opened.reset();
    return m_opened.emplace(open_store(access));
  }
  return *m_opened;
}

void Memory::require_a_person(std::string_view deed) const {
  if (!m_actor.is_person()) {
    require_person(m_actor, deed);
  }
}

void Memory::require_own(const std::string& session) const {
  if (session != m_session) {
    require_a_person("reach another session's checkpoint");
  }
}

MemoryOverview Memory::overview() {
  require_a_person("list every session's checkpoint");
  return memory_overview(store(StoreAccess::read), m_root);
}

std::optional<Checkpoint> Memory::checkpoint(const std::string& session) {
  require_own(session);
  return current_checkpoint(store(StoreAccess::read), session);
}

Checkpoint Memory::snapshot(const std::string& session, const std::string& name) {
  require_own(session);
  return require_snapshot(store(StoreAccess::read), session, name).checkpoint;
}

std::vector<Snapshot> Memory::snapshots(const std::string& session) {
  require_own(session);
  return snapshots_of(store(StoreAccess::read), session);
}

std::vector<SessionCheckpoint> Memory::checkpoints() {
  require_a_person("list every session's checkpoint");
  return checkpoints_in(store(StoreAccess::read), m_root);
}

Checkpoint Memory::save(const std::string& session, const CheckpointFields& fields,
                        const std::string& snapshot) {
  require_own(session);
  return save_checkpoint(store(StoreAccess::write), session, fields, snapshot);
}

std::string Memory::restore(const std::string& session, const std::string& name) {
  require_own(session);
  return restore_snapshot(store(StoreAccess::write), session, name);
}

std::string Memory::copy(const std::string& from, const std::string& session) {
  require_a_person("copy a checkpoint");
  if (from == session) {
    throw Error(ErrorCode::invalid_argument, "that is one session twice. Name the new one with --session");
  }
  Database& opened = store(StoreAccess::write);
  std::string undo = copy_checkpoint(opened, from, session);
  // A session that is already running learns of it at its next request.
  forget_briefing(opened, session);
  return undo;
}

ClearedCheckpoint Memory::clear(const std::string& session, bool purge) {
  require_a_person("clear a checkpoint");
  if (purge) {
    return {purge_checkpoints(store(StoreAccess::write), session) > 0};
  }
  const std::string undo = clear_checkpoint(store(StoreAccess::write), session);
  return {!undo.empty(), undo};
}

CheckpointImport Memory::import_checkpoint(const std::string& session, const std::string& folder) {
  require_a_person("import a checkpoint");
  const CheckpointReading files =
      read_checkpoint_folder(folder.empty() ? m_root + "/.opencode/state" : folder);
  return {{files.warnings, files.unread_files},
          add_imported(store(StoreAccess::write), session, files.checkpoint, files.snapshots)};
}

std::vector<Entry> Memory::entries(EntryKind kind, Selection selection) {
  return worklog(StoreAccess::read).ranked(kind, selection);
}

Entry Memory::entry(EntryId id) {
  return worklog(StoreAccess::read).get(id);
}

Entry Memory::add(const Entry& draft, std::optional<EntryId> supersedes) {
  return worklog(StoreAccess::write).add(draft, supersedes);
}

Entry Memory::change(EntryId id, const EntryChange& change) {
  return worklog(StoreAccess::write).change(id, change);
}

Entry Memory::supersede(EntryId old, EntryId successor) {
  return worklog(StoreAccess::write).supersede(old, successor);
}

std::vector<Entry> Memory::archive() {
  return worklog(StoreAccess::write).archive();
}

WorklogImport Memory::import_files(const std::string& folder, const ImportProgress& progress) {
  require_a_person("import a worklog");
  return import_worklog(store(StoreAccess::write), m_root, worklog_folder(m_root, folder), progress);
}

std::vector<std::string> Memory::export_files(const std::string& folder, bool force) {
  require_a_person("export the worklog");
  return export_worklog(store(StoreAccess::write), m_root, worklog_folder(m_root, folder), force);
}

WorklogDocument Memory::create_document(DocumentKind kind, const std::string& title,
                                        std::optional<EntryId> decision) {
  if (decision && (kind != DocumentKind::adr || decision->kind != EntryKind::decision)) {
    throw Error(ErrorCode::invalid_argument,
                "only an adr is made from an entry, and that must be a decision, such as ADR-003");
  }
  Worklog entries = worklog(StoreAccess::write);
  const Entry source = decision ? entries.get(*decision) : Entry{};
  if (const std::string existing = source.detail("document");
      !existing.empty() && is_regular_file(join_path(m_root, existing))) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} already has the document {}. Edit that one", source.id.text(), existing));
  }
  DocumentDraft draft(m_root, kind, trim(title).empty() ? source.title : title);
  if (!m_actor.is_person()) {
    m_actor.check_write(draft.path());
  }
  WorklogDocument document{draft.path(), draft.number()};
  draft.write(decision ? std::optional(source) : std::nullopt);
  if (decision) {
    document.decision =
        entries.change(*decision, {.texts = {{"document", std::string(path_below(draft.path(), m_root))}}});
  }
  return document;
}

}  // namespace planguard
