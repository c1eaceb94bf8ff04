#include "guard/hosts/wiring/changes.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

constexpr size_t k_largest_settings_file = size_t{64} << 20;

void make_link(const std::string& path, const std::string& target) {
  make_directories(std::string(parent_of(path)), 0700);
  make_symbolic_link(path, target);
}

void delete_file(const std::string& path, const std::vector<std::string>& kept_folders) {
  remove_file(path);
  std::string folder(parent_of(path));
  while (std::ranges::count(kept_folders, folder) == 0 && remove_empty_folder(folder)) {
    folder = std::string(parent_of(folder));
  }
}

}  // namespace

std::string_view FileChange::action() const {
  if (!after) {
    return "delete";
  }
  return before ? "update" : "create";
}

std::optional<std::string> Changes::read(const std::string& path) const {
  const auto planned = std::ranges::find(m_files, path, &FileChange::path);
  return planned == m_files.end() ? read_file(path, k_largest_settings_file) : planned->after;
}

void Changes::write(const std::string& path, std::string text) {
  plan(path, std::move(text));
}

void Changes::write_program(const std::string& path, std::string text) {
  plan(path, std::move(text));
  if (!m_files.empty() && m_files.back().path == path) {
    m_files.back().executable = true;
  }
}

void Changes::remove(const std::string& path) {
  plan(path, std::nullopt);
}

void Changes::link(const std::string& path, const std::string& target) {
  if (real_path(path) != target && std::ranges::count(m_files, path, &FileChange::path) == 0) {
    m_files.push_back({.path = path, .before = std::nullopt, .after = target, .link = true});
  }
}

std::vector<FileChange> Changes::files_since(const Changes& earlier) const {
  std::vector<FileChange> files = m_files;
  std::erase_if(files,
                [&](const FileChange& change) { return std::ranges::count(earlier.m_files, change) > 0; });
  return files;
}

void Changes::plan(const std::string& path, std::optional<std::string> after) {
  std::erase_if(m_files, [&](const FileChange& change) { return change.path == path; });
  std::optional<std::string> before = read(path);
  if (before != after) {
    m_files.push_back({.path = path, .before = std::move(before), .after = std::move(after)});
  }
}

void Changes::apply(const std::vector<std::string>& kept_folders) const {
  for (const FileChange& change : m_files) {
    if (!change.after) {
      delete_file(change.path, kept_folders);
    } else if (change.link) {
      make_link(change.path, *change.after);
    } else {
      write_atomically(real_path(change.path), *change.after, IfExists::replace,
                       change.executable ? 0777 : 0666);
    }
  }
}

}  // namespace planguard
