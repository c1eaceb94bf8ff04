#include "guard/sandbox/linux/mounts.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <set>

#include "guard/sandbox/linux/overlay.hpp"
#include "policy/base/path.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

/// A copy of the real files at `path`, to be put back on top of whatever is mounted there meanwhile.
struct Graft {
  std::string path;
  Fd tree;
};

Fd copy_of_tree(const std::string& path) {
  return Fd(open_tree(AT_FDCWD, path.c_str(),
                      OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE | AT_SYMLINK_NOFOLLOW));
}

bool change_mount(int start, const char* path, unsigned flags, mount_attr change) {
  return mount_setattr(start, path, flags, &change, sizeof change) == 0;
}

/// What lies within a layer and must still fail loudly: a change there would seem to work.
std::vector<Graft> read_only_grafts(const Boundary& boundary) {
  std::set<std::string> paths(boundary.sealed.begin(), boundary.sealed.end());
  for (const std::string& place : boundary.carried) {
    std::erase_if(paths, [&](const std::string& path) { return is_within(path, place); });
  }
  paths.insert(boundary.unlayered.begin(), boundary.unlayered.end());
  std::ranges::copy(mount_points(), std::inserter(paths, paths.end()));
  std::vector<Graft> grafts;
  for (const std::string& path : paths) {
    const auto covers = [&](const Layer& layer) {
      return path != layer.place && is_within(path, layer.place);
    };
    struct stat info {};
    if (std::ranges::none_of(boundary.layers, covers) || lstat(path.c_str(), &info) != 0 ||
        S_ISLNK(info.st_mode)) {
      continue;
    }
    Fd tree = copy_of_tree(path);
    if (!change_mount(tree.get(), "", AT_EMPTY_PATH | AT_RECURSIVE, {.attr_set = MOUNT_ATTR_RDONLY})) {
      throw system_failure("guard", path);
    }
    grafts.push_back({path, std::move(tree)});
  }
  return grafts;
}

void attach(const Graft& graft) {
  // An earlier command may have removed the place from the layer.
  if (move_mount(graft.tree.get(), "", AT_FDCWD, graft.path.c_str(), MOVE_MOUNT_F_EMPTY_PATH) != 0 &&
      errno != ENOENT) {
    throw system_failure("mount", graft.path);
  }
}

/// Returns the places that got their layer.
std::vector<std::string> mount_layers(const Boundary& boundary, Enclosure& enclosure) {
  std::vector<std::string> places;
  if (boundary.layers.empty()) {
    return places;
  }
  const std::vector<Graft> grafts = read_only_grafts(boundary);
  for (const Layer& layer : boundary.layers) {
    if (const int error = mount_layer(layer); error == 0) {
      places.push_back(layer.place);
    } else if (places.empty()) {
      enclosure.layer_error = error;
      return places;
    }
  }
  std::ranges::for_each(grafts, attach);
  enclosure.layered = true;
  return places;
}

}  // namespace

std::optional<std::vector<std::string>> mount_read_only(const Boundary& boundary, Enclosure& enclosure) {
  std::vector<Graft> grafts;
  for (const std::string& path : boundary.writable) {
    grafts.push_back({path, copy_of_tree(path)});
    if (!grafts.back().tree) {
      return std::nullopt;
    }
  }
  std::vector<std::string> layered = mount_layers(boundary, enclosure);
  if (const std::string& folder = boundary.writable_without_layer; layered.empty() && !folder.empty()) {
    grafts.push_back({folder, copy_of_tree(folder)});
  }
  if (!change_mount(AT_FDCWD, "/", AT_RECURSIVE, {.attr_set = MOUNT_ATTR_RDONLY})) {
    if (layered.empty()) {
      return std::nullopt;
    }
    throw system_failure("guard", "the file system");
  }
  for (const std::string& place : layered) {
    if (!change_mount(AT_FDCWD, place.c_str(), 0, {.attr_clr = MOUNT_ATTR_RDONLY})) {
      throw system_failure("open the scratch layer on", place);
    }
  }
  std::ranges::for_each(grafts, attach);
  // The working directory may lie beneath one of the new mounts. If it cannot be entered again, it stays
  // read-only.
  std::array<char, PATH_MAX> here{};
  [[maybe_unused]] const bool entered =
      getcwd(here.data(), here.size()) != nullptr && chdir(here.data()) == 0;
  return layered;
}

std::vector<std::string> volumes_within(const Boundary& boundary, const std::string& top) {
  std::vector<std::string> volumes = mount_points();
  std::erase_if(volumes, [&](const std::string& path) {
    const auto holds_it = [&](const std::string& place) {
      return is_within(path, place) && !is_within(top, place);
    };
    return path == top || !is_within(path, top) || boundary.is_writable(path) || !is_directory(path) ||
           access(path.c_str(), W_OK) != 0 || std::ranges::any_of(boundary.sealed, holds_it) ||
           std::ranges::any_of(boundary.unlayered, holds_it);
  });
  return volumes;
}

void drop_privileges() {
  // What root needs to read every file and to behave as usual in the temp directory.
  constexpr uint32_t k_kept = 1U << CAP_CHOWN | 1U << CAP_DAC_OVERRIDE | 1U << CAP_FOWNER | 1U << CAP_FSETID |
                              1U << CAP_KILL | 1U << CAP_SETGID | 1U << CAP_SETUID |
                              1U << CAP_NET_BIND_SERVICE | 1U << CAP_NET_RAW;
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  if (syscall(SYS_capget, &header, sets.data()) != 0) {
    throw system_failure("read", "this process's capabilities");
  }
  sets = {{{sets[0].effective & k_kept, sets[0].permitted & k_kept, 0}}};
  // With no_new_privs, not even root regains a capability by running a program.
  if (syscall(SYS_capset, &header, sets.data()) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
    throw system_failure("drop", "this process's privileges");
  }
}

}  // namespace planguard
