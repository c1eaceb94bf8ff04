#include "guard/app/review/desk.hpp"

#include <algorithm>

#include "guard/app/plans/comments.hpp"
#include "guard/app/plans/reading.hpp"
#include "guard/app/plans/writing.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/markdown.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/open_file.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_draft_ending = ".jsonl";
/// Above any request.
constexpr size_t k_largest_draft = 4 * k_max_plan_size;

std::string desk_folder(int64_t plan) {
  return fmt::format("{}/review/{}", data_directory(), plan);
}

void write_privately(const std::string& path, std::string_view bytes) {
  make_directories(std::string(parent_of(path)), 0700);
  write_atomically(path, bytes, IfExists::replace, 0600);
}

/// With its time, since a new store gives out the same ids and versions again.
std::string reading_mark(const Revision& revision) {
  return fmt::format("{} {}\n", revision.version, revision.time);
}

std::string draft_path(int64_t plan, const std::string& id) {
  constexpr size_t k_longest_id = 64;
  if (id.empty() || id.size() > k_longest_id ||
      id.find_first_not_of("0123456789abcdef-") != std::string::npos) {
    throw Error(ErrorCode::invalid_argument,
                "the draft's id is not one that the page makes. Reload the page");
  }
  return fmt::format("{}/{}{}", desk_folder(plan), id, k_draft_ending);
}

std::string with_line_feeds(std::string_view text) {
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

/// A browser gives LF. The plan keeps the line ends that most of its lines have.
std::string with_line_ends_of(std::string_view plan, std::string_view typed) {
  const std::string text = with_line_feeds(typed);
  const bool has_crlf = 2 * std::ranges::count(plan, '\r') > std::ranges::count(plan, '\n');
  return has_crlf ? replace_all(text, "\n", "\r\n") : text;
}

/// A draft's file starts with a line of its own for this, so that a listing reads no more.
std::optional<KeptDraft> summary_of_draft(const std::string& path) {
  constexpr size_t k_longest_summary = 4096;
  constexpr int64_t k_nanoseconds_in_ms = 1'000'000;
  try {
    const Fd file = open_to_read(path);
    const std::string start = file ? read_at(file, 0, k_longest_summary) : "";
    const Json summary = parse_json(start.substr(0, start.find('\n')), path);
    return KeptDraft{summary["id"].text(), summary["slot"].text(), summary["preview"].text(),
                     file_info(file).modified_ns / k_nanoseconds_in_ms};
  } catch (const Error&) {
    return std::nullopt;  // It is gone or damaged, which must not cost the plan its page.
  }
}

}  // namespace

int64_t version_read(const Plan& plan, const std::vector<Revision>& revisions) {
  const auto mark = read_file(desk_folder(plan.id) + "/read", k_max_path);
  const auto read = std::ranges::find(revisions, mark.value_or(""), reading_mark);
  int64_t version = read == revisions.end() ? 0 : read->version;
  if (version == plan.version) {
    return version;  // Also where the file has gone back to an earlier text.
  }
  for (const Decision& verdict : plan.verdicts) {
    // A reject may only have stopped a build, a teammate's reading is not ours, and the page has its mark.
    if (verdict.kind == Decision::Kind::approve && !is_one_of(verdict.via, {"web", "git"})) {
      version = std::max(version, verdict.version);
    }
  }
  return version;
}

void mark_as_read(Database& store, const PlanTarget& target, int64_t version) {
  const PlanHistory history = plan_history(store, target);
  const auto read = std::ranges::find(history.revisions, version, &Revision::version);
  if (read == history.revisions.end()) {
    throw Error(ErrorCode::not_found,
                fmt::format("the plan {} has no version {}. Reload the page", history.plan.name(), version));
  }
  write_privately(desk_folder(history.plan.id) + "/read", reading_mark(*read));
}

Plan save_edit(Database& store, const Actor& actor, const PlanTarget& target, const std::string& typed,
               int64_t base) {
  const std::string before = decode_text(read_plan(store, target, base).bytes);
  Plan written = update_plan(store, actor, target, {with_line_ends_of(before, typed)}, base);
  carry_reading(store, target, base, written);
  return written;
}

void carry_reading(Database& store, const PlanTarget& target, int64_t base, const Plan& written) {
  const int64_t read = version_read(written, plan_history(store, target).revisions);
  if (read == base || !changes_between(store, target, read, base).differs) {
    mark_as_read(store, target, written.version);
  }
}

PlanReview review_of_version(Database& store, const PlanTarget& target, int64_t version, std::string note) {
  return {.note = std::move(note), .expected_text = read_plan(store, target, version).bytes};
}

VersionChanges changes_between(Database& store, const PlanTarget& target, int64_t from, int64_t to) {
  const PlanComparison texts = compare_versions(store, target, from, to);
  const bool has_crlf = contains(texts.after, "\r\n");
  const bool ends_changed = !texts.before.empty() && has_crlf != contains(texts.before, "\r\n");
  return {with_line_feeds(texts.before), with_line_feeds(texts.after),
          essence_of(texts.before) != essence_of(texts.after),
          !ends_changed ? ""
          : has_crlf    ? "CRLF"
                        : "LF"};
}

Plan apply_suggestion(Database& store, const Actor& actor, const PlanTarget& target, int64_t comment_id,
                      int64_t expected_version) {
  const PlanComments found = plan_comments(store, target);
  const auto comment = std::ranges::find(found.comments, comment_id, &PlacedComment::id);
  if (comment == found.comments.end() || !comment->suggestion || comment->line == 0 || comment->reworded ||
      found.plan.version != expected_version) {
    throw Error(ErrorCode::conflict,
                "the plan or the comment has changed, so nothing was applied. Read them again");
  }
  std::string text = decode_text(read_plan(store, target, expected_version).bytes);
  text.replace(comment->start, comment->end - comment->start, with_line_ends_of(text, *comment->suggestion));
  Plan plan = update_plan(store, actor, target, {std::move(text)}, expected_version);
  answer_comment(store, actor, target, comment_id, {.resolved = true});
  carry_reading(store, target, expected_version, plan);
  return plan;
}

Plan restore_within_reach(Database& store, const Actor& actor, const PlanTarget& target, int64_t version,
                          int64_t expected_version) {
  const Plan gone = plan_at(store, target);
  const bool lost_its_worktree = !gone.present && !gone.root.empty() && !is_directory(gone.root);
  return restore_plan(store, actor, target, version,
                      lost_its_worktree ? std::nullopt : std::optional(expected_version));
}

std::vector<KeptDraft> kept_drafts(int64_t plan, int64_t since) {
  std::vector<KeptDraft> drafts;
  for (const FolderEntry& entry : list_folder(desk_folder(plan))) {
    const std::string_view name = file_name_of(entry.path);
    auto draft = name.ends_with(k_draft_ending) && !name.starts_with('.') ? summary_of_draft(entry.path)
                                                                          : std::nullopt;
    if (draft && !draft->id.empty() && draft->time >= since) {
      drafts.push_back(std::move(*draft));
    }
  }
  std::ranges::sort(drafts, {}, &KeptDraft::time);
  return drafts;
}

Json kept_draft(int64_t plan, const std::string& id) {
  const std::string path = draft_path(plan, id);
  auto text = read_file(path, k_largest_draft);
  if (!text) {
    throw Error(ErrorCode::not_found, "another tab has just sent, taken or discarded this draft");
  }
  return parse_json(text->substr(text->find('\n') + 1), path);
}

void keep_draft(int64_t plan, const std::string& id, const Json& content) {
  if (content.is_null()) {
    remove_file(draft_path(plan, id));
  } else {
    constexpr size_t k_preview = 200;
    const std::string& text = content["text"].text();
    const Json summary = {
        {"id", id},
        {"slot", shorten(content["slot"].text(), k_preview)},
        {"preview", shorten(text.empty() ? content["suggestion"].text() : text, k_preview)}};
    write_privately(draft_path(plan, id), fmt::format("{}\n{}\n", json_text(summary), json_text(content)));
  }
}

}  // namespace planguard
