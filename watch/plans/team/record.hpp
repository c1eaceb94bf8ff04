#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/base/limits.hpp"
#include "policy/session/votes.hpp"
#include "watch/store/comments.hpp"

// The file in which one decision, comment or reply travels through git. It is JSON, is never changed, and is
// named after a hash of what it says: so two records never conflict, and an edit or a copy shows.
namespace planguard {

constexpr size_t k_max_record = k_mebibyte;

struct TeamRecord {
  /// The first three are votes. The last three belong to a comment's thread.
  enum class Kind { reject, approve, status, comment, reply, reword, remove };

  Kind kind = Kind::comment;
  /// The plan's path below the plans directory, without ".md", and the ones that it had before.
  std::string plan;
  std::vector<std::string> formerly;
  /// An e-mail address.
  std::string by;
  /// That person's agent said it.
  bool by_agent = false;
  std::string via;
  /// Only for people to read.
  int64_t time = 0;
  std::string essence;
  std::string text;

  /// Of a vote: the ids of the votes that its author had.
  std::vector<std::string> seen;
  /// Every box was ticked already, so the ticks do not make the plan done.
  bool all_ticked = false;
  PlanStatus status = PlanStatus::draft;
  /// Of a yes: the author's own agent builds the plan, which other clones could not know.
  bool by_builder = false;

  /// The id of the comment, and one more than the highest step that the author had in its thread.
  std::string thread;
  int64_t step = 0;
  std::optional<bool> resolved;
  std::optional<std::string> suggestion;
  Anchor anchor;
  std::string path;
  bool on_removed_line = false;

  /// As ssh-keygen writes it, or empty.
  std::string signature;
  // `read_record` sets these.
  std::string id;
  std::string signed_text;

  bool is_vote() const { return kind <= Kind::status; }
  /// "approve-0123456789abcdef0123.json"
  std::string file_name() const;
  Vote vote(Signature checked) const;
};

/// What a signature covers: all but itself, whatever the file's white space and encoding.
std::string text_to_sign(const TeamRecord& record);
std::string record_text(const TeamRecord& record);

/// Throws `corrupt`, with a cause that completes "it counts for nothing: ".
TeamRecord read_record(std::string_view bytes);
/// The same for a file in the folder of the plan `plan`, which must be the one that the record was made as.
TeamRecord read_record_file(std::string_view bytes, std::string_view file_name, std::string_view plan);

/// Empty if no record has such a name.
std::string_view id_in_file_name(std::string_view file_name);

/// It stays below the folder that it is joined to.
bool is_safe_plan_name(std::string_view name);

}  // namespace planguard
