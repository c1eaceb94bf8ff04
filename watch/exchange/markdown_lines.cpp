#include "watch/exchange/markdown_lines.hpp"

#include <algorithm>

#include "policy/base/text.hpp"
#include "watch/exchange/reading.hpp"

namespace planguard {
namespace {

using Kind = FormatLine::Kind;

constexpr std::string_view k_mark_start = "<!-- planguard ";

size_t run_of(std::string_view text, std::string_view letters) {
  return std::min(text.find_first_not_of(letters), text.size());
}

bool is_fence(std::string_view line) {
  return line.starts_with("```") || line.starts_with("~~~");
}

/// Any bold label makes a field. A bullet or a plain label is more often prose, and needs a label of the
/// format.
bool read_field(std::string_view line, FormatLine& result) {
  const bool bullet = line.starts_with("- ") || line.starts_with("* ");
  line = bullet ? trim(line.substr(2)) : line;
  const std::string_view bold = line.starts_with("**") || line.starts_with("__") ? line.substr(0, 2) : "";
  const size_t colon = line.find(':');
  if (colon == std::string_view::npos) {
    return false;
  }
  std::string_view label = line.substr(bold.size(), colon - bold.size());
  std::string_view value = line.substr(colon + 1);
  if (label.ends_with(bold)) {
    label.remove_suffix(bold.size());
  } else if (value.starts_with(bold)) {
    value.remove_prefix(bold.size());
  } else {
    return false;
  }
  result.label = trim(label);
  result.value = trim_pasted(value);
  return can_be_label(result.label) && ((!bold.empty() && !bullet) || is_known_label(result.label));
}

bool is_placeholder(std::string_view line) {
  const size_t lead = run_of(line, "_*(");
  const std::string words = lowercase(line.substr(lead));
  return lead > 0 && (line.ends_with('_') || line.ends_with('*')) && !line.starts_with("**") &&
         (words.starts_with("no ") || words.starts_with("none"));
}

/// What the line is when taken alone: a fence counts as code, and the start of a comment as a remark.
FormatLine classify(std::string_view whole) {
  FormatLine result;
  const std::string_view line = trim_pasted(whole);
  const size_t hashes = run_of(line, "#");
  if (hashes > 1 || (hashes == 1 && line.starts_with("# "))) {
    result = {.kind = Kind::heading, .label = trim_pasted(line.substr(hashes)), .heading_level = hashes};
  } else if (is_fence(line)) {
    result.kind = Kind::code;
  } else if (line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>") || line.starts_with("|||||||")) {
    result.kind = Kind::conflict;
  } else if (line.size() >= 3 && run_of(line, "-*_= ") == line.size()) {
    result.kind = Kind::rule;
  } else if (line.starts_with("<!--") || is_placeholder(line)) {
    result.kind = Kind::remark;
  } else if (read_field(line, result)) {
    result.kind = Kind::field;
  }
  return result;
}

/// Backslashes in front count for nothing, so that a line which already has one gets another and keeps its
/// own.
bool looks_like_a_marker(std::string_view line) {
  line.remove_prefix(run_of(line, " \t"));
  return classify(line.substr(run_of(line, "\\"))).kind != Kind::text;
}

std::string unescaped(std::string_view line) {
  std::string plain(line);
  if (const size_t indent = run_of(line, " \t");
      line.substr(indent).starts_with('\\') && looks_like_a_marker(line)) {
    plain.erase(indent, 1);
  }
  return plain;
}

}  // namespace

std::vector<FormatLine> format_lines(std::string_view text) {
  const bool only_returns = !contains(text, "\n");
  const std::vector<std::string_view> lines = only_returns ? split(text, '\r') : split_lines(text);
  // A fence or a comment that is never closed is only text, or it would swallow every later entry.
  size_t last_fence = 0;
  size_t last_comment_end = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    last_fence = is_fence(trim(lines[i])) ? i : last_fence;
    last_comment_end = contains(lines[i], "-->") ? i + 1 : last_comment_end;
  }
  std::vector<FormatLine> result;
  Kind block = Kind::text;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view bare = trim(lines[i]);
    FormatLine line = block == Kind::text ? classify(lines[i]) : FormatLine{block};
    if (block == Kind::text && bare.starts_with("<!--")) {
      block = line.kind = i < last_comment_end ? Kind::remark : Kind::text;
    }
    if (block == Kind::remark && contains(bare, "-->")) {
      line.kind = bare.ends_with("-->") ? Kind::remark : Kind::text;
      block = Kind::text;
    } else if (line.kind == Kind::code && is_fence(bare)) {
      const bool inline_code = bare.find("```", run_of(bare, "`")) != std::string_view::npos;
      block = block == Kind::text && i < last_fence && !inline_code ? Kind::code : Kind::text;
    }
    line.number = i + 1;
    line.whole = line.kind == Kind::text ? unescaped(lines[i]) : std::string(lines[i]);
    result.push_back(std::move(line));
  }
  return result;
}

std::string escape_markers(std::string_view text, bool starts_a_line) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    const bool escape = (starts_a_line || !lines.empty()) && looks_like_a_marker(line);
    lines.emplace_back(line).insert(run_of(line, " \t"), escape ? "\\" : "");
  }
  return join(lines, "\n");
}

std::string mark_comment(const std::string& mark) {
  return mark.empty() ? "" : fmt::format("{}{} -->\n", k_mark_start, mark);
}

std::optional<std::string_view> mark_in_comment(std::string_view line) {
  line = trim(line);
  return line.starts_with(k_mark_start) && line.ends_with("-->")
             ? std::optional(line.substr(k_mark_start.size()))
             : std::nullopt;
}

std::string_view after_separator(std::string_view text) {
  text = trim_pasted(text);
  if (text.starts_with(':') || text.starts_with('|')) {
    text.remove_prefix(1);
  } else {
    while (take_dash(text)) {
    }
  }
  return trim_pasted(text);
}

bool is_known_label(std::string_view label) {
  return is_one_of(lowercase(label),
                   {"what", "impact", "needs", "resolution", "context", "decision", "alternatives",
                    "alternatives considered", "status", "objective", "updated"});
}

bool can_be_label(std::string_view text) {
  constexpr size_t k_longest = 60;
  return !text.empty() && text.size() <= k_longest && text.find_first_of("*:\r") == std::string_view::npos;
}

}  // namespace planguard
