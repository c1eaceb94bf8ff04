#include "watch/os/file_info.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/system.hpp"

namespace planguard {
/// Wraps around for a time that is set beyond the year 2262.
int64_t nanoseconds_of(const timespec& time) {
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

FileInfo info_from(const struct stat& status) {
  return {.kind = S_ISREG(status.st_mode)   ? FileKind::regular
                  : S_ISDIR(status.st_mode) ? FileKind::directory
                  : S_ISLNK(status.st_mode) ? FileKind::link
                                            : FileKind::other,
          .identity = {static_cast<uint64_t>(status.st_dev), status.st_ino},
          .size = static_cast<uint64_t>(status.st_size),
          .hard_links = status.st_nlink,
          .mode = status.st_mode & 07777U,
          .owner = status.st_uid,
          .group = status.st_gid,
#ifdef __APPLE__
          .modified_ns = nanoseconds_of(status.st_mtimespec),
          .changed_ns = nanoseconds_of(status.st_ctimespec)};
#else
          .modified_ns = nanoseconds_of(status.st_mtim),
          .changed_ns = nanoseconds_of(status.st_ctim)};
#endif
}

namespace {

std::optional<FileInfo> info_by(int (*look)(const char*, struct stat*), const std::string& path) {
  struct stat status {};
  if (look(path.c_str(), &status) == 0) {
    return info_from(status);
  }
  return errno == ENOENT || errno == ENOTDIR ? std::nullopt : throw system_failure("look at", path);
}

}  // namespace

std::optional<FileInfo> file_info(const std::string& path) {
  return info_by(stat, path);
}

std::optional<FileInfo> entry_info(const std::string& path) {
  return info_by(lstat, path);
}

FileInfo file_info(const Fd& file) {
  struct stat status {};
  return fstat(file.get(), &status) == 0 ? info_from(status)
                                         : throw system_failure("look at", "an open file");
}

std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? std::optional(info_from(status).identity) : std::nullopt;
}

bool is_same_file(const std::string& one, const std::string& other) {
  const std::optional<FileInfo> first = file_info(one);
  const std::optional<FileInfo> second = first ? file_info(other) : std::nullopt;
  return first && second && first->identity == second->identity;
}

bool is_executable(const std::string& path) {
  return access(path.c_str(), X_OK) == 0 && is_regular_file(path);
}

std::optional<std::string> find_on_path(std::string_view name) {
  const std::string folders = environment_variable("PATH").value_or("");
  for (const std::string_view folder : split(folders, ':')) {
    if (std::string program = join_path(folder, name); folder.starts_with('/') && is_executable(program)) {
      return program;
    }
  }
  return std::nullopt;
}

}  // namespace planguard
