#include "watch/verify/snapshot.hpp"

#include <algorithm>

#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"
#include "watch/project/ignored.hpp"
#include "watch/project/places.hpp"
#include "watch/store/compression.hpp"
#include "watch/store/plans.hpp"
#include "watch/store/sessions.hpp"
#include "watch/verify/kept_contents.hpp"
#include "watch/verify/rewind.hpp"

namespace planguard {
namespace {

/// A hook has two seconds, of which the store may take most. Git gets the first, and keeping contents the
/// second.
constexpr Milliseconds k_snapshot_patience{700};
constexpr Milliseconds k_keeping_patience{400};
/// Later than this, a snapshot would mistake Build's commits for the past.
constexpr int64_t k_latest_snapshot_ms = 10'000;
/// Files get their times from a clock that moves in ticks.
constexpr int64_t k_file_clock_lag_ms = 10;
constexpr int64_t k_ns_in_ms = 1'000'000;

/// Stored as fields that each end in a NUL: the commit, the branch, then each path and its state. An ignored
/// file's state starts with "!". Format 2 did not compress it, had the checkout for the branch, and no
/// `unseen`.
struct Snapshot {
  WorkStart start;
  std::map<std::string, FileVersion> files;
  /// What git ignored. Unless it is among `files`, only its name is known.
  std::set<std::string, std::less<>> ignored;
  bool knows_ignored = true;
  /// As in `Differences`.
  std::set<std::string> layered;
};

std::string snapshot_bytes(const Snapshot& snapshot) {
  std::string bytes;
  const auto add = [&](std::string_view first, std::string_view second) {
    bytes.append(first).append(1, '\0').append(second).append(1, '\0');
  };
  add(snapshot.start.commit.value_or(""), snapshot.start.branch);
  for (const auto& [path, version] : snapshot.files) {
    add(path, version_text(version));
  }
  for (const std::string& path : snapshot.ignored) {
    add(path, "!");
  }
  for (const std::string& path : snapshot.layered) {
    add(path, "layered");
  }
  for (const auto& [folder, commit] : snapshot.start.nested) {
    add(folder, "repository " + commit);
  }
  return compress(bytes);
}

Snapshot read_snapshot(const std::string& stored, int64_t time) {
  const auto unpacked = decompress(stored, {}, k_largest_kept_file);
  const std::vector<std::string_view> fields = split(unpacked ? *unpacked : stored, '\0');
  if (fields.size() < 3 || fields.size() % 2 == 0 ||
      fields[0].find_first_not_of("0123456789abcdef") != std::string_view::npos) {
    throw Error(ErrorCode::corrupt,
                "the record of this handoff is damaged. Name a commit to compare with: --base REV");
  }
  Snapshot snapshot{.start = {std::string(fields[0]), time, std::string(unpacked ? fields[1] : "")},
                    .knows_ignored = unpacked.has_value()};
  for (size_t at = 2; at + 1 < fields.size(); at += 2) {
    const std::string path(fields[at]);
    std::string_view state = fields[at + 1];
    if (state.starts_with('!')) {
      snapshot.ignored.insert(path);
      state.remove_prefix(1);
    }
    if (state.starts_with("repository ")) {
      snapshot.start.nested.emplace(path, state.substr(state.find(' ') + 1));
    } else if (state == "layered") {
      snapshot.layered.insert(path);
    } else if (state == "folder") {
      snapshot.ignored.insert(path + '/');
    } else if (!state.empty()) {
      snapshot.files.emplace(path, version_from_text(state));
    }
  }
  return snapshot;
}

bool is_denied_to_anyone(Places& places, const std::string& path) {
  const BytePairs pairs(path);
  return std::ranges::any_of(places.policy_for(path).agents, [&](const AgentRules& rules) {
    return std::ranges::any_of(rules.deny,
                               [&](const PathRule& rule) { return rule.glob.matches(path, pairs); });
  });
}

/// Git lists an ignored folder, such as `secrets/`, as one entry. Its files take its place if a deny rule
/// covers the folder. A cache among denied files that git does not ignore stays closed, and so does what is
/// too large to watch.
void open_denied_folders(std::set<std::string, std::less<>>& ignored, Places& places,
                         const std::string& top) {
  constexpr size_t k_most_entries = 1000;
  GitIgnores ignores(top);
  std::vector<std::string> folders;
  std::ranges::copy_if(ignored, std::back_inserter(folders), [&](const std::string& path) {
    const std::string beside = path.substr(0, path.rfind('/', path.size() - 2) + 1) + '-';
    return path.ends_with('/') && is_denied_to_anyone(places, join_path(top, path + '-')) &&
           (!is_denied_to_anyone(places, join_path(top, beside)) || ignores.matches(beside, false));
  });
  for (const std::string& folder : folders) {
    std::vector<FolderEntry> entries = list_folder_if_readable(normal_path(join_path(top, folder)));
    for (size_t at = 0; at < entries.size() && entries.size() <= k_most_entries; ++at) {
      if (entries[at].kind == FileKind::directory) {
        std::ranges::move(list_folder_if_readable(entries[at].path), std::back_inserter(entries));
      }
    }
    if (entries.size() > k_most_entries) {
      continue;
    }
    ignored.erase(folder);
    for (const FolderEntry& entry : entries) {
      if (entry.kind != FileKind::directory) {
        ignored.emplace(path_below(entry.path, top));
      }
    }
  }
}

struct FileToKeep {
  /// Untracked files can be data by the gigabyte, so edits and secrets go first, and small files before
  /// large.
  bool is_untracked = false;
  uint64_t size = 0;
  std::pair<const std::string, FileVersion>* file = nullptr;
};

void keep_what_fits(std::vector<FileToKeep> files, const std::string& top, Instant deadline) {
  // A slow disk does about this much in a millisecond.
  constexpr uint64_t k_bytes_in_ms = 50'000;
  std::ranges::sort(files, {},
                    [](const FileToKeep& file) { return std::pair(file.is_untracked, file.size); });
  uint64_t spent = 0;
  for (const auto& [is_untracked, size, file] : files) {
    if (size > k_largest_kept_at_handoff || spent + size > k_most_kept_at_handoff ||
        instant_now() + Milliseconds(size / k_bytes_in_ms) > deadline) {
      continue;
    }
    spent += size;
    try {
      file->second.id =
          keep_contents(bytes_on_disk(join_path(top, file->first), file->second), Keeping::quick);
    } catch (const Error&) {
      // It is unreadable, or the disk is full. Its stamp still shows a change, and a revert leaves it alone.
    }
  }
}

Snapshot snapshot_of(const Project& project, const std::string& top, int64_t handoff_ms, int64_t sharers) {
  Differences dirty = differences_from(Git(top, k_snapshot_patience / sharers), {.time = handoff_ms});
  const Instant deadline = instant_now() + k_keeping_patience / sharers;
  Snapshot snapshot{.start = {dirty.commit, handoff_ms, dirty.branch, dirty.nested},
                    .ignored = std::move(dirty.ignored),
                    .layered = std::move(dirty.layered)};
  std::vector<FileToKeep> to_keep;
  const auto add = [&](const std::string& path, bool is_untracked) {
    const auto info = is_untracked ? entry_info(join_path(top, path)) : worktree_entry(top, path);
    auto& file = *snapshot.files.emplace(path, version_on_disk(info)).first;
    const int64_t changed_ms = info ? info->changed_ns / k_ns_in_ms : 0;
    if (changed_ms > handoff_ms && changed_ms <= now_ms()) {
      file.second = {FileVersion::Kind::unknown};  // Build was quicker.
    } else if (info && file.second.kind == FileVersion::Kind::on_disk) {
      to_keep.push_back({is_untracked, info->size, &file});
    }
  };
  for (const auto& [path, before] : dirty.paths) {
    // Each baseline would otherwise list all the plans before it.
    if (!is_in_plans_directory(project, join_path(top, path))) {
      add(path, before.is_absent());
    }
  }
  // A build in the source tree leaves thousands, and no others are ever reported.
  Places places(project);
  open_denied_folders(snapshot.ignored, places, top);
  for (const std::string& path : snapshot.ignored) {
    if (!path.ends_with('/') && is_denied_to_anyone(places, join_path(top, path))) {
      add(path, false);
    }
  }
  keep_what_fits(std::move(to_keep), top, deadline);
  return snapshot;
}

bool is_older(const std::optional<FileInfo>& info, int64_t handoff_ms) {
  return info && info->changed_ns / k_ns_in_ms < handoff_ms - k_file_clock_lag_ms;
}

void drop_older(Differences& found, const std::string& top, int64_t handoff_ms) {
  std::erase_if(found.paths, [&](const auto& file) {
    return is_older(entry_info(join_path(top, file.first)), handoff_ms);
  });
}

bool still_has(const Git& git, const std::string& path, const FileVersion& then, int64_t handoff_ms) {
  const std::string absolute = join_path(git.top(), path);
  const auto quick = entry_info(absolute);
  if (is_older(quick, handoff_ms) && version_on_disk(quick).stamp == then.stamp) {
    return true;
  }
  const auto info = worktree_entry(git.top(), path);
  const FileVersion now = version_on_disk(info);
  if (!info || then.kind != FileVersion::Kind::on_disk || now.kind != then.kind) {
    return now.kind == then.kind || (then.is_absent() && info && info->kind == FileKind::directory);
  }
  if (then.id.empty()) {
    return now.stamp == then.stamp &&
           (now.is_link() || now.may_run() == ((then.mode & k_owner_may_run) != 0));
  }
  const bool has_same_size = then.stamp.empty() || split(now.stamp, ' ')[0] == split(then.stamp, ' ')[0];
  try {
    return has_same_size && now.is_link() == then.is_link() &&
           sha256_of(bytes_on_disk(absolute, now)) == then.id &&
           (now.may_run() == then.may_run() || !trusts_file_modes(git));
  } catch (const Error&) {
    return false;  // It could be read then.
  }
}

/// Adds to a file that was dirty at the baseline what has come from elsewhere since. False if that explains
/// all of its change.
bool add_arrivals(const Git& git, const Differences& found, const std::string& path, FileVersion& dirty) {
  const auto blob = [&](const std::string& commit) {
    return contents_of({FileVersion::Kind::in_git, k_file_mode, commit + ':' + path}, path, git);
  };
  const auto committed = found.paths.find(path);
  const auto base = found.commit.empty() ? std::nullopt : blob(found.commit);
  const auto theirs =
      committed == found.paths.end() ? blob(found.head) : contents_of(committed->second, path, git);
  const auto ours = kept_contents(dirty.id);
  if (!dirty.is_file() || !ours || !base || !theirs || *base == *theirs) {
    return true;
  }
  const auto text = merged_text(git, *ours, *base, *theirs);
  dirty.entangled = !text;
  if (text) {
    dirty = {.kind = FileVersion::Kind::merged, .mode = dirty.mode, .bytes = *text};
  }
  const std::string absolute = join_path(git.top(), path);
  return !text || !is_regular_file(absolute) || read_file(absolute, k_largest_kept_file) != text;
}

/// The ignored files that are younger than the baseline. `snapshot` is this worktree's, if it has one, and
/// the files that it describes are left to the caller.
void add_written_ignored(WorkSinceHandoff& work, const Project& project, int64_t time,
                         const Snapshot* snapshot) {
  Differences& found = work.differences;
  Places places(project);
  open_denied_folders(found.ignored, places, project.top);
  for (const std::string& path : found.ignored) {
    if (!path.ends_with('/') && !(snapshot != nullptr && snapshot->files.contains(path)) &&
        !found.paths.contains(path) && !is_older(entry_info(join_path(project.top, path)), time)) {
      const bool was_absent =
          snapshot != nullptr && snapshot->knows_ignored && !covers(snapshot->ignored, path);
      work.ignored.emplace(path,
                           FileVersion{was_absent ? FileVersion::Kind::absent : FileVersion::Kind::unknown});
    }
  }
}

/// A new worktree is often given a copy of `.env`, or a link to it.
bool is_copied_from(const Snapshot& snapshot, const std::string& top, const std::string& path) {
  const auto original = snapshot.files.find(path);
  const auto info = original == snapshot.files.end() ? std::nullopt : file_info(join_path(top, path));
  return info && info->kind == FileKind::regular && info->size <= k_largest_kept_at_handoff &&
         sha256_of(read_file(join_path(top, path), k_largest_kept_at_handoff).value_or("")) ==
             original->second.id;
}

bool is_behind(const Differences& found, const std::string& branch, const Git& git) {
  return !branch.empty() && found.branch != branch && !found.commit.empty() && found.head != found.commit &&
         git.run({"merge-base", "--is-ancestor", found.head, found.commit}).status == 0;
}

WorkSinceHandoff work_since_snapshot(Snapshot snapshot, const Project& project, const Git& git) {
  const int64_t time = snapshot.start.time;
  WorkSinceHandoff work{differences_from(git, snapshot.start)};
  Differences& found = work.differences;
  add_written_ignored(work, project, time, &snapshot);
  const auto info_of = [&](const std::string& path) { return entry_info(join_path(git.top(), path)); };
  // What git no longer ignores is not new, though git takes it for that.
  for (auto file = found.paths.begin(); file != found.paths.end();) {
    const bool was_unseen = file->second.is_absent() && !snapshot.files.contains(file->first) &&
                            covers(snapshot.ignored, file->first);
    file->second.kind = was_unseen ? FileVersion::Kind::unknown : file->second.kind;
    file = was_unseen && is_older(info_of(file->first), time) ? found.paths.erase(file) : std::next(file);
  }
  for (auto& [path, then] : snapshot.files) {
    const auto committed = found.paths.find(path);
    const bool is_entangled = committed != found.paths.end() && committed->second.entangled;
    if (still_has(git, path, then, time) ||
        (!found.arrivals.empty() && !add_arrivals(git, found, path, then))) {
      found.paths.erase(path);
    } else if (snapshot.ignored.contains(path) && !found.paths.contains(path)) {
      work.ignored.emplace(path, std::move(then));
    } else {
      // Throwing away someone's uncommitted edit is a change too.
      then.entangled = then.entangled || is_entangled;
      found.paths.insert_or_assign(path, std::move(then));
    }
  }
  found.ignored.merge(snapshot.ignored);
  std::erase_if(found.layered, [&](const std::string& path) { return snapshot.layered.contains(path); });
  return work;
}

WorkSinceHandoff work_by_times(const Project& project, const Git& git, int64_t time,
                               WorkSinceHandoff::Basis basis) {
  WorkSinceHandoff work{
      .differences = differences_from(
          git, {git.commit_at(time - (basis == WorkSinceHandoff::Basis::times ? 0 : 1000)), time}),
      .basis = basis};
  drop_older(work.differences, git.top(), time);
  add_written_ignored(work, project, time, nullptr);
  return work;
}

bool has_expired(Database& store, const WorkRecord& record) {
  const int64_t limit = now_ms() - Milliseconds(std::chrono::days(k_days_contents_are_kept)).count();
  return std::max(record.handed_off, record.reverted) < limit &&
         std::ranges::all_of(copies_of_plan(store, record.plan), [&](const Plan& plan) {
           return (!plan.present || plan.status == PlanStatus::done) && plan.updated < limit;
         });
}

}  // namespace

bool is_in_plans_directory(const Project& project, const std::string& absolute) {
  const std::string& plans = project.policy.plans_directory;
  if (is_within(absolute, join_path(plans, k_records_folder))) {
    return true;
  }
  const bool is_in_a_folder = project.policy.plan_layout == PlanLayout::folder &&
                              parent_of(absolute) != plans && !plan_holding(project.policy, absolute).empty();
  return (is_in_a_folder || absolute == folder_pointer_of(project.policy) ||
          (absolute.ends_with(".md") && parent_of(absolute) == plans)) &&
         !is_within(project.root, plans);
}

void take_handoff_snapshots(Database& store) noexcept {
  try {
    const std::vector<WorkRecord> due = baselines_awaiting_snapshot(store, now_ms() - k_latest_snapshot_ms);
    for (const WorkRecord& baseline : due) {
      const auto session = find_session(store, baseline.session);
      if (const auto worktree = session ? worktree_of(session->root) : std::nullopt) {
        complete_baseline(store, baseline,
                          snapshot_bytes(snapshot_of(load_project(session->root), worktree->top,
                                                     baseline.time, std::ssize(due))));
      }
    }
  } catch (const std::exception&) {
    // `work_since` goes by times then, and says so.
  }
}

void drop_expired_contents(Database& store) noexcept {
  try {
    if (!store.writable() || !claim_sweep_of_contents()) {
      return;
    }
    std::set<std::string> needed;
    for (const WorkRecord& record : all_work_records(store)) {
      if (has_expired(store, record)) {
        continue;
      }
      if (const std::string stored = stored_snapshot(store, record); !stored.empty()) {
        for (const auto& [path, version] : read_snapshot(stored, record.time).files) {
          needed.insert(version.id);
        }
      }
      for (const std::string& journal : record.reverts) {
        needed.insert(journal);
        for (const FileMove& move : read_journal(journal).value_or(std::vector<FileMove>())) {
          needed.insert(move.from.id);
        }
      }
    }
    drop_contents_except(needed);
  } catch (const std::exception&) {
    // While it is in doubt what is needed, everything stays.
  }
}

int64_t time_added(const Worktree& worktree) {
  const auto link = worktree.is_linked() ? file_info(join_path(worktree.git_dir, "commondir")) : std::nullopt;
  return link ? link->modified_ns / k_ns_in_ms : 0;
}

WorkSinceHandoff work_since(Database& store, const WorkRecord& baseline, const Project& project,
                            const Git& git) {
  const Worktree worktree = project.worktree.value_or(Worktree{});
  using Basis = WorkSinceHandoff::Basis;
  const std::string stored = stored_snapshot(store, baseline);
  if (stored.empty()) {
    return work_by_times(project, git, baseline.time, Basis::times);
  }
  Snapshot snapshot = read_snapshot(stored, baseline.time);
  const std::string commit = snapshot.start.commit.value_or("");
  try {
    // A worktree that was removed leaves its name to the next.
    if (baseline.checkout == checkout_name(worktree) && time_added(worktree) <= baseline.time) {
      WorkSinceHandoff work = work_since_snapshot(snapshot, project, git);
      if (is_behind(work.differences, snapshot.start.branch, git)) {
        work.differences = differences_from(git, {});
        work.basis = Basis::behind;
        drop_older(work.differences, git.top(), baseline.time);
      }
      work.began_on = snapshot.start.branch;
      return work;
    }
    WorkSinceHandoff work{.differences = differences_from(git, {commit.empty() ? "" : git.merge_base(commit),
                                                                baseline.time, snapshot.start.branch}),
                          .basis = Basis::commit};
    drop_older(work.differences, git.top(), baseline.time);
    add_written_ignored(work, project, baseline.time, nullptr);
    std::erase_if(work.ignored,
                  [&](const auto& file) { return is_copied_from(snapshot, git.top(), file.first); });
    return work;
  } catch (const Error&) {
    if (commit.empty() || git.has_commit(commit)) {
      throw;
    }
    return work_by_times(project, git, baseline.time, Basis::lost_commit);
  }
}

}  // namespace planguard
