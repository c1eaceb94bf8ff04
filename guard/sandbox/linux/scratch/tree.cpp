#include "guard/sandbox/linux/scratch/tree.hpp"

#include <dirent.h>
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

void open_to_owner(const std::string& folder, const struct stat& info) {
  if ((info.st_mode & S_IRWXU) != S_IRWXU) {
    chmod(folder.c_str(), info.st_mode | S_IRWXU);
  }
}

/// A running child may remove a file at any moment.
void check_kept(int result, const std::string& path) {
  if (result != 0 && errno != ENOENT) {
    throw system_failure("keep", path);
  }
}

}  // namespace

std::optional<struct stat> look_at_entry(const std::string& path) {
  struct stat info {};
  return lstat(path.c_str(), &info) == 0 ? std::optional(info) : std::nullopt;
}

bool is_plain_folder(const std::string& path) {
  const auto info = look_at_entry(path);
  return info && S_ISDIR(info->st_mode);
}

std::vector<std::string> names_in_folder(const std::string& folder) {
  std::vector<std::string> names;
  if (DIR* listing = opendir(folder.c_str())) {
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

void merge_tree(const std::string& upper, const std::string& kept, const std::string& real, bool mounted) {
  const auto entry = look_at_entry(upper);
  if (!entry) {
    return;
  }
  const bool is_folder = S_ISDIR(entry->st_mode);
  const auto beneath = real.empty() ? std::nullopt : look_at_entry(real);
  if (is_folder) {
    open_to_owner(upper, *entry);
  }
  const bool opaque = is_folder && is_opaque(upper);
  const bool joins = is_folder && !opaque && is_plain_folder(kept);
  if (!joins) {
    discard_tree(kept);
  }
  if (is_whiteout(*entry) && !beneath) {
    return;  // With nothing to hide, it would be listed.
  }
  if (!is_folder) {
    return check_kept(mounted ? link(upper.c_str(), kept.c_str()) : std::rename(upper.c_str(), kept.c_str()),
                      kept);
  }
  if (!joins && !mounted) {
    return check_kept(std::rename(upper.c_str(), kept.c_str()), kept);
  }
  if (!joins) {
    check_kept(mkdir(kept.c_str(), S_IRWXU), kept);
  }
  chmod(kept.c_str(), entry->st_mode | S_IRWXU);
  if (opaque) {
    check_kept(lsetxattr(kept.c_str(), k_opaque_attribute, "y", 1, 0), kept);
  }
  const bool shows_real = beneath && S_ISDIR(beneath->st_mode) && !is_opaque(kept);
  for (const std::string& name : names_in_layer(upper)) {
    merge_tree(join_path(upper, name), join_path(kept, name), shows_real ? join_path(real, name) : "",
               mounted);
  }
}

}  // namespace planguard
