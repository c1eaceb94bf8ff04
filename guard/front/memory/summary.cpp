#include "guard/front/memory/summary.hpp"

#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

std::string brief(std::string_view text) {
  return printable(shorten(on_one_line(text), 100));
}

std::string part(const std::string& heading, const std::vector<std::string>& lines, size_t most,
                 std::string_view command) {
  std::string text = lines.empty() ? "" : fmt::format("\n{} ({})\n", heading, lines.size());
  for (size_t i = 0; i < std::min(most, lines.size()); ++i) {
    text += fmt::format("  {}\n", lines[i]);
  }
  return lines.size() > most
             ? fmt::format("{}  and {} more: planguard {}\n", text, lines.size() - most, command)
             : text;
}

}  // namespace

std::string memory_summary_text(const MemoryOverview& overview, Emphasis emphasis) {
  std::vector<std::string> lines;
  for (const auto& [session, saved] : overview.checkpoints) {
    lines.push_back(fmt::format("{} [{}] {}", printable(session), saved.status, brief(saved.title)));
  }
  std::string text = part(emphasis("Checkpoints"), lines, 3, "checkpoint list");
  constexpr std::array<std::string_view, 3> k_headings = {"Open todos", "Open blockers", "Decisions"};
  for (size_t i = 0; i < k_entry_kinds.size(); ++i) {
    lines.clear();
    for (const Entry& entry : overview.open.at(i)) {
      lines.push_back(fmt::format("{}{} {}", entry.id.text(),
                                  entry.priority.empty() ? "" : " [" + entry.priority + "]",
                                  brief(entry.title)));
    }
    const EntryKind kind = k_entry_kinds.at(i);
    text += part(emphasis(k_headings.at(i)), lines, kind == EntryKind::todo ? 5 : 3,
                 fmt::format("worklog {} list", name_of(kind)));
  }
  if (const std::optional<Entry>& log = overview.latest_log) {
    text += fmt::format("\n{}\n  {} {}: {}\n", emphasis("Last logged"), log->created, brief(log->title),
                        is_close_out(*log) ? "`planguard worklog log` shows it" : brief(log->detail("text")));
  }
  if (overview.files_to_import) {
    text += "\n.worklog/ has changes that were not imported: planguard worklog import\n";
  }
  return text;
}

std::string entry_report(std::string_view verb, const Entry& entry) {
  return fmt::format("{} {} {}: {}", verb, name_of(entry.id.kind), entry.id.text(),
                     printable(shorten(entry.title, 200)));
}

std::string archive_report(size_t count) {
  return fmt::format("Archived {} closed {}.", count, count == 1 ? "todo" : "todos");
}

std::string document_report(const WorklogDocument& document, const std::string& root) {
  return fmt::format("Wrote {}{}", printable(path_below(document.path, root)),
                     document.decision ? ", from " + document.decision->id.text() : "");
}

std::string log_text(const Entry& log) {
  return fmt::format("## {}\n\n{}", printable(log.title), printable_lines(log.detail("text")));
}

}  // namespace planguard
