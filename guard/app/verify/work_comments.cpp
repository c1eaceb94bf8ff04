#include "guard/app/verify/work_comments.hpp"

#include <algorithm>

#include "guard/app/verify/verification.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

std::string line_of_file(const Verification& work, const std::string& path, int64_t line) {
  const FileVersion now = version_on_disk(worktree_entry(work.top, path));
  const std::string text = now.kind == FileVersion::Kind::on_disk
                               ? decode_text(bytes_on_disk(join_path(work.top, path), now))
                               : "";
  const std::vector<std::string_view> lines = split_lines(text);
  if (line > std::ssize(lines)) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("{} has no line {}. Leave out the line to comment on the whole file", path, line));
  }
  return std::string(lines[line - 1]);
}

}  // namespace

PlacedComment comment_on_work(Database& store, const Actor& actor, const PlanTarget& target,
                              const std::string& cwd, NewComment comment) {
  constexpr size_t k_longest_line = 500;
  require_person(actor, "comment on the work");
  if (comment.line <= 0 && (!comment.quote.empty() || comment.suggestion)) {
    throw Error(ErrorCode::invalid_argument,
                "a quote or a suggestion in a file needs its line. Add --line N");
  }
  const Verification work = verify_plan(store, target, {cwd});
  comment.path = path_from_top(work, comment.path);
  // What the person saw may have been reverted while they typed.
  if (comment.path.empty() || (comment.quote.empty() && !worktree_entry(work.top, comment.path) &&
                               !std::ranges::binary_search(work.changed, comment.path))) {
    throw Error(
        ErrorCode::not_found,
        fmt::format("there is no file \"{}\" in {}. `planguard plans verify` lists those that changed",
                    comment.path, work.top));
  }
  if (GitIgnores ignores(work.top); may_hold_secrets(work.work, ignores, comment.path)) {
    comment.quote.clear();
  } else if (comment.line > 0 && comment.quote.empty() && !comment.on_removed_line) {
    comment.quote = line_of_file(work, comment.path, comment.line);
  }
  comment.quote = shorten(comment.quote, k_longest_line);
  return comment_on_plan(store, actor, target, comment);
}

std::string place_in_work(const Comment& comment) {
  return comment.anchor.line == 0
             ? comment.path
             : fmt::format("{}, {}line {}", comment.path, comment.on_removed_line ? "removed " : "",
                           comment.anchor.line);
}

}  // namespace planguard
