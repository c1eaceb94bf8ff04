#include <cctype>

#include "policy/base/text.hpp"
#include "watch/exchange/entry_file.hpp"
#include "watch/exchange/markdown_lines.hpp"
#include "watch/worklog/history.hpp"

namespace planguard {
namespace {

std::string capitalised(std::string text) {
  if (!text.empty()) {
    text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  }
  return text;
}

std::string field(std::string_view label, std::string_view text) {
  const bool is_list = text.starts_with("- ");
  return fmt::format("\n**{}:**{}{}\n", label, is_list ? "\n" : " ", escape_markers(text, is_list));
}

std::string heading(const Entry& entry) {
  const std::string start =
      fmt::format("\n## {} — {}", entry.id.text(), entry.created.empty() ? k_undated : entry.created);
  if (entry.id.kind == EntryKind::decision) {
    return fmt::format("{}: {}\n", start, entry.title);
  }
  return entry.is_open()
             ? start + " [OPEN]\n"
             : fmt::format("{} [RESOLVED{}{}]\n", start, entry.closed.empty() ? "" : " ", entry.closed);
}

}  // namespace

std::string entry_file_name(EntryKind kind) {
  return plural_of(kind) + ".md";
}

std::string entry_file_text(const std::vector<Entry>& entries, EntryKind kind) {
  std::string text = kind == EntryKind::blocker ? "# Blockers & Open Questions\n" : "# Decisions\n";
  if (entries.empty()) {
    text += fmt::format("\n_No {} yet._\n", plural_of(kind));
  }
  for (const Entry& entry : entries) {
    text += heading(entry) + mark_comment(sync_mark(entry));
    if (kind == EntryKind::blocker) {
      text += field("What", entry.title);
    }
    for (const auto& [key, detail] : entry.ordered_details()) {
      text += field(is_detail_key(kind, key) ? capitalised(key) : key, detail);
    }
    if (kind == EntryKind::decision) {
      text += field("Status", entry.superseded_by == 0
                                  ? capitalised(entry.status)
                                  : "Superseded by " + EntryId{kind, entry.superseded_by}.text());
    }
    if (entry.first_number != entry.id.number && entry.first_number != 0) {
      text += field("First id", EntryId{kind, entry.first_number}.text());
    }
    if (!entry.uid.empty()) {
      // A line that never changes and occurs once, so that git takes no entry's lines for its neighbour's.
      text += fmt::format("<!-- end {} -->\n", entry.uid);
    }
  }
  return text;
}

}  // namespace planguard
