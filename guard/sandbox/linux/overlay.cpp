#include "guard/sandbox/linux/overlay.hpp"

#include <fcntl.h>
#include <mntent.h>
#include <sys/mount.h>

#include <cerrno>

#include "policy/base/text.hpp"

namespace planguard {

int mount_layer(const Layer& layer) {
  // By descriptor, since a path may hold the commas and colons that part the options.
  std::vector<Fd> folders;
  const auto named = [&](const std::string& folder) {
    const Fd& opened = folders.emplace_back(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    return fmt::format("/proc/self/fd/{}", opened.get());
  };
  const std::string kept = layer.builds_on_kept && is_directory(layer.kept) ? named(layer.kept) + ':' : "";
  // `userxattr` lets an ordinary user mount it, and `volatile` saves a sync of the whole disk at the end.
  // The last two let the folders beneath change between mounts.
  const std::string options =
      fmt::format("lowerdir={}{},upperdir={},workdir={},userxattr,volatile,index=off,xino=off", kept,
                  named(layer.place), named(layer.upper), named(layer.work));
  return mount("planguard", layer.place.c_str(), "overlay", 0, options.c_str()) == 0 ? 0 : errno;
}

std::vector<std::string> mount_points() {
  std::vector<std::string> points;
  if (FILE* table = setmntent("/proc/self/mounts", "re")) {
    while (const mntent* entry = getmntent(table)) {
      points.emplace_back(entry->mnt_dir);
    }
    endmntent(table);
  }
  return points;
}

}  // namespace planguard
