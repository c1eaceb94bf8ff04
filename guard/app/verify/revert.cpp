#include "guard/app/verify/revert.hpp"

#include <algorithm>
#include <array>

#include "guard/app/plans/reading.hpp"
#include "guard/app/verify/drift.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/claim.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/verify/kept_contents.hpp"
#include "watch/verify/rewind.hpp"
#include "watch/verify/snapshot.hpp"

namespace planguard {
namespace {

using Moves = std::vector<FileMove>;

Moves chosen_moves(const Verification& work, const RevertRequest& request) {
  if (!work.why_no_revert.empty()) {
    throw Error(ErrorCode::not_found,
                fmt::format("nothing can be reverted: {}. Use `git restore`", work.why_no_revert));
  }
  std::set<std::string> paths;
  if (request.unplanned) {
    paths.insert(work.coverage.unplanned.begin(), work.coverage.unplanned.end());
  }
  for (const DeniedChange& change : request.denied ? work.denied : std::vector<DeniedChange>()) {
    paths.insert(change.path);
  }
  for (const std::string& typed : request.all ? std::vector{work.top} : request.paths) {
    const std::string chosen = path_from_top(work, typed);
    bool fits = request.all;
    for (auto path = std::ranges::lower_bound(work.changed, chosen);
         path != work.changed.end() && path->starts_with(chosen); ++path) {
      if (chosen.empty() || is_within(*path, chosen)) {
        paths.insert(*path);
        fits = true;
      }
    }
    if (!fits) {
      throw Error(
          ErrorCode::not_found,
          fmt::format("{} has not changed since the baseline. `planguard plans verify` lists what has",
                      chosen.empty() ? work.top : chosen));
    }
  }
  const Git git(work.top);
  Moves moves;
  for (const std::string& path : paths) {
    moves.push_back(propose_move(git, path, work.work.paths.at(path)));
  }
  return moves;
}

/// The last revert's moves backwards, but for those that were never made.
Moves undoing_moves(const Verification& work) {
  if (work.record.reverts.empty()) {
    throw Error(ErrorCode::not_found, fmt::format("there is no revert of this plan to undo in {}", work.top));
  }
  const auto journal = read_journal(work.record.reverts.back());
  if (!journal) {
    throw Error(
        ErrorCode::not_found,
        fmt::format("what the last revert replaced is gone. It is kept for {} days after a plan is done",
                    k_days_contents_are_kept));
  }
  Moves moves;
  for (const FileMove& made : *journal) {
    if (is_at(work.top, made.path, made.from)) {
      continue;
    }
    // A revert that was killed may have left it absent.
    const bool is_gone = is_at(work.top, made.path, {});
    moves.push_back({made.path, is_gone ? FileVersion{} : made.to, made.from,
                     is_gone || is_at(work.top, made.path, made.to)
                         ? ""
                         : "it has changed since the revert. Move it away, then undo again"});
  }
  return moves;
}

RevertReport report_on(const std::string& top, const Moves& moves) {
  using Action = RevertedFile::Action;
  RevertReport report{top};
  std::string states = top;
  for (const FileMove& move : moves) {
    report.files.push_back({move.path,
                            move.to.is_absent()     ? Action::remove
                            : move.from.is_absent() ? Action::recreate
                                                    : Action::restore,
                            move.obstacle});
    states.append(1, '\0').append(move.path).append(1, '\0').append(version_text(move.from));
  }
  report.preview = sha256_of(states);
  return report;
}

void change_reverts(Database& store, const Verification& work,
                    const std::function<void(std::vector<std::string>&)>& change) {
  change_work_record(store, work.record.plan, work.record.checkout, [&](WorkRecord& record) {
    change(record.reverts);
    record.reverted = now_ms();
  });
}

void revert_files(Database& store, const Verification& work, Moves& moves) {
  const std::string journal = keep_ends_of(Git(work.top, std::chrono::hours(1)), moves);
  if (!journal.empty()) {
    change_reverts(store, work, [&](auto& reverts) { reverts.push_back(journal); });
    make_moves(work.top, moves);
  }
}

void undo_files(Database& store, const Verification& work, Moves& moves) {
  make_moves(work.top, moves);
  // What could not go back stays to be undone.
  Moves rest;
  for (const FileMove& move : moves) {
    if (!move.obstacle.empty()) {
      rest.push_back({move.path, move.to, move.from});
    }
  }
  const std::string journal = rest.empty() ? "" : keep_journal(rest);
  change_reverts(store, work, [&](auto& reverts) {
    reverts.back() = journal;
    std::erase(reverts, "");
  });
}

/// Git may still hold what was reverted, and an older `.gitignore` may show what the newer one hid.
void look_again(Database& store, const PlanTarget& target, const Verification& before, const Moves& moves,
                bool undo, RevertReport& report) {
  try {
    const Verification after = verify_plan(store, target, {before.top});
    if (after.top != before.top) {
      note_revert(store, {.record = before.record}, moves, undo);
      return;
    }
    note_revert(store, after, moves, undo);
    if (!after.lingering.empty()) {
      report.notes.push_back(lingering_note(after));
    }
    const auto is_uncovered = [&](const std::string& path) {
      return !before.work.paths.contains(path) && covers(before.work.ignored, path);
    };
    if (const auto first = std::ranges::find_if(after.changed, is_uncovered);
        !undo && first != after.changed.end()) {
      report.notes.push_back(fmt::format(
          "Git no longer ignores {} of the work's files, such as {}. Revert again to take those back too.",
          std::ranges::count_if(after.changed, is_uncovered), *first));
    }
  } catch (const Error& error) {
    report.notes.push_back(fmt::format("The result could not be verified: {}.", error.what()));
  }
}

}  // namespace

std::string_view name_of(RevertedFile::Action action) {
  return std::array{"restore", "recreate", "remove"}.at(static_cast<size_t>(action));
}

size_t RevertReport::left_alone() const {
  return static_cast<size_t>(
      std::ranges::count_if(files, [](const RevertedFile& file) { return !file.obstacle.empty(); }));
}

RevertReport revert_work(Database& store, const Actor& actor, const PlanTarget& target,
                         const RevertRequest& request) {
  require_person(actor, "revert the work on a plan");
  if (int{request.undo} + int{request.all} +
          int{request.unplanned || request.denied || !request.paths.empty()} !=
      1) {
    throw Error(ErrorCode::invalid_argument,
                "say what to revert: --unplanned, --denied or some paths; or only --all; or only --undo");
  }
  const Fd claim = request.dry_run ? Fd() : claim_number(join_path(data_directory(), "reverting"), 0);
  if (!claim && !request.dry_run) {
    throw Error(ErrorCode::conflict, "another revert is under way. Wait for it, then look again");
  }
  const int64_t plan = plan_at(store, target).id;
  Verification work = verify_plan(store, target, {request.cwd});
  // After a revert, the worktree that had the work may look as if it had none.
  const std::vector<WorkRecord> records = work_records(store, plan);
  const auto last = std::ranges::max_element(
      records, {}, [](const WorkRecord& record) { return record.reverts.empty() ? 0 : record.reverted; });
  if (request.undo && work.record.reverts.empty() && last != records.end() && !last->reverts.empty()) {
    for (const Worktree& other : worktrees_of(worktree_of(work.top).value_or(Worktree{}))) {
      work = checkout_name(other) == last->checkout ? verify_plan(store, target, {other.top}) : work;
    }
  }
  if (const auto journal =
          work.record.reverts.empty() ? std::nullopt : read_journal(work.record.reverts.back());
      journal && !request.dry_run) {
    clear_leftovers(work.top, *journal);
  }
  Moves moves = request.undo ? undoing_moves(work) : chosen_moves(work, request);
  RevertReport preview = report_on(work.top, moves);
  if (!request.seen.empty() && request.seen != preview.preview) {
    throw Error(ErrorCode::conflict,
                "the files have changed since you looked, so none was touched. Look again");
  }
  if (!request.dry_run) {
    request.undo ? undo_files(store, work, moves) : revert_files(store, work, moves);
    preview = report_on(work.top, moves);
    look_again(store, target, work, moves, request.undo, preview);
  } else if (!request.undo && std::ranges::any_of(moves, [&](const FileMove& move) {
               return work.work.layered.contains(move.path) ||
                      (!work.work.uncommitted.contains(move.path) && !covers(work.work.ignored, move.path));
             })) {
    preview.notes.emplace_back(
        "Some of these changes are staged or committed. Git keeps those, so commit the result.");
  }
  if (!request.undo && !work.branch_note.empty()) {
    preview.notes.push_back(work.branch_note);
  }
  return preview;
}

}  // namespace planguard
