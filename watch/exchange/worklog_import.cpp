#include <algorithm>
#include <set>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/exchange/conflicts.hpp"
#include "watch/exchange/day_file.hpp"
#include "watch/exchange/entry_file.hpp"
#include "watch/exchange/markdown_lines.hpp"
#include "watch/exchange/todo_file.hpp"
#include "watch/exchange/worklog_files.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/folder.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/worklog_rows.hpp"

namespace planguard {
namespace {

/// So many are saved under one hold of the write lock, for which hooks may be waiting.
constexpr size_t k_entries_at_once = 500;

/// Markers in a code block are somebody's example.
bool shows_conflict(std::string_view markdown) {
  return contains(markdown, "<<<<<<<") &&
         std::ranges::count(format_lines(markdown), FormatLine::Kind::conflict, &FormatLine::kind) > 0;
}

class FolderReader {
 public:
  explicit FolderReader(std::string folder) : m_folder(std::move(folder)) {
    // The active todos come first, so that where an id was reused it is the archived item that gets a new
    // one.
    for (const bool archive : {false, true}) {
      read(todo_file_name(archive),
           [&](const std::string& text) { return read_todo_file(text, archive, reading.warnings); });
    }
    for (const EntryKind kind : {EntryKind::blocker, EntryKind::decision}) {
      read(entry_file_name(kind),
           [&](const std::string& text) { return read_entry_file(text, kind, reading.warnings); });
    }
    read_days();
    if (!m_found) {
      throw Error(ErrorCode::not_found,
                  m_folder +
                      " has no todos.json, todos.done.json, blockers.md, decisions.md or sessions/. "
                      "Name the folder that holds them");
    }
  }

  Reading reading;
  std::vector<Entry> entries;
  /// Not the days'.
  std::vector<KnownFile> files;

 private:
  void read(const std::string& name,
            const std::function<std::vector<Entry>(const std::string&)>& entries_in) {
    const bool is_day = name.starts_with(k_days_folder);
    m_found |= reading.read_if_present(m_folder, name, [&](const std::string& text) {
      const std::vector<std::string> sides = is_day || name.ends_with(".json") || shows_conflict(text)
                                                 ? sides_of_conflict(text, name)
                                                 : std::vector{text};
      std::vector<Entry> found;
      for (const std::string& side : sides) {
        std::vector<Entry> of_side = entries_in(side);
        part_pasted_entries(of_side);
        link_successors(of_side);
        std::ranges::move(of_side, std::back_inserter(found));
      }
      std::ranges::move(found, std::back_inserter(entries));
      if (sides.size() > 1) {
        reading.warnings.push_back(name +
                                   " has a merge conflict, and both sides were read. `planguard worklog "
                                   "export --force` writes it resolved");
      }
      if (!is_day) {
        files.push_back({join_path(m_folder, name), worklog_file_fingerprint(text)});
      }
    });
  }

  void read_days() {
    std::set<std::string> names;
    for (const FolderEntry& file : list_folder(join_path(m_folder, k_days_folder))) {
      names.emplace(file_name_of(file.path));
    }
    for (const std::string& name : names) {
      std::string_view rest = name;
      const std::string path = fmt::format("{}/{}", k_days_folder, name);
      if (const std::optional<std::string> date = take_iso_date(rest); date && rest == ".md") {
        read(path, [&](const std::string& text) { return read_day_file(text, *date); });
      } else if (!name.starts_with('.')) {
        reading.warnings.push_back(path + ": left out, since its name is not YYYY-MM-DD.md");
      }
    }
  }

  std::string m_folder;
  bool m_found = false;
};

/// `after` starts with the entries of `before`. False if another process came between.
bool save_merged(WorklogRows& rows, const std::vector<Entry>& before, const std::vector<Entry>& after,
                 const ImportProgress& progress) {
  // An entry that takes another id does so in one step with whatever takes its place.
  std::vector<EntryId> vacated;
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i].id != after[i].id) {
      vacated.push_back(before[i].id);
    }
  }
  std::sort(vacated.begin(), vacated.end());
  std::vector<std::vector<Entry>> batches(1);
  size_t total = 0;
  for (size_t i = 0; i < after.size(); ++i) {
    if (i < before.size() && before[i] == after[i]) {
      continue;
    }
    const bool moves = (i < before.size() && before[i].id != after[i].id) ||
                       std::binary_search(vacated.begin(), vacated.end(), after[i].id);
    if (!moves && batches.back().size() >= k_entries_at_once) {
      batches.emplace_back();
    }
    (moves ? batches.front() : batches.back()).push_back(after[i]);
    ++total;
  }
  size_t done = 0;
  for (const std::vector<Entry>& batch : batches) {
    if (!rows.save(batch, std::exchange(vacated, {}))) {
      return false;
    }
    done += batch.size();
    if (progress) {
      progress(done, total);
    }
  }
  return true;
}

}  // namespace

WorklogImport import_worklog(Database& store, const std::string& root, const std::string& folder,
                             const ImportProgress& progress) {
  FolderReader files(folder);
  const int64_t repository = ensure_repository(store, root);
  const bool in_project = is_within(folder, root);
  const MergeSource source{
      fingerprint(in_project ? path_below(folder, root) : folder),
      in_project || was_exported_to(store, repository, join_path(folder, todo_file_name(false)))};
  while (true) {
    WorklogRows rows(store, repository);
    const std::vector<Entry> before = rows.everything();
    std::vector<Entry> after = before;
    MergeReport report = merge_entries(after, files.entries, source);
    if (save_merged(rows, before, after, progress)) {
      set_known_files(store, repository, files.files, FileUse::imported);
      return {std::move(files.reading), std::move(report)};
    }
  }
}

}  // namespace planguard
