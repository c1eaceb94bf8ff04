#include "watch/os/folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/links.hpp"
#include "watch/os/system.hpp"

namespace planguard {
namespace {

FileKind kind_of_entry(const dirent& entry, const std::string& path) {
  switch (entry.d_type) {
    case DT_REG:
      return FileKind::regular;
    case DT_DIR:
      return FileKind::directory;
    case DT_LNK:
      return FileKind::link;
    case DT_UNKNOWN:
      return entry_info(path).value_or(FileInfo()).kind;
    default:
      return FileKind::other;
  }
}

}  // namespace

std::vector<FolderEntry> list_folder(const std::string& folder) {
  std::vector<FolderEntry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  while (listing) {
    errno = 0;
    const dirent* entry = readdir(listing.get());
    if (entry == nullptr) {
      break;
    }
    if (!is_one_of(entry->d_name, {".", ".."})) {
      std::string path = join_path(folder, entry->d_name);
      const FileKind kind = kind_of_entry(*entry, path);
      entries.push_back({std::move(path), kind});
    }
  }
  if (errno != 0 && errno != ENOENT && errno != ENOTDIR) {
    throw system_failure("list", folder);
  }
  return entries;
}

std::vector<FolderEntry> list_folder_if_readable(const std::string& folder) {
  try {
    return list_folder(folder);
  } catch (const Error&) {
    return {};
  }
}

bool remove_file(const std::string& path) {
  if (unlink(path.c_str()) == 0) {
    return true;
  }
  return errno == ENOENT ? false : throw system_failure("delete", path);
}

bool remove_empty_folder(const std::string& path) {
  return rmdir(path.c_str()) == 0;
}

void remove_tree(const std::string& path) {
  std::error_code error;
  std::filesystem::remove_all(path, error);
  if (error) {
    errno = error.value();
    throw system_failure("delete", path);
  }
}

bool rename_file(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) == 0) {
    return true;
  }
  const Error failure = system_failure("move", fmt::format("{} to {}", from, to));
  return failure.code() == ErrorCode::not_found && !path_exists(from) ? false : throw Error(failure);
}

bool rename_to_free_name(const std::string& from, const std::string& to) {
  if (rename_unless_taken(from, to)) {
    unlink(from.c_str());  // Where it was moved by a second link.
    return true;
  }
  return errno == EEXIST ? false : throw system_failure("write", to);
}

void make_symbolic_link(const std::string& path, const std::string& target) {
  // By a rename, so that whoever runs the link meanwhile never finds it missing.
  const std::string fresh = fmt::format("{}/.planguard-{}.link", parent_of(path), getpid());
  unlink(fresh.c_str());
  if (symlink(target.c_str(), fresh.c_str()) != 0 || std::rename(fresh.c_str(), path.c_str()) != 0) {
    const Error failure = system_failure("create", path);
    unlink(fresh.c_str());
    throw Error(failure);
  }
}

void sync_folder(const std::string& folder) {
  // A folder can be writable and yet not readable, and some file systems cannot sync one.
  const Fd directory(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (directory && !flush_to_disk(directory) && errno != EINVAL) {
    throw system_failure("sync", folder);
  }
}

TemporaryFolder::TemporaryFolder(std::string_view prefix)
    : m_path(fmt::format("{}/{}.XXXXXX", environment_variable("TMPDIR").value_or("/tmp"), prefix)) {
  if (mkdtemp(m_path.data()) == nullptr) {
    throw system_failure("create", m_path);
  }
  m_path = real_path(m_path.starts_with('/') ? m_path : join_path(working_directory(), m_path));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(m_path, ignored);
}

}  // namespace planguard
