#include <algorithm>
#include <utility>

#include "policy/base/text.hpp"
#include "watch/exchange/entry_file.hpp"
#include "watch/exchange/markdown_lines.hpp"
#include "watch/exchange/reading.hpp"
#include "watch/os/clock.hpp"
#include "watch/worklog/history.hpp"

namespace planguard {
namespace {

using Kind = FormatLine::Kind;

constexpr std::string_view k_digits = "0123456789";

std::string_view take_while(std::string_view& text, std::string_view letters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(taken.size());
  return taken;
}

/// Without the stars, brackets and pictures that may precede the first word.
std::string_view from_first_word(std::string_view text) {
  const auto is_plain = [](char letter) { return !plain_word({&letter, 1}).empty(); };
  return text.substr(std::ranges::find_if(text, is_plain) - text.begin());
}

std::string first_word(std::string_view text) {
  const std::string lower = lowercase(from_first_word(text));
  return lower.substr(0, lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}

std::string first_date(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of(k_digits), text.size()));
  return take_iso_date(text).value_or("");
}

bool means_resolved(std::string_view word) {
  return is_one_of(word, {"resolved", "closed", "done", "fixed"});
}

/// As the line under a file's title is.
bool is_italic(std::string_view line) {
  line = trim(line);
  return !line.empty() && (line.front() == '_' || line.front() == '*') && line.back() == line.front();
}

/// An entry as it stands in the file.
struct Section {
  size_t line = 0;
  size_t level = 0;
  int64_t number = 0;
  std::string created;
  /// What follows the id and the date.
  std::string heading;
  /// Text before the first label has an empty one.
  std::vector<std::pair<std::string, std::string>> fields = {{}};
  std::string mark;
};

/// Nothing unless the heading starts with an id of this kind. A model may have left "NNN" in it, or no
/// number.
std::optional<Section> section_under(const FormatLine& line, EntryKind kind) {
  const std::string prefix = plain_word(id_prefix(kind));
  std::string_view rest = from_first_word(line.label);
  if (first_word(rest) != prefix) {
    return std::nullopt;
  }
  rest = after_separator(rest.substr(prefix.size()));
  take_while(rest, "#_");
  Section section{line.number, line.heading_level};
  if (std::string_view probe = rest; !take_iso_date(probe)) {
    section.number = imported_number(take_while(rest, k_digits));
    rest.remove_prefix(rest.starts_with("NNN") ? 3 : 0);
    take_while(rest, "*~].");
    rest = after_separator(rest);
  }
  std::string_view dated = rest;
  take_while(dated, "([");
  if (const std::optional<std::string> date = take_iso_date(dated)) {
    section.created = *date;
    take_while(dated, ")]");
    rest = after_separator(dated);
  } else if (rest.starts_with(k_undated)) {
    rest = after_separator(rest.substr(k_undated.size()));
  }
  section.heading = rest;
  return section;
}

/// Cuts "[OPEN]" or "[RESOLVED date]", however bracketed, out of a blocker's heading. Resolved wins over
/// open.
void take_state(std::string& heading, Entry& blocker) {
  for (const std::string_view marker :
       {"[open", "(open", "OPEN", "[resolved", "(resolved", "RESOLVED", "[closed"}) {
    const bool bracketed = marker[0] == '[' || marker[0] == '(';
    const size_t start = (bracketed ? lowercase(heading) : heading).find(marker);
    if (start == std::string::npos || first_word(heading.substr(start)) != plain_word(marker)) {
      continue;
    }
    const size_t end = std::min(heading.find_first_of("])", start), heading.size() - 1) + 1;
    blocker.status = means_resolved(plain_word(marker)) ? "resolved" : "open";
    blocker.closed = blocker.is_open() ? "" : first_date(heading.substr(start, end - start));
    heading.erase(start, end - start);
  }
  const std::string_view rest = after_separator(heading);
  heading = std::string(rest.find_first_not_of("*~_ ") == std::string_view::npos ? "" : rest);
}

void read_status(const std::string& text, Entry& entry) {
  const std::string word = first_word(text);
  if (entry.id.kind == EntryKind::blocker) {
    if (means_resolved(word) && entry.is_open()) {
      entry.status = "resolved";
      entry.closed = first_date(text);
    }
  } else if (const std::string lower = lowercase(text);
             contains(lower, "superseded") || contains(lower, "superceded")) {
    entry.status = "superseded";
    const size_t by = lower.find("by", lower.find("super"));
    std::string_view rest =
        std::string_view(lower).substr(std::min(lower.find_first_of(k_digits, by), lower.size()));
    entry.superseded_by = imported_number(take_while(rest, k_digits));
  } else {
    entry.status = word;
  }
  const std::string understood = entry.superseded_by == 0 ? word : "supersededbyadr";
  std::string said = plain_word(text);
  std::erase_if(said, [](char letter) { return k_digits.find(letter) != std::string_view::npos; });
  if (said != understood) {
    entry.add_detail("Status note", text);
  }
}

void read_field(const std::string& label, const std::string& text, Entry& entry) {
  const std::string word = plain_word(label);
  if (word == "what" && entry.id.kind == EntryKind::blocker) {
    entry.title += fmt::format("{}{}", entry.title.empty() || text.empty() ? "" : "\n", text);
  } else if (word == "status") {
    read_status(text, entry);
  } else if (word == "firstid") {
    entry.first_number = imported_number(text);
  } else if (word == "date" && entry.created.empty() && !first_date(text).empty()) {
    entry.created = first_date(text);
  } else {
    const std::string key = word.starts_with("alternatives") ? "alternatives"
                            : label.empty()                  ? "notes"
                                                             : word;
    entry.add_detail(is_detail_key(entry.id.kind, key) ? key : label, text);
  }
}

Entry entry_of(Section section, EntryKind kind) {
  Entry entry{.id = {kind, section.number}, .first_number = section.number, .created = section.created};
  read_sync_mark(section.mark, entry);
  if (kind == EntryKind::blocker) {
    take_state(section.heading, entry);
  }
  for (const auto& [label, text] : section.fields) {
    read_field(label, tidy(text), entry);
  }
  const std::string heading = on_one_line(tidy(section.heading));
  if (!entry.title.empty()) {
    entry.add_detail("Heading", heading);
  } else if (!heading.empty()) {
    entry.title = heading;
  } else if (const auto details = entry.ordered_details(); !details.empty()) {
    entry.title =
        on_one_line(entry.details.contains("decision") ? entry.detail("decision") : details[0].second);
  }
  if (entry.status.empty()) {
    entry.status = kind == EntryKind::decision            ? "accepted"
                   : entry.details.contains("resolution") ? "resolved"
                                                          : "open";
  }
  return entry;
}

/// Cuts the file into sections, and warns once of each stretch of text that lies outside them.
std::vector<Section> sections_of(std::string_view text, EntryKind kind, std::vector<std::string>& warnings) {
  std::vector<Section> sections;
  bool inside = false;
  bool warned = false;
  const auto warn = [&](const FormatLine& line, std::string_view message) {
    warnings.push_back(fmt::format("{}:{}: {}", entry_file_name(kind), line.number, message));
  };
  for (const FormatLine& line : format_lines(text)) {
    if (line.kind == Kind::heading) {
      if (std::optional<Section> section = section_under(line, kind)) {
        sections.push_back(std::move(*section));
        inside = true;
        continue;
      }
      inside = inside && (line.heading_level > sections.back().level || is_known_label(line.label));
      warned = false;
    }
    if (line.kind == Kind::conflict) {
      warn(line, "left out a marker of a merge conflict");
    } else if (const auto mark = mark_in_comment(line.whole); mark && inside && line.kind == Kind::remark) {
      sections.back().mark = *mark;
    } else if (line.kind == Kind::rule || line.kind == Kind::remark) {
      continue;
    } else if (inside && (line.kind == Kind::field || line.kind == Kind::heading) &&
               can_be_label(line.label)) {
      sections.back().fields.emplace_back(line.label, line.value);
    } else if (inside) {
      sections.back().fields.back().second.append("\n").append(line.whole);
      if (line.kind == Kind::code && line.whole.starts_with(fmt::format("## {}", id_prefix(kind)))) {
        warn(line, "this heading is within a code block, so it was kept as text");
      }
    } else if (line.kind != Kind::heading && !trim(line.whole).empty() && !is_italic(line.whole) &&
               !std::exchange(warned, true)) {
      warn(line,
           fmt::format("left out text that is under no heading such as \"## {}\"", EntryId{kind, 1}.text()));
    }
  }
  return sections;
}

}  // namespace

std::vector<Entry> read_entry_file(std::string_view text, EntryKind kind,
                                   std::vector<std::string>& warnings) {
  std::vector<Entry> entries;
  for (const Section& section : sections_of(text, kind, warnings)) {
    Entry entry = entry_of(section, kind);
    const bool is_template = section.number == 0 && section.heading.starts_with("YYYY");
    if (is_template || entry.title.empty()) {
      warnings.push_back(
          fmt::format("{}:{}: left out {}", entry_file_name(kind), section.line,
                      is_template ? "a template that was not filled in" : "an entry that has no text"));
    } else {
      entries.push_back(std::move(entry));
    }
  }
  return entries;
}

}  // namespace planguard
