#include "guard/sandbox/boundary.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "guard/app/judge/protected_files.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/project/project.hpp"

namespace planguard {
namespace {

using Paths = std::vector<std::string>;

bool lies_in_any(std::string_view path, const Paths& folders) {
  return std::ranges::any_of(folders, [&](const auto& folder) { return is_within(path, folder); });
}

bool holds_any(std::string_view folder, const Paths& paths) {
  return std::ranges::any_of(paths, [&](const auto& path) { return is_within(path, folder); });
}

/// Where the path leads, and then each link on the way, since replacing a link redirects the path.
Paths names_of(const std::string& path) {
  try {
    Destination destination = follow_links(path);
    destination.aliases.insert(destination.aliases.begin(), destination.real);
    return destination.aliases;
  } catch (const Error&) {
    return {normal_path(path)};  // A path that cannot be followed cannot be written either.
  }
}

std::string resolved(const std::string& path) {
  return names_of(path).front();
}

void add_names(Paths& paths, const std::string& path) {
  const Paths names = names_of(path);
  paths.insert(paths.end(), names.begin(), names.end());
}

/// One folder per user, so that temp files last from one command to the next and folders do not pile up.
std::string private_temp_name() {
  return fmt::format("planguard-tmp-{}", geteuid());
}

bool claim_folder(const std::string& path) {
  mkdir(path.c_str(), 0700);
  struct stat info {};
  return lstat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == geteuid() &&
         ((info.st_mode & 0777) == 0700 || chmod(path.c_str(), 0700) == 0);
}

/// An empty ".git", such as a sandbox leaves behind as a mount point, makes no project of the temp directory.
bool is_marked_as_project(const std::string& folder) {
  const std::string git = join_path(folder, ".git");
  std::error_code unreadable;
  return path_exists(join_path(folder, k_project_policy_name)) ||
         (path_exists(git) && !std::filesystem::is_empty(git, unreadable));
}

/// The owner's project first.
Paths roots_to_guard(const ShellOwner& owner) {
  Paths roots;
  if (!owner.root.empty()) {
    roots.push_back(owner.root);
  }
  const std::string here = find_project_root(working_directory());
  const bool scratch = contains(here + '/', fmt::format("/{}/", private_temp_name()));
  if (roots.empty() || (here != owner.root && is_marked_as_project(here) && !scratch)) {
    roots.push_back(here);
  }
  return roots;
}

class Surveyor {
 public:
  Boundary draw(const ShellOwner& owner) {
    if (!owner.root.empty()) {
      guard_project(owner.root);
    }
    if (!owner.plan_file.empty()) {
      add_names(m_boundary.sealed, owner.plan_file);
    }
    std::optional<Project> project;
    try {
      project = guard_all(roots_to_guard(owner));
    } catch (const Error& error) {
      m_boundary.warnings.push_back(
          fmt::format("only a private temp folder is writable, because of this: {}", error.what()));
    }
    open_temp(project.has_value());
    if (project) {
      m_boundary.mode = project->policy.shell_confine;
      open_entries(*project);
    }
    return std::move(m_boundary);
  }

 private:
  void guard_project(const std::string& root) {
    // Started in "/" with no project in sight, a command still needs a temp directory.
    if (root != "/" && std::ranges::count(m_boundary.projects, root) == 0) {
      add_names(m_boundary.projects, root);
      add_names(m_boundary.sealed, join_path(root, k_project_policy_name));
    }
  }

  /// Returns the first project, whose policy counts.
  Project guard_all(const Paths& roots) {
    for (const std::string& root : roots) {
      guard_project(root);
    }
    add_names(m_homes, home_directory());
    for (const std::string& path : {user_policy_path(), data_directory(), state_directory()}) {
      add_names(m_boundary.sealed, path);
    }
    std::vector<Project> projects;
    for (const std::string& root : roots) {
      m_boundary.sealed.push_back(projects.emplace_back(load_project(root)).policy.plans_directory);
    }
    return std::move(projects.front());
  }

  bool holds_something_guarded(const std::string& folder) const {
    return holds_any(folder, m_boundary.projects) || holds_any(folder, m_boundary.sealed);
  }

  bool suits_temp_files(const std::string& folder) const {
    return !m_boundary.is_guarded(folder) && !holds_something_guarded(folder) && !holds_any(folder, m_homes);
  }

  void open(const std::string& path) {
    if (!m_boundary.is_writable(path)) {
      m_boundary.writable.push_back(path);
    }
  }

  /// Without a policy the plans could be anywhere, so no shared folder is opened.
  void open_temp(bool knows_policy) {
    const auto named = environment_variable("TMPDIR");
    const std::string temp = resolved(named && named->starts_with('/') ? *named : "/tmp");
    const Paths shared = {temp, resolved("/tmp"), resolved("/dev/shm")};
    for (const std::string& folder : shared) {
      if (knows_policy && suits_temp_files(folder) && is_directory(folder)) {
        open(folder);
      }
    }
    if (m_boundary.is_writable(temp)) {
      return;
    }
    for (const std::string& parent : {shared[0], shared[1], resolved("/var/tmp"), shared[2]}) {
      const std::string folder = join_path(parent, private_temp_name());
      if (suits_temp_files(folder) && claim_folder(folder)) {
        open(folder);
        m_boundary.private_temp = folder;
        return;
      }
    }
    m_boundary.warnings.emplace_back(
        "no temp folder is writable. Set TMPDIR to a folder outside the project");
  }

  void open_entries(const Project& project) {
    if (project.policy.shell_writable.empty()) {
      return;
    }
    // Only an entry could open what loads planguard, so no other command pays for looking that up.
    for (const std::string& file : ProtectedFiles(project, "").listed()) {
      add_names(m_boundary.sealed, file);
    }
    for (const std::string& entry : project.policy.shell_writable) {
      open_entry(project, entry);
    }
  }

  void open_entry(const Project& project, const std::string& entry) {
    const std::string path = resolved(entry);
    const auto warn = [&](std::string_view what) {
      m_boundary.warnings.push_back(fmt::format("the shell.writable entry {} {}", entry, what));
    };
    const bool from_project =
        project.policy.origin_of("shell.writable").file == join_path(project.root, k_project_policy_name);
    if (from_project && !is_within(path, project.root)) {
      warn("stays read-only: a link leads it out of the project. List its target in your user policy");
    } else if (!path_exists(path)) {
      warn("does not exist, and a confined shell cannot make it. Create it");
    } else if (!open_around_guarded(path)) {
      warn(
          "overlaps the project, the plans or the guard's own files, which stay read-only. Name a narrower "
          "place");
    }
  }

  /// Landlock cannot subtract, so a folder that holds something guarded is opened entry by entry. Returns
  /// whether all of `path` was opened.
  bool open_around_guarded(const std::string& path) {
    if (lies_in_any(path, m_boundary.sealed) || std::ranges::count(m_boundary.projects, path) > 0) {
      return false;
    }
    if (!holds_something_guarded(path)) {
      open(path);
      return true;
    }
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(path, failure), end; entry != end;
         entry.increment(failure)) {
      if (!entry->is_symlink(failure)) {
        open_around_guarded(entry->path());
      }
    }
    return false;
  }

  Boundary m_boundary;
  Paths m_homes;
};

}  // namespace

bool Boundary::is_writable(std::string_view path) const {
  return lies_in_any(path, writable);
}

bool Boundary::is_guarded(std::string_view path) const {
  return !is_writable(path) && (lies_in_any(path, projects) || lies_in_any(path, sealed));
}

Boundary draw_boundary(const ShellOwner& owner) {
  return Surveyor().draw(owner);
}

void admit_new_file(Boundary& boundary, const std::string& path, std::string_view content) {
  const std::string real = resolved(path);
  if (boundary.is_writable(real) || boundary.is_guarded(real)) {
    return;
  }
  const Fd file(::open(real.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (file && write_all(file.get(), content)) {
    boundary.writable.push_back(real);
  }
}

}  // namespace planguard
