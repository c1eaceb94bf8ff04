#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <tuple>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/system.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_staged_prefix = ".planguard-";
constexpr std::string_view k_staged_suffix = ".tmp";

bool take_attributes(const Fd& file, const struct stat& old) {
  // Only root can give a file away, and others can at most keep its group.
  if (fchown(file.get(), old.st_uid, old.st_gid) != 0) {
    std::ignore = fchown(file.get(), static_cast<uid_t>(-1), old.st_gid);
  }
  return fchmod(file.get(), old.st_mode & 07777) == 0;
}

}  // namespace

StagedFile::StagedFile(std::string path, std::string_view bytes, mode_t mode)
    : m_path(std::move(path)),
      m_staged(fmt::format("{}/{}{}-{}{}", parent_of(m_path), k_staged_prefix, getpid(),
                           instant_now().time_since_epoch().count(), k_staged_suffix)) {
  make_directories(std::string(parent_of(m_path)));
  struct stat old {};
  const bool replaces = lstat(m_path.c_str(), &old) == 0 && S_ISREG(old.st_mode);
  const Fd file(open(m_staged.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : mode));
  if (!file || !write_all(file.get(), bytes) || (replaces && !take_attributes(file, old)) ||
      !flush_to_disk(file)) {
    const Error failure = system_failure("write", m_path);
    unlink(m_staged.c_str());
    throw Error(failure);
  }
}

StagedFile::~StagedFile() {
  unlink(m_staged.c_str());
}

bool StagedFile::publish(IfExists if_exists) {
  if (if_exists == IfExists::fail) {
    return rename_to_free_name(m_staged, m_path);
  }
  return std::rename(m_staged.c_str(), m_path.c_str()) == 0 ? true : throw system_failure("write", m_path);
}

void StagedFile::sync_folder() const {
  planguard::sync_folder(std::string(parent_of(m_path)));
}

bool write_atomically(const std::string& path, std::string_view bytes, IfExists if_exists, mode_t mode) {
  StagedFile file(path, bytes, mode);
  if (!file.publish(if_exists)) {
    return false;
  }
  file.sync_folder();
  return true;
}

void remove_abandoned_files(const std::string& folder) {
  for (const FolderEntry& entry : list_folder_if_readable(folder)) {
    const std::string_view name = file_name_of(entry.path);
    if (name.starts_with(k_staged_prefix) && name.ends_with(k_staged_suffix)) {
      const int64_t pid = parse_integer(split(name, '-').at(1)).value_or(0);
      if (pid > 0 && kill(static_cast<pid_t>(pid), 0) != 0 && errno == ESRCH) {
        unlink(entry.path.c_str());
      }
    }
  }
}

}  // namespace planguard
