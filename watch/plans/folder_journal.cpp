#include "watch/plans/folder_journal.hpp"

#include <algorithm>
#include <set>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/folder_text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/os/open_file.hpp"

namespace planguard {
namespace {

std::string journal_path(const std::string& folder) {
  return join_path(folder, k_folder_journal);
}

/// Without the device, whose number can change at a restart.
Json folder_number(const std::string& folder) {
  return identity_of(folder).value_or(FileIdentity()).inode;
}

std::string journal_text(const std::string& folder, const std::vector<Replacement>& replacements) {
  Json files = Json::array();
  for (const Replacement& file : replacements) {
    files.push_back({{"name", path_below(file.path, folder)},
                     {"written", file.written},
                     {"old_copy", file_name_of(file.old_copy)}});
  }
  return json_text({{"folder", folder_number(folder)}, {"files", files}});
}

/// Null for any file but a journal that was written in this very folder.
Json read_journal(const std::string& folder, const Fd& file) {
  try {
    Json journal = parse_json(read_stream(file.get(), k_max_plan_size, "a journal"), "a journal");
    return member(journal, "folder") == folder_number(folder) ? journal : Json();
  } catch (const Error&) {
    return {};
  }
}

/// Only those that stay within the folder.
std::vector<Replacement> replacements_in(const Json& journal, const std::string& folder) {
  std::vector<Replacement> replacements;
  const std::string real_folder = real_path(folder);
  for (const Json& file : journal["files"]) {
    const std::string& name = file["name"].text();
    const std::string& copy = file["old_copy"].text();
    const std::string path = join_path(folder, name);
    if (is_folder_file_name(name) && !contains(copy, "/") &&
        real_path(path) == join_path(real_folder, name)) {
      replacements.push_back(
          {path, file["written"].text(), copy.empty() ? "" : join_path(parent_of(path), copy)});
    }
  }
  return replacements;
}

bool is_as_written(const Replacement& file) {
  const auto entry = entry_info(file.path);
  return entry ? entry->kind == FileKind::regular && entry->size <= k_max_plan_size &&
                     fingerprint(read_file(file.path, k_max_plan_size).value_or("")) == file.written
               : file.written.empty();
}

void put_files_back(const std::vector<Replacement>& replacements) {
  for (const Replacement& file : replacements) {
    if (is_as_written(file)) {
      file.old_copy.empty() ? remove_file(file.path) : rename_file(file.old_copy, file.path);
    }
  }
}

std::set<std::string> folders_of(const std::string& folder, const std::vector<Replacement>& replacements) {
  std::set<std::string> folders{folder};
  for (const Replacement& file : replacements) {
    folders.emplace(parent_of(file.path));
  }
  return folders;
}

/// In this order, so that a power cut cannot keep the journal's end and lose a rename.
void end_journal(const std::string& folder, const std::vector<Replacement>& replacements) {
  std::ranges::for_each(folders_of(folder, replacements), sync_folder);
  remove_file(journal_path(folder));
}

}  // namespace

FolderJournal::FolderJournal(const std::string& folder, std::vector<Replacement> replacements)
    : m_folder(folder),
      m_replacements(std::move(replacements)),
      m_file(journal_path(folder), journal_text(folder, m_replacements)) {}

void FolderJournal::begin() {
  m_lock = open_to_update(m_file.staged_path());
  lock_file(m_lock);
  m_file.publish();
  m_file.sync_folder();
}

void FolderJournal::commit() {
  end_journal(m_folder, m_replacements);
  m_lock = Fd();
}

void FolderJournal::roll_back() {
  put_files_back(m_replacements);
  commit();
}

void settle_folder(const std::string& folder) try {
  const Fd file = open_to_read(journal_path(folder));
  if (!file) {
    return;
  }
  lock_file(file);
  const Json journal =
      identity_of(journal_path(folder)) == file_info(file).identity ? read_journal(folder, file) : Json();
  if (journal.is_null()) {
    return;
  }
  const std::vector<Replacement> replacements = replacements_in(journal, folder);
  put_files_back(replacements);
  std::ranges::for_each(folders_of(folder, replacements), remove_abandoned_files);
  end_journal(folder, replacements);
  for (const Replacement& replacement : replacements) {
    remove_emptied_folders(replacement.path, folder);
  }
} catch (const Error& error) {
  throw Error(error.code(), fmt::format("a change to the plan {} was interrupted, and cannot be taken back: "
                                        "{}. Run `planguard plans list` where that folder can be written",
                                        folder, error.what()));
}

void remove_emptied_folders(std::string_view path, std::string_view folder) {
  std::string_view above = parent_of(path);
  while (is_within(above, folder) && remove_empty_folder(std::string(above))) {
    above = parent_of(above);
  }
}

}  // namespace planguard
