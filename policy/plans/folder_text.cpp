#include "policy/plans/folder_text.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/blocks.hpp"
#include "policy/rules/plan_places.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_marker_start = "<!-- planguard file: ";
constexpr std::string_view k_marker_end = " -->";
constexpr std::string_view k_note_start = " | ";
constexpr std::string_view k_note_of_mark = " | byte-order mark";
constexpr std::string_view k_note_of_open_end = " | no final line break";
constexpr std::string_view k_binary_start = "not text, ";

/// As a reviewer reads them: what and why, how, the details, the tasks, and last the tools' own files.
size_t reading_rank(std::string_view name) {
  constexpr auto k_leading = std::to_array<std::string_view>(
      {"README.md", "proposal.md", "spec.md", "requirements.md", "bugfix.md", "design.md", "plan.md"});
  const size_t lead = std::ranges::find(k_leading, name) - k_leading.begin();
  return lead + (name.starts_with('.') ? 3 : name == "tasks.md" ? 2 : contains(name, "/") ? 1 : 0);
}

/// Adds one backslash to each line that is a marker's start after any backslashes, or takes one away.
void append_body(std::string& out, std::string_view body, bool escapes) {
  while (!body.empty()) {
    const char* start = body.data();
    const std::string_view line = take_line(body);
    if (line.substr(std::min(line.find_first_not_of('\\'), line.size())).starts_with(k_marker_start)) {
      out += escapes ? "\\" : "";
      start += !escapes && line.starts_with('\\') ? 1 : 0;
    }
    out.append(start, body.data());
  }
}

std::optional<FileSection> section_marked_by(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  if (!line.starts_with(k_marker_start) || !line.substr(k_marker_start.size()).ends_with(k_marker_end)) {
    return std::nullopt;
  }
  line = line.substr(k_marker_start.size(), line.size() - k_marker_start.size() - k_marker_end.size());
  const std::string_view name = line.substr(0, line.find(k_note_start));
  const std::string_view note = line.substr(std::min(name.size() + k_note_start.size(), line.size()));
  if (note.starts_with(k_binary_start)) {
    return FileSection{name, note};
  }
  // No other words may stand in a marker, where the essence would not cover them.
  line.remove_prefix(name.size());
  line.remove_prefix(line.starts_with(k_note_of_mark) ? k_note_of_mark.size() : 0);
  return line.empty() || line == k_note_of_open_end ? std::optional(FileSection{name}) : std::nullopt;
}

}  // namespace

bool is_folder_file_name(std::string_view name) {
  const auto is_plain = [](unsigned char byte) { return byte >= ' ' && byte != 0x7F && byte != '|'; };
  const auto is_step = [](std::string_view part) { return !is_one_of(part, {"", ".", ".."}); };
  return !name.empty() && name.size() < k_max_path && is_utf8(name) && std::ranges::all_of(name, is_plain) &&
         std::ranges::all_of(split(name, '/'), is_step) && counts_in_folder(name);
}

std::string binary_in_words(size_t size, std::string_view sha256) {
  return fmt::format("{}{} bytes, SHA-256 {}", k_binary_start, size, sha256);
}

std::string join_files(std::vector<FolderFile> files) {
  std::ranges::sort(files, {}, [](const FolderFile& file) {
    return std::pair(reading_rank(file.name), std::string_view(file.name));
  });
  std::string text;
  for (const FolderFile& file : files) {
    const std::string_view body = std::string_view(file.text).substr(mark_length(file.text));
    const bool has_open_end = !body.empty() && !body.ends_with('\n');
    text +=
        fmt::format("{}{}{}{}{}{}{}\n", k_marker_start, file.name, file.binary.empty() ? "" : k_note_start,
                    file.binary, body.size() < file.text.size() ? k_note_of_mark : "",
                    has_open_end ? k_note_of_open_end : "", k_marker_end);
    append_body(text, body, true);
    text += has_open_end ? "\n" : "";
  }
  return text;
}

std::vector<FolderFile> split_files(std::string_view text) {
  if (!is_folder_text(text)) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("this plan is a folder, so its text must give each file under a line such as "
                            "{}tasks.md{}, and start with such a line",
                            k_marker_start, k_marker_end));
  }
  std::vector<FolderFile> files;
  std::set<std::string_view> names;
  for (const FileSection& section : sections_of(text)) {
    if (!is_folder_file_name(section.name) || !names.insert(section.name).second) {
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format("line {} names the file \"{}\". Give each file once, by a plain path within the "
                      "plan's folder",
                      section.line, shorten(section.name, 200)));
    }
    if (names.size() > k_max_folder_files) {
      throw Error(ErrorCode::limit,
                  fmt::format("the plan has more than the limit of {} files. Split it", k_max_folder_files));
    }
    if (section.body.starts_with(k_marker_start) ||
        contains(section.body, fmt::format("\n{}", k_marker_start))) {
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format("a line in {} starts like a file's marker, but is none. Write it as {}NAME{}, or put "
                      "a backslash before it",
                      section.name, k_marker_start, k_marker_end));
    }
    FolderFile file{std::string(section.name), "", std::string(section.binary)};
    file.text = contains(section.marker, k_note_of_mark) ? k_byte_order_mark : "";
    append_body(file.text, section.body, false);
    if (contains(section.marker, k_note_of_open_end) && file.text.ends_with('\n')) {
      file.text.pop_back();
    }
    files.push_back(std::move(file));
  }
  return files;
}

bool FileSection::is_markdown() const {
  return lowercase(name).ends_with(".md");
}

bool is_folder_text(std::string_view text) {
  return text.starts_with(k_marker_start) && section_marked_by(take_line(text));
}

std::vector<FileSection> sections_of(std::string_view text) {
  std::vector<FileSection> sections;
  std::string_view rest = is_folder_text(text) ? text : "";
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (auto section = section_marked_by(line)) {
      section->marker = {line.data(), rest.data()};
      section->body = rest.substr(0, 0);
      section->line = number;
      sections.push_back(*section);
    } else {
      sections.back().body = {sections.back().body.data(), rest.data()};
    }
  }
  return sections;
}

}  // namespace planguard
