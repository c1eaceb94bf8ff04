#include <algorithm>
#include <map>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/plans/plan_files.hpp"

namespace planguard {
namespace {

/// By path: what a file holds now, and what it is to hold.
using FileChanges = std::map<std::string, std::pair<std::optional<FolderFile>, std::optional<FolderFile>>>;

std::vector<FolderFile> files_in_text(const std::string& text) {
  return text.empty() ? std::vector<FolderFile>() : split_files(text);
}

/// A file that stays is not touched, and so keeps its time and its encoding.
FileChanges changes_for(const std::string& folder, const std::string& text) {
  FileChanges changes;
  for (FolderFile& file : files_in_text(read_plan_text(folder).value_or(""))) {
    const std::string path = join_path(folder, file.name);
    changes[path].first = std::move(file);
  }
  for (FolderFile& file : files_in_text(text)) {
    const std::string path = join_path(folder, file.name);
    changes[path].second = std::move(file);
  }
  std::erase_if(changes, [](const auto& change) { return change.second.first == change.second.second; });
  return changes;
}

}  // namespace

std::string text_as_written(const std::string& path, const std::string& content) {
  if (!is_folder_plan(path)) {
    return content;
  }
  const std::string text = decode_text(content);
  const auto is_the_plan = [&](const FolderEntry& file) { return file.path == join_path(path, "plan.md"); };
  if (!is_folder_text(text) && std::ranges::all_of(files_of_folder(path), is_the_plan)) {
    return folder_text(path, {folder_file("plan.md", content)});
  }
  std::vector<FolderFile> files = split_files(text);
  for (FolderFile& file : files) {
    file = file.binary.empty() ? folder_file(file.name, file.text) : file;
  }
  return folder_text(path, std::move(files));
}

std::vector<std::string> files_to_write(const std::string& path, const std::string& text) {
  std::vector<std::string> files;
  for (const auto& [file, change] : is_folder_plan(path) ? changes_for(path, text) : FileChanges()) {
    files.push_back(file);
  }
  return files.empty() ? std::vector{path} : files;
}

StagedPlan::StagedPlan(std::string path, const std::string& text) : m_path(std::move(path)) {
  if (!is_folder_plan(m_path)) {
    m_changes.push_back({.path = m_path, .staged = std::make_unique<StagedFile>(m_path, text)});
    return;
  }
  try {
    stage_folder(text);
  } catch (const Error&) {
    clear_away();
    throw;
  }
}

void StagedPlan::stage_folder(const std::string& text) {
  for (const auto& [path, versions] : changes_for(m_path, text)) {
    const auto& [before, after] = versions;
    if ((before && !before->binary.empty()) || (after && !after->binary.empty())) {
      throw Error(ErrorCode::conflict,
                  fmt::format("{} is not text, so planguard has no copy of it and cannot change it. Nothing "
                              "was written. {}",
                              path,
                              after ? "Put that file back as it was, or leave its line as it is"
                                    : "Move that file out of the folder first"));
    }
    Replacement& change = m_changes.emplace_back(Replacement{path});
    if (before) {
      change.before = fingerprint(read_file(path, k_max_plan_size).value_or(""));
    }
    if (after) {
      change.staged = std::make_unique<StagedFile>(path, after->text);
      change.after = mark_of_file(change.staged->staged_path());
    }
  }
}

StagedPlan::~StagedPlan() {
  clear_away();
}

/// Staging makes folders, and a removal empties them.
void StagedPlan::clear_away() {
  for (Replacement& change : m_changes) {
    change.staged.reset();
  }
  if (is_folder_plan(m_path) && !m_changes.empty()) {
    tidy_folder(m_path, m_changes);
  }
}

bool StagedPlan::publish(IfExists if_exists) {
  if (!is_folder_plan(m_path)) {
    return m_changes.front().staged->publish(if_exists);
  }
  if (if_exists == IfExists::fail && plan_entry(m_path)) {
    return false;
  }
  if (m_changes.size() > 1) {
    replace_together(m_path, m_changes);
  } else if (!m_changes.empty()) {
    const Replacement& change = m_changes.front();
    change.staged ? change.staged->publish() : remove_file(change.path);
  }
  return true;
}

void StagedPlan::sync() const {
  if (m_changes.size() == 1) {
    sync_folder(std::string(parent_of(m_changes.front().path)));
  }
}

bool write_plan_text(const std::string& path, const std::string& content, IfExists if_exists) {
  StagedPlan plan(path, text_as_written(path, content));
  if (!plan.publish(if_exists)) {
    return false;
  }
  plan.sync();
  return true;
}

void remove_plan_folder(const std::string& path, const std::string& recorded) {
  StagedPlan removal(path, "");
  if (read_plan_text(path) != recorded) {
    throw Error(ErrorCode::conflict,
                fmt::format("{} was saved meanwhile, and stays. Look at it, and try again", path));
  }
  removal.publish(IfExists::replace);
}

}  // namespace planguard
