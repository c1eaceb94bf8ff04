#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The YAML between two "---" lines at the top of a plan. Agents often write it badly, so each key is read
// alone, and a slip in one does not hide another.
namespace planguard {

/// Of one key with its value.
constexpr size_t k_max_front_matter_key = size_t{64} * 1024;

struct FrontMatter {
  /// A part of the plan's text. Empty if there is none.
  std::string_view yaml;
  /// Where the Markdown starts: after it, or after a byte-order mark.
  size_t body = 0;
};

FrontMatter front_matter_of(std::string_view markdown);

/// `title`, else `name`, else empty.
std::string title_in(const FrontMatter& matter);

/// An entry of Cursor's `todos`.
struct PlanTodo {
  std::string content;
  /// The word in the plan's text. Where it has no known status, an empty place in that text.
  std::string_view status;

  bool done() const { return status == "completed" || status == "done"; }
};

std::vector<PlanTodo> todos_in(const FrontMatter& matter);

/// The patterns under `write_scope`, if the plan has that key. Throws `Error` if they cannot be read, since
/// that must not pass for "no limit".
std::optional<std::vector<std::string>> write_scope_of(std::string_view markdown);

/// The commands under `checks`. Throws `Error` if they cannot be read, since that must not pass for proof.
std::vector<std::string> checks_of(std::string_view markdown);

}  // namespace planguard
