#include "guard/sandbox/linux/scratch/session_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "guard/sandbox/scratch/layers.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// With less room left than this, the layers may take no more than they leave.
constexpr uint64_t k_ample_room = uint64_t{1} << 30;

constexpr const char* k_untold_drop = "untold-drop";

std::string builder_mark(const std::string& tool) {
  return "builder-" + fingerprint(tool);
}

}  // namespace

SessionFolder::Turn::Turn(const SessionFolder& folder) : m_folder(folder.m_handle.get()) {
  flock(m_folder, LOCK_EX);
  futimens(m_folder, nullptr);
}

SessionFolder::Turn::~Turn() {
  flock(m_folder, LOCK_UN);
}

SessionFolder::SessionFolder(const std::string& session) : m_path(scratch_folder_of(session)) {
  if (!is_directory(m_path)) {
    sweep_scratch();
    make_directories(m_path, S_IRWXU);
  }
  m_handle = open_plain_folder(m_path);
  if (!m_handle) {
    throw system_failure("open", m_path);
  }
  // Overlayfs mounts without them, and then fails to replace a folder.
  if (fgetxattr(m_handle.get(), "user.planguard", nullptr, 0) < 0 && errno == ENOTSUP) {
    throw Error(
        ErrorCode::storage,
        fmt::format("the file system of {} has no user.* attributes; point XDG_STATE_HOME at one that has",
                    scratch_directory()));
  }
}

bool SessionFolder::exists() const {
  return is_still_at(m_handle, m_path);
}

void SessionFolder::drop() const {
  drop_scratch_folder(m_path);
}

void SessionFolder::leave_mark(const std::string& name) const {
  const Fd mark(openat(m_handle.get(), name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
}

void SessionFolder::note_builder(const std::string& tool) const {
  leave_mark(builder_mark(tool));
}

bool SessionFolder::is_builder(const std::string& tool) const {
  return faccessat(m_handle.get(), builder_mark(tool).c_str(), F_OK, 0) == 0;
}

void SessionFolder::note_untold_drop() const {
  leave_mark(k_untold_drop);
}

bool SessionFolder::take_untold_drop() const {
  return unlinkat(m_handle.get(), k_untold_drop, 0) == 0;
}

// The running total counts replaced files too, so only a total that is too high calls for measuring.
Settlement::Loss SessionFolder::excess_after(uint64_t added) const {
  struct statvfs disk {};
  const uint64_t room = fstatvfs(m_handle.get(), &disk) == 0 ? disk.f_bavail * disk.f_frsize : k_ample_room;
  const uint64_t bound = room < k_ample_room ? room : k_max_scratch_size;
  const Fd file(openat(m_handle.get(), "size", O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  uint64_t total = 0;
  const bool known = pread(file.get(), &total, sizeof total, 0) == sizeof total;
  total = known && total + added <= bound ? total + added : size_of_tree(m_path);
  if (total > bound) {
    return room < k_ample_room ? Settlement::Loss::disk_full : Settlement::Loss::too_large;
  }
  if (pwrite(file.get(), &total, sizeof total, 0) != sizeof total) {
    throw system_failure("write in", m_path);
  }
  return Settlement::Loss::none;
}

}  // namespace planguard
