#include "watch/exchange/day_file.hpp"

#include <algorithm>

#include "policy/base/text.hpp"
#include "watch/exchange/markdown_lines.hpp"
#include "watch/worklog/history.hpp"

namespace planguard {
namespace {

/// Backslashes in front count for nothing, so that a line which already has one keeps its own.
bool needs_escape(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of('\\'), line.size()));
  return line.starts_with("## ") || line.starts_with("<<<<<<<") || line.starts_with("|||||||") ||
         line.starts_with("=======") || line.starts_with(">>>>>>>") || mark_in_comment(line);
}

/// Milliseconds since midnight, from the first "H:MM" in a heading; else 0.
int64_t place_named(std::string_view heading) {
  for (const std::string_view word : split(heading, ' ')) {
    const std::vector<std::string_view> parts = split(word, ':');
    const int64_t hours = parts.size() > 1 ? parse_integer(parts[0]).value_or(-1) : -1;
    if (hours >= 0 && hours < 24) {
      return (hours * 60 + parse_integer(parts[1].substr(0, 2)).value_or(0)) * 60'000;
    }
  }
  return 0;
}

}  // namespace

std::vector<Entry> read_day_file(std::string_view text, const std::string& date) {
  std::vector<Entry> sections = {{.id = {EntryKind::log}, .title = "Notes", .created = date}};
  std::vector<std::string> texts(1);
  bool at_the_top = true;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with("## ") && !tidy(line.substr(2)).empty()) {
      sections.push_back(
          {.id = {EntryKind::log}, .title = on_one_line(tidy(line.substr(2))), .created = date});
      texts.emplace_back();
    } else if (const std::optional<std::string_view> mark = mark_in_comment(line)) {
      read_sync_mark(*mark, sections.back());
    } else if (!at_the_top || !line.starts_with("# ")) {
      texts.back().append(line.substr(line.starts_with('\\') && needs_escape(line) ? 1 : 0)).append("\n");
    }
    at_the_top = at_the_top && trim(line).empty();
  }
  int64_t place = 0;
  for (size_t i = 0; i < sections.size(); ++i) {
    Entry& section = sections[i];
    section.add_detail("text", texts[i]);
    if (section.uid.empty()) {
      section.first_number = std::max(place + 1, place_named(section.title));
    }
    place = section.first_number = std::min(section.first_number, log_number("", INT64_MAX) / 2);
  }
  if (sections.front().details.empty()) {
    sections.erase(sections.begin());
  }
  return sections;
}

std::string day_file_text(std::vector<Entry> sections, const std::string& date) {
  sort_by_origin(sections);
  std::string text = fmt::format("# Session — {}\n", date);
  for (const Entry& section : sections) {
    text += fmt::format("\n## {}\n{}\n", section.title, mark_comment(sync_mark(section)));
    const std::string body = section.detail("text");
    for (const std::string_view line : split_lines(body)) {
      text += fmt::format("{}{}\n", needs_escape(line) ? "\\" : "", line);
    }
  }
  return text;
}

}  // namespace planguard
