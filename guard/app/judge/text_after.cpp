#include "guard/app/judge/text_after.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

using MaybeText = std::optional<std::string>;

/// Each host has its own spelling.
const Json& first_member(const Json& input, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (input.contains(key)) {
      return input[key];
    }
  }
  return input[*keys.begin()];
}

/// Where `from` stands twice, a host replaces both or refuses.
MaybeText after_edit(const std::string& before, const Json& edit) {
  const Json& from = first_member(edit, {"old_string", "oldString", "old_str"});
  const Json& to = first_member(edit, {"new_string", "newString", "new_str"});
  if (!from.is_string() || !to.is_string() || !contains(before, from.text())) {
    return std::nullopt;
  }
  return from.text().empty() ? to.text() : replace_all(before, from.text(), to.text());
}

MaybeText after_write(const std::string& before, const Json& input) {
  if (const Json& whole = first_member(input, {"content", "file_text"}); whole.is_string()) {
    return whole.text();
  }
  if (input["edits"].empty()) {
    return after_edit(before, input);
  }
  MaybeText text = before;
  for (const Json& edit : input["edits"]) {
    text = text ? after_edit(*text, edit) : text;
  }
  return text;
}

/// `lines` follow the header of an added or updated file.
MaybeText after_hunks(std::string text, const std::vector<std::string_view>& lines) {
  std::string from;
  std::string to;
  text = '\n' + text + (text.empty() || text.ends_with('\n') ? "" : "\n");
  const auto apply = [&] {
    const size_t place = from.empty() ? text.size() - 1 : text.find('\n' + from);
    if (place == std::string::npos || (!from.empty() && place != text.rfind('\n' + from))) {
      return false;
    }
    text.replace(place + 1, from.size(), to);
    from = to = "";
    return true;
  };
  for (const std::string_view line : lines) {
    if (line.starts_with("@@")) {
      if (!apply()) {
        return std::nullopt;
      }
      continue;
    }
    const std::string rest = std::string(line.substr(line.empty() ? 0 : 1)) + '\n';
    from += line.starts_with('+') ? "" : rest;
    to += line.starts_with('-') ? "" : rest;
  }
  return apply() ? MaybeText(text.substr(1)) : std::nullopt;
}

/// Only for a patch that names the file once, and moves nothing there or away.
MaybeText after_patch(const std::string& before, std::string_view patch, const std::string& base,
                      const std::string& file) {
  std::vector<std::string_view> headers;
  std::vector<std::string_view> lines;
  bool is_within_file = false;
  for (const std::string_view line : split_lines(patch)) {
    if (!line.starts_with("*** ")) {
      if (is_within_file) {
        lines.push_back(line);
      }
      continue;
    }
    const size_t colon = line.find(':');
    const bool names_file =
        colon != std::string_view::npos &&
        real_path(join_path(base, expand_home(trim(line.substr(colon + 1)), home_directory()))) == file;
    if (names_file || (is_within_file && line.starts_with("*** Move"))) {
      headers.push_back(line.substr(0, colon));
    }
    is_within_file = names_file || (is_within_file && line.starts_with("*** End of File"));
  }
  if (headers.size() != 1 || headers.front() == "*** Move to") {
    return std::nullopt;
  }
  return after_hunks(headers.front() == "*** Update File" ? before : "", lines);
}

}  // namespace

std::optional<std::string> text_after(const ToolCall& call, const std::string& base, const std::string& file,
                                      const std::string& before) {
  if (call.kind == ToolCall::Kind::patch) {
    return after_patch(before, call.text, base, file);
  }
  return call.input == nullptr ? std::nullopt : after_write(before, *call.input);
}

}  // namespace planguard
