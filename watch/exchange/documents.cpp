#include "watch/exchange/documents.hpp"

#include <algorithm>
#include <array>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/plan_name.hpp"
#include "watch/memory/worklog.hpp"
#include "watch/memory/worklog_folder.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/open_file.hpp"

namespace planguard {
namespace {

constexpr std::array<std::string_view, 3> k_templates = {
    "# ADR-{number}: {title}\n\n**Date:** {date}\n\n**Status:** {status}\n\n## Context\n\n{context}\n\n"
    "## Decision\n\n{decision}\n\n## Alternatives\n\n{alternatives}\n\n## Consequences\n",
    "# Report {number}: {title}\n\n**Date:** {date}\n\n## Summary\n\n## Method\n\n## Findings\n\n"
    "## Recommendations\n",
    "# Research {number}: {title}\n\n**Date:** {date}\n\n## Question\n\n## Notes\n\n## Sources\n",
};

/// How a folder's documents are named, going by the one with the highest number.
struct Series {
  std::string folder;
  std::string prefix;
  int64_t last = 0;
  size_t digits = 3;
};

/// With `prefixed`, a name must start with `word`, since the folder holds other things too.
Series series_in(const std::string& folder, const std::string& word, bool prefixed) {
  Series series{folder, prefixed ? word + "-" : ""};
  for (const FolderEntry& file : list_folder(folder)) {
    const std::string_view name = file_name_of(file.path);
    const size_t start = std::min(name.find_first_of("0123456789"), name.size());
    std::string_view rest = name.substr(start);
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    const std::string before = plain_word(name.substr(0, start));
    const int64_t number = digits.size() < 7 ? parse_integer(digits).value_or(0) : 0;
    if ((before == word || (before.empty() && !prefixed)) && !name.starts_with('.') && number > series.last &&
        !take_iso_date(rest)) {
      series = {folder, std::string(name.substr(0, start)), number, digits.size()};
    }
  }
  return series;
}

Series series_of(const std::string& root, DocumentKind kind) {
  if (kind != DocumentKind::adr) {
    const bool report = kind == DocumentKind::report;
    return series_in(fmt::format("{}/{}/{}", root, k_worklog_folder, report ? "reports" : "research"),
                     report ? "report" : "research", false);
  }
  Series series = series_in(root + "/docs", "adr", true);
  for (const char* folder : {"docs/adr", "docs/adrs", "docs/decisions", "doc/adr"}) {
    if (Series own = series_in(join_path(root, folder), "adr", false); own.last > series.last) {
      series = std::move(own);
    }
  }
  return series;
}

/// In one pass, so that a value which looks like a placeholder stays as it is.
std::string filled(std::string_view pattern, const std::map<std::string, std::string, std::less<>>& values) {
  std::string text;
  while (!pattern.empty()) {
    const size_t end = pattern.starts_with('{') ? pattern.substr(0, 20).find('}') : std::string_view::npos;
    const auto value = end == std::string_view::npos ? values.end() : values.find(pattern.substr(1, end - 1));
    text += value == values.end() ? pattern.substr(0, 1) : value->second;
    pattern.remove_prefix(value == values.end() ? 1 : end + 1);
  }
  return text;
}

}  // namespace

std::vector<std::string> document_kinds() {
  return {"adr", "report", "research"};
}

std::optional<DocumentKind> document_kind_named(std::string_view name) {
  const std::vector<std::string> names = document_kinds();
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt
                              : std::optional(static_cast<DocumentKind>(found - names.begin()));
}

DocumentDraft::DocumentDraft(std::string root, DocumentKind kind, std::string_view title)
    : m_root(std::move(root)), m_kind(kind), m_title(on_one_line(tidy(title))) {
  if (m_title.empty()) {
    throw Error(ErrorCode::invalid_argument, "a document needs a title. Say what it is about");
  }
  const Series series = series_of(m_root, kind);
  m_number = series.last + 1;
  m_digits = fmt::format("{:0{}}", m_number, series.digits);
  m_path = fmt::format("{}/{}{}-{}", series.folder, series.prefix, m_digits,
                       plan_file_name("{slug}.md", {.session = m_title, .slug = m_title}));
}

void DocumentDraft::write(const std::optional<Entry>& decision) const {
  const auto index = static_cast<size_t>(m_kind);
  const std::optional<std::string> own = read_file(
      fmt::format("{}/{}/templates/{}.md", m_root, k_worklog_folder, document_kinds().at(index)), k_mebibyte);
  std::string pattern =
      own ? replace_all(decode_text(*own), "\r\n", "\n") : std::string(k_templates.at(index));
  const Entry source = decision.value_or(Entry{.status = "proposed"});
  if (decision && !contains(pattern, "{entry}")) {
    pattern += "\n**Worklog decision:** {entry}\n";
  }
  std::string text =
      filled(pattern, {{"title", m_title},
                       {"number", m_digits},
                       {"date", local_date(now_ms())},
                       {"status", source.status},
                       {"entry", decision ? fmt::format("{} {}", source.id.text(), source.title) : ""},
                       {"context", source.detail("context")},
                       {"decision", source.detail("decision")},
                       {"alternatives", source.detail("alternatives")}});
  if (!own) {
    text = replace_all(text, "\n\n\n\n## ", "\n\n## ");
  }
  const std::string folder(parent_of(m_path));
  make_directories(folder);
  const Fd turn = open_to_read(folder);
  lock_file(turn);
  if (series_of(m_root, m_kind).last >= m_number || !write_atomically(m_path, text, IfExists::fail)) {
    throw Error(ErrorCode::conflict,
                fmt::format("another document has just taken the number {}. Try again", m_digits));
  }
}

}  // namespace planguard
