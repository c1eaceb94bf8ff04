#include <algorithm>
#include <set>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/exchange/day_file.hpp"
#include "watch/exchange/entry_file.hpp"
#include "watch/exchange/todo_file.hpp"
#include "watch/exchange/worklog_files.hpp"
#include "watch/os/open_file.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/worklog_rows.hpp"
#include "watch/worklog/history.hpp"

namespace planguard {
namespace {

struct ExportedFile {
  std::string path;
  std::string text;
  /// Of a day's file.
  std::vector<Entry> sections;
  /// What is there now, decoded.
  std::optional<std::string> present;

  bool is_current() const {
    return present && worklog_file_fingerprint(*present) == worklog_file_fingerprint(text);
  }
};

std::vector<ExportedFile> files_to_export(WorklogRows rows, const std::string& folder) {
  std::vector<ExportedFile> files;
  for (const EntryKind kind : k_entry_kinds) {
    std::vector<Entry> entries = rows.entries(kind, Selection::all);
    sort_by_origin(entries);
    if (kind == EntryKind::todo) {
      for (const bool archive : {false, true}) {
        files.push_back({join_path(folder, todo_file_name(archive)), todo_file_text(entries, archive)});
      }
    } else {
      files.push_back({join_path(folder, entry_file_name(kind)), entry_file_text(entries, kind)});
    }
  }
  std::map<std::string, std::vector<Entry>> days;
  for (Entry& section : rows.entries(EntryKind::log, Selection::all)) {
    days[section.created].push_back(std::move(section));
  }
  for (const auto& [date, sections] : days) {
    files.push_back(
        {fmt::format("{}/{}/{}.md", folder, k_days_folder, date), day_file_text(sections, date), sections});
  }
  for (ExportedFile& file : files) {
    if (const std::optional<std::string> bytes = read_file(file.path, k_max_import_size)) {
      file.present = decode_text(*bytes);
    }
  }
  return files;
}

/// Days are many, so the store keeps no record of their files: the sections themselves tell.
bool has_only_known_sections(const std::string& present, const std::vector<Entry>& sections) {
  std::set<std::pair<std::string, std::string>> known;
  for (const Entry& section : sections) {
    for (const std::string& mark : EntryField{"text", nullptr, "text"}.trail(section)) {
      known.emplace(section.title, mark);
    }
  }
  return std::ranges::all_of(read_day_file(present, ""), [&](const Entry& section) {
    return known.contains({section.title, value_mark(section.detail("text"))});
  });
}

bool may_overwrite(Database& store, int64_t repository, const ExportedFile& file) {
  if (!file.present || file.is_current()) {
    return true;
  }
  return file.sections.empty()
             ? is_known_file(store, repository, {file.path, worklog_file_fingerprint(*file.present)},
                             FileUse::exported)
             : has_only_known_sections(*file.present, file.sections);
}

}  // namespace

std::vector<std::string> export_worklog(Database& store, const std::string& root, const std::string& folder,
                                        bool force) {
  make_directories(folder);
  // Exports to one folder take turns, so that the last to write has read the latest entries.
  const Fd turn = open_to_read(folder);
  lock_file(turn);
  const int64_t repository = ensure_repository(store, root);
  const std::vector<ExportedFile> files = files_to_export({store, repository}, folder);

  std::vector<std::string> foreign;
  std::vector<KnownFile> own;
  for (const ExportedFile& file : files) {
    const bool is_own = may_overwrite(store, repository, file);
    if (!is_own) {
      foreign.push_back(file.path);
    }
    if (file.sections.empty()) {
      own.push_back({file.path, worklog_file_fingerprint(file.text)});
      if (is_own && file.present && !file.is_current()) {
        own.push_back({file.path, worklog_file_fingerprint(*file.present)});
      }
    }
  }
  if (!force && !foreign.empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("nothing was exported, because planguard did not write what is now in {}. Run "
                            "`planguard worklog import` to keep it, then export with --force",
                            join(foreign, ", ")));
  }
  // The old text and the new are on record before a file changes, so a kill leaves none disowned.
  set_known_files(store, repository, own, FileUse::exported);
  remove_abandoned_files(folder);
  remove_abandoned_files(join_path(folder, k_days_folder));
  std::vector<std::string> paths;
  for (const ExportedFile& file : files) {
    if (!file.is_current()) {
      write_atomically(file.path, file.text);
    }
    if (!file.is_current() || file.sections.empty()) {
      paths.push_back(file.path);
    }
  }
  return paths;
}

}  // namespace planguard
