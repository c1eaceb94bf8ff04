#include "guard/sandbox/linux/scratch/tree.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "policy/base/path.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

constexpr const char* k_opaque_attribute = "user.overlay.opaque";

}  // namespace

std::optional<struct stat> look_at_entry(const std::string& path) {
  struct stat info {};
  return lstat(path.c_str(), &info) == 0 ? std::optional(info) : std::nullopt;
}

bool is_plain_folder(const std::string& path) {
  const auto info = look_at_entry(path);
  return info && S_ISDIR(info->st_mode);
}

Fd open_plain_folder(const std::string& path) {
  // A slash at the end would follow a link.
  const std::string folder = path.size() > 1 && path.ends_with('/') ? path.substr(0, path.size() - 1) : path;
  return Fd(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

bool is_still_at(const Fd& handle, const std::string& path) {
  struct stat info {};
  const auto present = look_at_entry(path);
  return fstat(handle.get(), &info) == 0 && present && present->st_ino == info.st_ino;
}

void open_to_owner(const std::string& folder, const struct stat& info) {
  if ((info.st_mode & S_IRWXU) != S_IRWXU) {
    chmod(folder.c_str(), info.st_mode | S_IRWXU);
  }
}

std::vector<std::string> names_in_folder(const std::string& folder) {
  std::vector<std::string> names;
  Fd handle = open_plain_folder(folder);
  if (DIR* listing = handle ? fdopendir(handle.get()) : nullptr) {
    handle.release();
    while (const dirent* entry = readdir(listing)) {
      if (const std::string_view name = entry->d_name; name != "." && name != "..") {
        names.emplace_back(name);
      }
    }
    closedir(listing);
  }
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> names_in_layer(const std::string& folder) {
  const auto info = look_at_entry(folder);
  if (!info || !S_ISDIR(info->st_mode)) {
    return {};
  }
  open_to_owner(folder, *info);
  return names_in_folder(folder);
}

bool is_whiteout(const struct stat& entry) {
  return S_ISCHR(entry.st_mode) && entry.st_rdev == 0;
}

bool is_opaque(const std::string& folder) {
  char value = 0;
  return lgetxattr(folder.c_str(), k_opaque_attribute, &value, 1) == 1 && value == 'y';
}

int set_opaque(const std::string& folder, bool opaque) {
  return opaque ? lsetxattr(folder.c_str(), k_opaque_attribute, "y", 1, 0)
                : lremovexattr(folder.c_str(), k_opaque_attribute);
}

std::string ignore_file_of(const Layer& layer, const std::string& folder) {
  const std::string file = folder.empty() ? ".gitignore" : folder + "/.gitignore";
  return join_path(is_plain_folder(join_path(layer.place, folder)) ? layer.place
                   : look_at_entry(join_path(layer.upper, file))   ? layer.upper
                                                                   : layer.kept,
                   file);
}

uint64_t size_of_tree(const std::string& path) {
  const auto info = look_at_entry(path);
  if (!info) {
    return 0;
  }
  uint64_t size = info->st_blocks * S_BLKSIZE;
  if (S_ISDIR(info->st_mode)) {
    for (const std::string& name : names_in_layer(path)) {
      size += size_of_tree(join_path(path, name));
    }
  }
  return size;
}

void discard_tree(const std::string& path) {
  if (std::remove(path.c_str()) != 0 && errno != ENOENT) {
    for (const std::string& name : names_in_layer(path)) {
      discard_tree(join_path(path, name));
    }
    rmdir(path.c_str());
  }
}

}  // namespace planguard
