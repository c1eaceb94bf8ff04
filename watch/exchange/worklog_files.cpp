#include "watch/exchange/worklog_files.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/exchange/entry_file.hpp"
#include "watch/exchange/todo_file.hpp"
#include "watch/memory/worklog.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

struct ExportedFile {
  std::string path;
  std::string text;
};

bool may_overwrite(Database& store, const ExportedFile& file) {
  const std::optional<std::string> present = read_file(file.path, k_max_import_size);
  return !present || *present == file.text ||
         store.number("SELECT count(*) FROM exports WHERE path = ? AND fingerprint = ?", file.path,
                      fingerprint(*present)) > 0;
}

void refuse_foreign_files(Database& store, const std::vector<ExportedFile>& files) {
  std::vector<std::string> foreign;
  for (const ExportedFile& file : files) {
    if (!may_overwrite(store, file)) {
      foreign.push_back(file.path);
    }
  }
  if (!foreign.empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("nothing was exported, because planguard did not write what is now in {}. Run "
                            "`planguard worklog import` to keep it, then export with --force",
                            join(foreign, ", ")));
  }
}

}  // namespace

WorklogReading read_worklog_folder(const std::string& folder) {
  WorklogReading reading;
  const auto keep = [&](std::vector<Entry> entries) {
    std::ranges::move(entries, std::back_inserter(reading.entries));
  };
  bool found = false;
  // The active todos come first, so that where an id was reused it is the archived item that gets a new one.
  for (const bool archive : {false, true}) {
    found |= reading.read_if_present(folder, todo_file_name(archive), [&](const std::string& text) {
      keep(read_todo_file(text, archive, reading.warnings));
    });
  }
  for (const EntryKind kind : {EntryKind::blocker, EntryKind::decision}) {
    found |= reading.read_if_present(folder, entry_file_name(kind), [&](const std::string& text) {
      keep(read_entry_file(text, kind, reading.warnings));
    });
  }
  if (!found) {
    throw Error(ErrorCode::not_found, folder +
                                          " has no todos.json, todos.done.json, blockers.md or decisions.md. "
                                          "Name the folder that holds them");
  }
  if (is_directory(join_path(folder, "sessions"))) {
    reading.warnings.emplace_back("sessions/ was not imported: its daily logs stay where they are");
  }
  return reading;
}

std::vector<std::string> export_worklog(Database& store, const std::string& root, const std::string& folder,
                                        bool force) {
  Transaction transaction(store);
  Worklog worklog(store, root);
  std::vector<ExportedFile> files;
  for (const EntryKind kind : k_entry_kinds) {
    const std::vector<Entry> entries = worklog.entries(kind, Worklog::Selection::all);
    if (kind == EntryKind::todo) {
      for (const bool archive : {false, true}) {
        files.push_back({join_path(folder, todo_file_name(archive)), todo_file_text(entries, archive)});
      }
    } else {
      files.push_back({join_path(folder, entry_file_name(kind)), entry_file_text(entries, kind)});
    }
    for (const Entry& entry : entries) {
      worklog.set_shared_form(entry, folder);
    }
  }
  if (!force) {
    refuse_foreign_files(store, files);
  }
  std::vector<std::string> paths;
  for (const ExportedFile& file : files) {
    write_atomically(file.path, file.text);
    store.run("DELETE FROM exports WHERE path = ?", file.path);
    store.run("INSERT INTO exports VALUES(?, ?)", file.path, fingerprint(file.text));
    paths.push_back(file.path);
  }
  transaction.commit();
  return paths;
}

}  // namespace planguard
