#include "watch/plans/team/sharing.hpp"

#include <algorithm>

#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/deciding.hpp"
#include "watch/plans/guarded_writes.hpp"
#include "watch/plans/team/hearing.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {
namespace {

/// A record as it is written, and as every clone will read it.
struct SealedRecord {
  std::string text;
  TeamRecord record;
  /// Empty if it is not shared.
  std::string file;

  /// Call it last before the commit.
  void write() const {
    if (!file.empty()) {
      write_atomically(file, text);
    }
  }
};

SealedRecord seal_record(const Project& project, const Plan& plan, const std::string& via,
                         TeamRecord record) {
  const TeamPolicy& team = project.policy.team;
  const Git git(project.top);
  const auto place = team.share ? place_in_git(project, plan.path) : std::nullopt;
  record.plan = place ? place->name : plan.name();
  std::ranges::copy_if(plan.team.names, std::back_inserter(record.formerly),
                       [&](const std::string& name) { return name != record.plan; });
  record.by = require_git_address(git);
  record.by_agent = via.empty();
  record.via = via;
  record.time = now_ms();
  record.essence = record.essence.empty() ? plan.essence : record.essence;
  record.all_ticked =
      record.is_vote() && plan.progress.total > 0 && plan.progress.done == plan.progress.total;
  if (!team.signers.empty() && !record.by_agent && has_signing_key(git)) {
    record.signature = sign_as_user(git, text_to_sign(record));
  }
  SealedRecord sealed{record_text(record)};
  sealed.record = read_record(sealed.text);
  if (place) {
    const std::string folder = place->records_of(place->name);
    if (real_path(folder) != folder) {
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format("a link leads to {}, so no record is written there. Replace the link with a folder",
                      folder));
    }
    sealed.file = join_path(folder, sealed.record.file_name());
  }
  return sealed;
}

/// A reviewer who only asks their agent about a plan does not build it.
bool is_built_here(Database& store, const Plan& plan) {
  const auto session = plan.session.empty() ? std::nullopt : find_session(store, plan.session);
  return session && !session->borrowed &&
         (session->entered_plan > 0 || session->plan_source == PlanSource::fixed);
}

/// A reject must hold the user's own agents whatever is wrong with their key or their address.
std::optional<SealedRecord> seal_verdict(Database& store, const Project& project, const Plan& plan,
                                         const Decision& verdict, std::vector<std::string> seen) {
  const TeamPolicy& team = project.policy.team;
  const bool approves = verdict.kind == Decision::Kind::approve;
  const TeamRecord record{.kind = approves ? TeamRecord::Kind::approve : TeamRecord::Kind::reject,
                          .text = verdict.note,
                          .seen = std::move(seen),
                          .by_builder = approves && is_built_here(store, plan)};
  const bool needs_author =
      is_shared_with_team(project, plan) || !team.approvers.empty() || !team.signers.empty();
  try {
    return needs_author ? std::optional(seal_record(project, plan, verdict.via, record)) : std::nullopt;
  } catch (const Error&) {
    if (approves) {
      throw;
    }
    return std::nullopt;
  }
}

void take_own_thread_record(Database& store, const Project& project, const Plan& plan,
                            const SealedRecord& sealed, int64_t version) {
  const std::string& signers = project.policy.team.signers;
  const Signature signature =
      signers.empty() ? Signature::absent
                      : Signers(read_file(signers, k_max_policy_size).value_or("")).check(sealed.record);
  if (signature == Signature::forged) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("your teammates would take this for a forgery, since it is not signed by the key "
                            "that team.signers has for {}. `planguard doctor` says what to set",
                            sealed.record.by));
  }
  Transaction transaction(store);
  std::vector<std::string> refusals;
  take_thread_records(store, plan, {{sealed.record, signature == Signature::valid, version, true}}, refusals);
  if (!refusals.empty()) {
    throw Error(ErrorCode::limit, refusals.front());
  }
  append_plan_event(store, "plan.comment", plan);
  sealed.write();
  transaction.commit();
}

/// A pull may have brought it since the person last looked.
void note_answered_reject(const Plan& before, Plan& after) {
  if (before.rejected_version > 0 && after.rejected_version == 0 &&
      before.verdicts.back().source == Decision::Source::record) {
    after.team.remarks.push_back(
        fmt::format("Your yes ends the request for changes by {}{}. If you had not seen that, reject the "
                    "plan to hold it again.",
                    before.verdicts.back().by,
                    before.rejection.empty() ? "" : fmt::format(" (\"{}\")", before.rejection)));
  }
}

/// For a git command that is typed in the working directory.
std::string pathspec_for(const PlanInGit& place, const std::string& path) {
  return shell_quoted((working_directory() == place.worktree.top ? "" : ":/") + place.from_top(path));
}

}  // namespace

Plan give_team_verdict(Database& store, const Project& project, const std::string& path, Decision verdict,
                       std::optional<int64_t> expected_version) {
  constexpr int k_most_tries = 20;
  check_note_size(verdict.note, "note");
  const TeamPolicy& team = project.policy.team;
  const std::string address = git_address(Git(project.top));
  const std::string user = address.empty() ? verdict.by : address;
  bool can_share = true;
  for (int tries = 0; tries < k_most_tries; ++tries) {
    Plan plan = require_plan(store, path);
    check_version(plan, expected_version);
    check_not_blank(plan, verdict.kind == Decision::Kind::approve ? PlanStatus::approved : PlanStatus::draft);
    hear_team(store, project, plan);
    const auto sealed =
        !can_share ? std::nullopt
                   : seal_verdict(
                         store, project, plan, verdict,
                         votes_to_name(TeamReader(store, project, k_patience_for_team).look_at(plan), team));
    verdict.by = sealed ? sealed->record.by : user;
    verdict.record = sealed ? sealed->text : "";
    verdict.time = now_ms();
    verdict.version = plan.version;
    verdict.essence = plan.essence;
    verdict.scope = plan.write_scope;
    TeamLook look = TeamReader(store, project, k_patience_for_team).look_at(plan, verdict);
    LockedPlan locked(store, path, &project);
    claim_plan(locked, project);
    if (!store_team_look(store, team, locked.policies, std::move(look), locked.present())) {
      continue;
    }
    try {
      if (sealed) {
        sealed->write();
      }
      locked.commit();
      note_answered_reject(plan, locked.seen.plan);
      return locked.seen.plan;
    } catch (const Error&) {
      if (sealed && is_regular_file(sealed->file)) {
        remove_file(sealed->file);
      }
      if (verdict.kind == Decision::Kind::approve || !sealed) {
        throw;
      }
      can_share = false;
    }
  }
  throw Error(ErrorCode::conflict,
              fmt::format("the plan {} keeps changing. Try again when it is at rest", path));
}

bool is_shared_with_team(const Project& project, const Plan& plan) {
  return project.policy.team.share && place_in_git(project, plan.path);
}

void share_status(Database& store, const Project& project, Plan& plan, const std::string& via) {
  if (!is_shared_with_team(project, plan)) {
    return;
  }
  const TeamLook look = TeamReader(store, project, k_patience_for_team).look_at(plan);
  const bool has_shared_one = look.votes.size() > look.verdicts.size();
  const bool is_needed =
      plan.status == PlanStatus::done ||
      (plan.status == PlanStatus::ready && project.policy.handoff_require == HandoffRequirement::ready) ||
      (has_shared_one && !via.empty());
  if (is_needed) {
    seal_record(project, plan, via,
                {.kind = TeamRecord::Kind::status,
                 .seen = votes_to_name(look, project.policy.team),
                 .status = plan.status})
        .write();
    hear_team(store, project, plan);
  }
}

PlacedComment share_comment(Database& store, const Project& project, const Plan& plan, const std::string& via,
                            const NewComment& comment) {
  const Comment draft = drafted_comment(store, plan, comment);
  check_room_for_comment(store, plan);
  const SealedRecord sealed = seal_record(
      project, plan, via,
      {.essence =
           draft.version == plan.version ? "" : digest_of(revision_text(store, plan, draft.version)).essence,
       .text = draft.text,
       .suggestion = draft.suggestion,
       .anchor = draft.anchor,
       .path = draft.path,
       .on_removed_line = draft.on_removed_line});
  take_own_thread_record(store, project, plan, sealed, draft.version);
  const std::vector<Comment> comments = stored_comments(store, plan.id);
  const auto made = std::ranges::find_if(comments, [&](const Comment& one) {
    return std::ranges::count(one.thread.records, sealed.record.id) > 0;
  });
  return placed_comment(store, plan, made == comments.end() ? 0 : made->id);
}

void share_comment_change(Database& store, const Project& project, const Plan& plan, const std::string& via,
                          const Comment& comment, TeamRecord change) {
  change.thread = comment.thread.records.at(0);
  change.step = comment.thread.step + 1;
  const SealedRecord sealed = seal_record(project, plan, via, std::move(change));
  if (sealed.record.kind != TeamRecord::Kind::reply &&
      lowercase(sealed.record.by) != lowercase(comment.thread.by)) {
    throw Error(
        ErrorCode::denied,
        fmt::format(
            "comment {} is by {}, and only its author changes or deletes it. Reply to it, or resolve it",
            comment.id, comment.thread.by));
  }
  take_own_thread_record(store, project, plan, sealed, 0);
}

std::string what_to_commit(const Project& project, const Plan& plan) try {
  const TeamPolicy& team = project.policy.team;
  if (!team.share) {
    return "";
  }
  const auto place = place_in_git(project, plan.path);
  if (!place && project.policy.origin_of("team.share").file == project.policy.user_file) {
    return "";  // There it may only say that the user trusts git.
  }
  if (!place) {
    return "Your team does not see what you say of this plan, because it is not in a plans directory inside "
           "the repository.";
  }
  const Git git(place->worktree.top, std::chrono::seconds(5));
  if (git_address(git).empty()) {
    return "Your team does not see what you say while git has no user.email. Set it: git config user.email "
           "you@example.com";
  }
  const std::string records = place->records_of(place->name);
  const auto status_of = [&](const std::string& path) {
    return git.output({"--literal-pathspecs", "status", "--porcelain", "-z", "--ignored",
                       "--untracked-files=all", "--", place->from_top(path)});
  };
  const std::string listed = status_of(records);
  if (listed.empty()) {
    return "";
  }
  const bool is_ignored = listed.starts_with("!!") || contains(listed, std::string_view("\0!!", 3));
  return fmt::format("To share this with your team, commit and push: git add {}{}{}{}",
                     is_ignored ? "--force " : "",
                     status_of(plan.path).empty() ? "" : pathspec_for(*place, plan.path) + ' ',
                     pathspec_for(*place, records),
                     team.signers.empty() || has_signing_key(git)
                         ? ""
                         : "\nIt is not signed, so it may not count for them: git has no user.signingKey. "
                           "`planguard doctor` says what to set.");
} catch (const Error& error) {
  return fmt::format("git could not say what is left to commit: {}.", error.what());
}

}  // namespace planguard
