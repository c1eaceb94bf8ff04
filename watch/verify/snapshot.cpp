#include "watch/verify/snapshot.hpp"

#include <sha2.h>

#include <algorithm>
#include <array>
#include <map>

#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file_info.hpp"
#include "watch/project/places.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {
namespace {

/// A hook has two seconds, of which the store may take most.
constexpr std::chrono::milliseconds k_snapshot_patience{700};
/// Later than this, a snapshot would mistake Build's commits for the past.
constexpr int64_t k_latest_snapshot_ms = 10'000;
/// Past this many bytes, files are known by size and time alone. Opening one counts as a page.
constexpr uint64_t k_digest_budget = 16 * k_mebibyte;
constexpr uint64_t k_opening_cost = 4096;
/// Files get their times from a clock that moves in ticks.
constexpr int64_t k_file_clock_lag_ms = 10;
constexpr int64_t k_ns_in_ms = 1'000'000;

/// Stored as fields that each end in a NUL: the commit, the checkout, then each path and its state. An
/// ignored file's state starts with "!".
struct Snapshot {
  std::string commit;
  std::string checkout;
  std::map<std::string, std::string> states;
};

/// It outlasts a move of the repository, which the worktree's path does not.
std::string checkout_name(const Worktree& worktree) {
  return worktree.is_linked() ? std::string(file_name_of(worktree.git_dir)) : "";
}

std::string stamp_state(const std::optional<FileInfo>& info) {
  if (!info || info->kind == FileKind::directory) {
    return info ? "folder" : "absent";
  }
  return fmt::format("stamp {:o} {} {}", info->mode, info->size, info->modified_ns);
}

std::string digest_state(const std::string& path, const std::optional<FileInfo>& info) {
  constexpr unsigned k_owner_may_run = 0100;
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
  if (!info || info->kind != FileKind::regular || info->size > k_digest_budget ||
      SHA256File(path.c_str(), digest.data()) == nullptr) {
    return stamp_state(info);
  }
  return fmt::format("sha256 {:o} {}", info->mode & k_owner_may_run, digest.data());
}

bool still_has(const std::string& path, const std::string& state) {
  const auto info = entry_info(path);
  return state == (state.starts_with("sha256") ? digest_state(path, info) : stamp_state(info));
}

bool is_denied_to_anyone(Places& places, const std::string& path) {
  const BytePairs pairs(path);
  return std::ranges::any_of(places.policy_for(path).agents, [&](const AgentRules& rules) {
    return std::ranges::any_of(rules.deny,
                               [&](const PathRule& rule) { return rule.glob.matches(path, pairs); });
  });
}

std::string snapshot_of(const Project& project, const Worktree& worktree, int64_t handoff_ms,
                        std::chrono::milliseconds patience) {
  const Differences dirty = differences_from(Git(worktree.top, patience), std::nullopt);
  std::string bytes = dirty.commit + '\0' + checkout_name(worktree) + '\0';
  uint64_t spent = 0;
  const auto add = [&](const std::string& path, std::string_view mark) {
    const std::string absolute = join_path(worktree.top, path);
    const auto info = entry_info(absolute);
    const int64_t changed_ms = info ? info->changed_ns / k_ns_in_ms : 0;
    if (changed_ms > handoff_ms && changed_ms <= now_ms()) {
      return;  // Build was quicker.
    }
    const uint64_t cost = k_opening_cost + (info ? info->size : 0);
    const bool affordable = spent + cost <= k_digest_budget;
    spent += affordable ? cost : 0;
    bytes += fmt::format("{0}{3}{1}{2}{3}", path, mark,
                         affordable ? digest_state(absolute, info) : stamp_state(info), '\0');
  };
  for (const std::string& path : dirty.paths) {
    add(path, "");
  }
  // A build in the source tree leaves thousands, and no others are ever reported.
  Places places(project);
  for (const std::string& path : dirty.ignored) {
    if (is_denied_to_anyone(places, join_path(worktree.top, path))) {
      add(path, "!");
    }
  }
  return bytes;
}

Snapshot read_snapshot(std::string_view bytes) {
  const std::vector<std::string_view> fields = split(bytes, '\0');
  if (fields.size() < 3 || fields.size() % 2 == 0) {
    throw Error(ErrorCode::corrupt,
                "the record of this handoff is damaged. Name a commit to compare with: --base REV");
  }
  Snapshot snapshot{std::string(fields[0]), std::string(fields[1])};
  for (size_t at = 2; at + 1 < fields.size(); at += 2) {
    snapshot.states.emplace(fields[at], fields[at + 1]);
  }
  return snapshot;
}

void drop_older(std::set<std::string>& paths, const std::string& top, int64_t handoff_ms) {
  std::erase_if(paths, [&](const std::string& path) {
    const auto info = entry_info(join_path(top, path));
    return info && info->changed_ns / k_ns_in_ms < handoff_ms - k_file_clock_lag_ms;
  });
}

}  // namespace

void take_handoff_snapshots(Database& store) noexcept {
  try {
    const std::vector<Baseline> due = baselines_awaiting_snapshot(store, now_ms() - k_latest_snapshot_ms);
    for (const Baseline& baseline : due) {
      const auto session = find_session(store, baseline.session);
      if (const auto worktree = session ? worktree_of(session->root) : std::nullopt) {
        complete_baseline(store, baseline,
                          snapshot_of(load_project(session->root), *worktree, baseline.time,
                                      k_snapshot_patience / std::ssize(due)));
      }
    }
  } catch (const std::exception&) {
    // `work_since` goes by times then, and says so.
  }
}

WorkSinceHandoff work_since(const Baseline& baseline, const Worktree& worktree, const Git& git) {
  using Basis = WorkSinceHandoff::Basis;
  if (baseline.snapshot.empty()) {
    Differences found = differences_from(git, git.commit_at(baseline.time));
    drop_older(found.paths, git.top(), baseline.time);
    drop_older(found.ignored, git.top(), baseline.time);
    return {std::move(found), Basis::times};
  }
  const Snapshot snapshot = read_snapshot(baseline.snapshot);
  if (snapshot.checkout != checkout_name(worktree)) {
    Differences found = differences_from(git, snapshot.commit.empty() ? "" : git.merge_base(snapshot.commit));
    found.ignored.clear();
    return {std::move(found), Basis::commit};
  }
  Differences found = differences_from(git, snapshot.commit);
  drop_older(found.ignored, git.top(), baseline.time);
  for (const auto& [name, state] : snapshot.states) {
    const bool was_ignored = state.starts_with('!');
    if (still_has(join_path(git.top(), name), state.substr(was_ignored ? 1 : 0))) {
      found.paths.erase(name);
      found.ignored.erase(name);
    } else if (!found.paths.contains(name)) {
      // Throwing away someone's uncommitted edit is a change too.
      (was_ignored ? found.ignored : found.paths).insert(name);
    }
  }
  return {std::move(found)};
}

}  // namespace planguard
