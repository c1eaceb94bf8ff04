#include "watch/plans/recording_before_lock.hpp"

#include "policy/base/limits.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/plans/plans_in_git.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/plans/status_from_marks.hpp"

namespace planguard {
namespace {

bool is_revision(Database& store, const Plan& plan, const std::string& bytes) {
  return revision_size(store, plan, plan.version) == bytes.size() &&
         find_revision(store, plan, plan.version) == bytes;
}

/// A file that returns unchanged is no new version, and nor is one that catches up with another copy.
int64_t version_with(Database& store, const Plan& past, const std::string& bytes) {
  if (past.id == 0 || past.retired) {
    return 0;
  }
  if (is_revision(store, past, bytes)) {
    return past.version;
  }
  for (const Plan& copy : copies_of_plan(store, past.id)) {
    if (copy.version > past.version && is_revision(store, copy, bytes)) {
      return copy.version;
    }
  }
  return 0;
}

/// A worktree that is checked out at an earlier commit starts at the version which that has.
int64_t earlier_version_with(Database& store, const Plan& twin, const std::string& bytes) {
  constexpr size_t k_most_bytes_compared = 32 * k_mebibyte;
  const std::vector<Revision> revisions = revisions_of(store, twin);
  size_t compared = 0;
  for (auto revision = revisions.rbegin(); revision != revisions.rend() && compared < k_most_bytes_compared;
       ++revision) {
    if (revision->bytes == std::ssize(bytes)) {
      if (find_revision(store, twin, revision->version) == bytes) {
        return revision->version;
      }
      compared += bytes.size();
    }
  }
  return 0;
}

/// A revision that a repair lost has an essence that no text has.
PlanDigest digest_of_revision(Database& store, const Plan& plan, int64_t version) {
  const auto text = find_revision(store, plan, version);
  return text ? digest_of(*text) : PlanDigest{.essence = "lost"};
}

void read_marked_texts(Database& store, PlanLook& look) {
  const Plan& past = look.past();
  if (past.marked_version > 0 && past.marked_essence.empty()) {
    look.marked = digest_of_revision(store, past, past.marked_version);
  }
  if (past.approved_version > 0 && past.approved_essence.empty()) {
    look.approved = digest_of_revision(store, past, past.approved_version);
  }
}

void compare_text(Database& store, PlanLook& look, const std::string& bytes) {
  const Plan& past = look.past();
  look.known_version = version_with(store, past, bytes);
  if (look.known_version == 0 && look.origin.plan && !look.origin.renamed) {
    look.known_version = earlier_version_with(store, past, bytes);
  }
  if (look.known_version == 0) {
    look.packed = pack_revision(store, past, bytes);
  }
  if (!look.digest && (look.known_version != past.version || past.version == 0 || past.essence.empty())) {
    look.digest = digest_of(bytes);
  }
  read_marked_texts(store, look);
}

void read_policies(Database& store, PlanLook& look) {
  const Plan& past = look.past();
  look.policies.read_for_sessions(store, past);
  if (look.origin.plan) {
    look.policies.read_for_sessions(store, look.stored);
  }
  // For `handoff.trigger: auto`, as a marked text may come back or be brought from another worktree.
  if (past.id != 0) {
    look.policies.read(store, look.origin.root.empty() ? past.root : look.origin.root);
  }
}

std::optional<std::string> read_plan_file(PlanLook& look) {
  const std::string& path = look.stored.path;
  try {
    look.entry = plan_entry(path);
    if (!look.entry || (look.stored.present && look.entry->stamp == look.stored.stamp)) {
      return std::nullopt;
    }
    if (look.entry->kind == DiskEntry::Kind::link && !is_folder_plan(path)) {
      look.problem = path + " is a link, and a plan must be a regular file. Replace it with a copy";
      return std::nullopt;
    }
    auto bytes = read_saved_text(path, look.entry);
    if (!bytes) {
      look.entry.reset();
    }
    return bytes;
  } catch (const Error& error) {
    look.problem = error.what();
    return std::nullopt;
  }
}

}  // namespace

PlanLook look_at_plan(Database& store, const std::string& path) {
  // The store is read before the file. So if the record is the same under the lock, no newer text is in it.
  PlanLook look{.stored = find_plan(store, path).value_or(Plan{.path = path})};
  look.known_version = look.stored.version;
  const auto bytes = read_plan_file(look);
  if (const auto archived =
          !look.entry && look.stored.present ? archived_path_of(store, look.stored) : std::nullopt) {
    if (PlanLook moved = look_at_plan(store, *archived); moved.origin.renamed && moved.past().path == path) {
      return moved;
    }
  }
  if (bytes && look.entry && look.stored.id == 0) {
    look.digest = digest_of(*bytes);
    look.origin = find_origin(store, {path, *look.entry, *bytes, *look.digest});
    if (is_workflow_plan(path) && !look.origin.plan && sessions_with_plan(store, path).empty()) {
      look.committed = time_of_last_commit(path);
    }
  }
  if (bytes) {
    compare_text(store, look, *bytes);
  }
  if (look.differs()) {
    read_policies(store, look);
  }
  return look;
}

PlanLook look_at_text(Database& store, const Plan& stored, const std::string& bytes) {
  PlanLook look{.stored = stored, .digest = digest_of(bytes)};
  if (stored.present && is_revision(store, stored, bytes)) {
    look.known_version = stored.version;
  } else {
    look.packed = pack_revision(store, stored, bytes);
  }
  read_marked_texts(store, look);
  read_policies(store, look);
  return look;
}

}  // namespace planguard
