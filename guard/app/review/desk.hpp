#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/app/plans/approval.hpp"
#include "watch/json/json.hpp"

// What a person has at hand on the review page: how far they have read each plan, and what they have typed
// and not sent. It lies in files beside the store, so that it outlasts a server and its port.
namespace planguard {

/// The version that the person last read on the page, or approved elsewhere; 0 if there is none.
int64_t version_read(const Plan& plan, const std::vector<Revision>& revisions);
void mark_as_read(Database& store, const PlanTarget& target, int64_t version);
/// Replaces version `base` with what the person has typed.
Plan save_edit(Database& store, const Actor& actor, const PlanTarget& target, const std::string& typed,
               int64_t base);
/// The person has made `written` from version `base` themselves. If they had read that, they have read this.
void carry_reading(Database& store, const PlanTarget& target, int64_t base, const Plan& written);

/// A verdict on the text of `version`, which also holds if the plan has only been ticked since.
PlanReview review_of_version(Database& store, const PlanTarget& target, int64_t version, std::string note);

struct VersionChanges {
  /// With LF line ends.
  std::string before;
  std::string after;
  /// In more than ticks and line ends.
  bool differs = false;
  /// "CRLF" or "LF" if the later version has changed to those.
  std::string_view line_ends;
};

VersionChanges changes_between(Database& store, const PlanTarget& target, int64_t from, int64_t to);

/// Writes a comment's suggestion into the plan, and resolves the comment.
Plan apply_suggestion(Database& store, const Actor& actor, const PlanTarget& target, int64_t comment_id,
                      int64_t expected_version);

/// As `restore_plan`. A plan whose worktree has been removed comes back as a new version of the project's own
/// copy, whichever version that has.
Plan restore_within_reach(Database& store, const Actor& actor, const PlanTarget& target, int64_t version,
                          int64_t expected_version);

struct KeptDraft {
  std::string id;
  std::string slot;
  /// The start of its text.
  std::string preview;
  int64_t time = 0;
};

// `plan` is a plan's id, which stays through a rename, or 0 for a plan that does not exist yet.
/// The oldest first. One from before `since`, the plan's first version, was for another plan: a new store
/// gives out the same ids again.
std::vector<KeptDraft> kept_drafts(int64_t plan, int64_t since);
/// As the page gave it.
Json kept_draft(int64_t plan, const std::string& id);
/// A null `content` removes it.
void keep_draft(int64_t plan, const std::string& id, const Json& content);

}  // namespace planguard
